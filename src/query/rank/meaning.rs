//! How near each symbol is to a task in meaning, if the user has added a model.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::text::Matches;
use crate::meaning::Meaning;
use crate::model::{Node, NodeKey, NodeKind, Result, path, words};
use crate::query::standing::Standing;
use crate::query::survey::Survey;

/// How long a question may spend on symbols that have no vector yet.
const LEARNING_TIME: Duration = Duration::from_millis(400);
/// How many of the nearest symbols count as matches, whatever their words.
const NEAREST: usize = 20;
/// Texts that have nothing to do with each other stay below this cosine.
const RELATED: f64 = 0.2;

#[derive(Default)]
pub struct Likeness {
    pub cosines: FxHashMap<NodeKey, f64>,
    /// The nearest first, with their cosines.
    pub nearest: Vec<(Node, f64)>,
    /// Why the model had no say, or only some.
    pub notice: Option<String>,
}

/// The product's functions and types, each with the few words that stand for it.
fn descriptions(survey: &Survey, standing: &Standing) -> Result<Vec<(Node, String)>> {
    use NodeKind::{Class, Component, Function, Interface, Method, Struct, Trait};
    let kinds = [Function, Method, Component, Class, Struct, Interface, Trait];
    let mut nodes = survey.reader.nodes_of_kinds(&kinds)?;
    nodes.retain(|node| standing.is_product(node));
    let described = nodes.into_iter().map(|node| {
        let owner = node.qualified_name.rsplit("::").nth(1);
        let place = owner.unwrap_or(path::stem(&node.file_path));
        let doc = node.docstring.as_deref().unwrap_or_default();
        let sentence = doc.split(['.', '@']).next().unwrap_or_default();
        let parts = [&node.name, place, sentence].map(|part| words::for_query(part).join(" "));
        let text = parts.join(". ").trim_end_matches(['.', ' ']).to_owned();
        (node, text)
    });
    Ok(described.collect())
}

/// Makes every vector that a project lacks, and gives the number of its symbols. Nothing if there
/// is no model.
pub fn prepare(survey: &Survey, progress: &dyn Fn(usize, usize)) -> Result<Option<usize>> {
    let Some(mut meaning) = Meaning::open(survey.root)? else {
        return Ok(None);
    };
    let described = descriptions(survey, &Standing::load(survey.reader, survey.config)?)?;
    let texts = Vec::from_iter(described.iter().map(|(_, text)| text.as_str()));
    meaning.learn(&texts, None, progress)?;
    Ok(Some(texts.len()))
}

/// A model that fails costs only its share of the answer.
pub fn likeness(
    survey: &Survey,
    standing: &Standing,
    task: &str,
    matches: &Matches,
) -> Result<Likeness> {
    let unused = |cause: String| Likeness {
        notice: Some(format!(
            "This goes by words alone, as the model failed: {cause}. `codegraph model add` replaces it."
        )),
        ..Likeness::default()
    };
    let mut meaning = match Meaning::open(survey.root) {
        Ok(Some(meaning)) => meaning,
        Ok(None) => return Ok(Likeness::default()),
        Err(error) => return Ok(unused(error.message)),
    };
    let mut described = descriptions(survey, standing)?;
    let words = |node: &Node| {
        matches
            .symbols
            .get(&node.key)
            .map_or(0.0, |found| found.score)
    };
    described.sort_by(|(a, _), (b, _)| words(b).total_cmp(&words(a)));
    let texts = Vec::from_iter(described.iter().map(|(_, text)| text.as_str()));
    let learnt = meaning.learn(&texts, Some(Instant::now() + LEARNING_TIME), &|_, _| {});
    let question = words::for_query(task).join(" ");
    let cosines = match learnt.and_then(|()| meaning.likeness(&question, &texts)) {
        Ok(cosines) => cosines,
        Err(error) => return Ok(unused(error.message)),
    };

    let total = described.len();
    let known = described.into_iter().zip(cosines);
    let mut nearest =
        Vec::from_iter(known.filter_map(|((node, _), it)| Some((node, f64::from(it?)))));
    let cosines = FxHashMap::from_iter(nearest.iter().map(|(node, cosine)| (node.key, *cosine)));
    nearest.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    nearest.truncate(NEAREST);
    nearest.retain(|&(_, cosine)| cosine >= RELATED);
    let notice = (cosines.len() < total).then(|| {
        format!(
            "Search by meaning covers {} of {total} symbols so far. `codegraph model prepare` does the rest.",
            cosines.len()
        )
    });
    Ok(Likeness {
        cosines,
        nearest,
        notice,
    })
}

impl Likeness {
    /// For each symbol, how far its cosine lies above the mean of them all. One without has 0.
    pub fn leads(&self, keys: &[NodeKey]) -> Vec<f64> {
        let known = Vec::from_iter(keys.iter().filter_map(|key| self.cosines.get(key)));
        let mean = known.iter().copied().sum::<f64>() / known.len() as f64;
        let leads = keys
            .iter()
            .map(|key| self.cosines.get(key).map_or(0.0, |it| it - mean));
        leads.collect()
    }
}
