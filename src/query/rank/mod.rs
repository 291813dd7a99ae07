//! From a task's text to the symbols that it is most likely about.
//!
//! Three kinds of evidence add up: the words of the task in a symbol's name, doc and body (BM25); a name that the
//! task spells out, which is the strongest when it is written as code; and edges from other good matches.

mod task;

use rustc_hash::FxHashMap;

use self::task::{Mention, Task};
use super::standing::{Standing, is_test};
use super::walk::{self, Direction};
use crate::model::{EdgeKind, Node, NodeKey, NodeKind, Result, path, words};
use crate::scan::Config;
use crate::store::Reader;

/// What a word counts for in a symbol's name, in its qualifier, path, signature and doc, and in its body.
const COLUMN_WEIGHTS: [f64; 3] = [5.0, 1.5, 1.0];
/// How many of the best text matches are judged further. Tests often outnumber the product among them.
const SHORTLIST: usize = 600;
/// What an identifier adds to its only definition, where the best text match has 1.
const IDENTIFIER: f64 = 1.0;
/// The same for a plain word that happens to be a name, such as `request`.
const PLAIN_NAME: f64 = 0.15;
/// What a symbol gains when the task names its type or its file.
const NAMED_PLACE: f64 = 0.2;
/// An identifier with more definitions than this does not pick any one of them.
const MAX_NAMESAKES: usize = 3;
/// How many of the best matches pass a share of their score to their callers and callees, and what share.
const SEEDS: usize = 6;
const NEIGHBOUR_SHARE: f64 = 0.15;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub node: Node,
    /// Above 0. The best has 1.
    pub score: f64,
    /// The task spells its name as code, and few others have that name. An answer must not drop it.
    pub is_named: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// The named ones first, then by score, path and position.
    pub nodes: Vec<Ranked>,
    /// Whether a symbol was named, or the best match has a good share of the task's words.
    pub is_confident: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RankOptions<'o> {
    pub limit: usize,
    /// With none, all but files, imports and exports.
    pub kinds: &'o [NodeKind],
    /// Names to take as if the task spelt them as code.
    pub seed_names: &'o [String],
}

impl RankOptions<'_> {
    pub fn top(limit: usize) -> RankOptions<'static> {
        RankOptions { limit, kinds: &[], seed_names: &[] }
    }

    pub fn allows(&self, kind: NodeKind) -> bool {
        match self.kinds {
            [] => !matches!(kind, NodeKind::File | NodeKind::Import | NodeKind::Export),
            kinds => kinds.contains(&kind),
        }
    }
}

pub fn rank(reader: &Reader, config: &Config, text: &str, options: &RankOptions) -> Result<Ranking> {
    let mut task = Task::read(text);
    task.mentions.extend(options.seed_names.iter().map(|name| Mention { text: name.clone(), is_code: true }));
    let standing = Standing::load(reader, config)?;
    let mut ranker = Ranker { reader, options, standing, task: &task, candidates: FxHashMap::default() };

    let matches = text_matches(reader, &task)?;
    ranker.weigh_text(&matches)?;
    for mention in &task.mentions {
        ranker.weigh_mention(mention)?;
    }
    ranker.weigh_neighbours()?;

    let mut nodes: Vec<Ranked> = ranker.best(options.limit).into_iter().cloned().collect();
    let top = nodes.iter().map(|ranked| ranked.score).fold(f64::MIN_POSITIVE, f64::max);
    nodes.iter_mut().for_each(|ranked| ranked.score /= top);
    let is_confident = nodes.first().is_some_and(|best| {
        let terms = matches.get(&best.node.key).map_or(0, |found| found.terms);
        best.is_named || terms >= 4 || 2 * terms > task.terms.len()
    });
    Ok(Ranking { nodes, is_confident })
}

#[derive(Default)]
struct TextMatch {
    score: f64,
    terms: usize,
}

/// BM25 is a sum over terms, so each is searched alone. That lets it have a weight, and shows how many a node has.
fn text_matches(reader: &Reader, task: &Task) -> Result<FxHashMap<NodeKey, TextMatch>> {
    let mut matches: FxHashMap<NodeKey, TextMatch> = FxHashMap::default();
    for term in &task.terms {
        for (key, score) in reader.text_scores(&term.phrases, COLUMN_WEIGHTS)? {
            let found = matches.entry(key).or_default();
            found.score += term.weight * score;
            found.terms += 1;
        }
    }
    Ok(matches)
}

struct Ranker<'r> {
    reader: &'r Reader<'r>,
    options: &'r RankOptions<'r>,
    standing: Standing<'r>,
    task: &'r Task,
    candidates: FxHashMap<NodeKey, Ranked>,
}

impl Ranker<'_> {
    fn add(&mut self, node: Node, evidence: f64, is_named: bool) {
        if self.options.allows(node.kind) {
            let score = evidence * self.prior(&node);
            let ranked = self.candidates.entry(node.key).or_insert(Ranked { node, score: 0.0, is_named });
            ranked.score += score;
            ranked.is_named |= is_named;
        }
    }

    /// How likely such a node is meant, whatever the evidence.
    fn prior(&self, node: &Node) -> f64 {
        let of_kind = match node.kind {
            NodeKind::Function | NodeKind::Method | NodeKind::Route | NodeKind::Component => 1.0,
            kind if kind.is_class_like() => 0.8,
            _ => 0.55,
        };
        let of_place = match is_test(node) {
            true if self.task.is_about_tests => 0.8,
            true => 0.3,
            false if self.standing.is_secondary(&node.file_path) => 0.4,
            false => 1.0,
        };
        of_kind * of_place
    }

    fn weigh_text(&mut self, matches: &FxHashMap<NodeKey, TextMatch>) -> Result<()> {
        let mut scores: Vec<f64> = matches.values().map(|found| found.score).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        // Cut at a score, not at a count: which of several equals stays must not depend on their keys.
        let size = if self.options.kinds.is_empty() { SHORTLIST.max(self.options.limit) } else { usize::MAX };
        let floor = scores.get(size).copied().unwrap_or(0.0);
        let nodes = self.reader.nodes(matches.iter().filter(|(_, found)| found.score >= floor).map(|(key, _)| *key))?;
        for node in nodes {
            let evidence = matches[&node.key].score;
            self.add(node, evidence, false);
        }
        let top = self.candidates.values().map(|ranked| ranked.score).fold(f64::MIN_POSITIVE, f64::max);
        self.candidates.values_mut().for_each(|ranked| ranked.score /= top);
        Ok(())
    }

    fn weigh_mention(&mut self, mention: &Mention) -> Result<()> {
        let mut nodes = self.definitions(&mention.text)?;
        if nodes.iter().any(|node| self.standing.is_product(node)) {
            nodes.retain(|node| self.standing.is_product(node));
        }
        let share = 1.0 / (nodes.len() as f64).sqrt();
        let is_named = mention.is_code && nodes.len() <= MAX_NAMESAKES;
        for node in nodes {
            // Only a type is written with a capital in the middle of a sentence.
            let is_type = node.kind.is_class_like() && mention.text.starts_with(char::is_uppercase);
            if is_type || node.kind == NodeKind::File {
                self.weigh_members(&node, share * NAMED_PLACE)?;
            }
            self.add(node, share * if mention.is_code { IDENTIFIER } else { PLAIN_NAME }, is_named);
        }
        Ok(())
    }

    /// The nodes that a name, a qualified name or the end of a path stands for.
    fn definitions(&self, text: &str) -> Result<Vec<Node>> {
        let is_definition = |node: &Node| !matches!(node.kind, NodeKind::Import | NodeKind::Export);
        let mut nodes = self.reader.nodes_named(path::file_name(text))?;
        nodes.retain(|node| match node.kind {
            NodeKind::File => node.file_path.ends_with(text),
            _ => is_definition(node) && node.name == text,
        });
        let Some((owner, name)) = text.rsplit_once(['.', ':', '#', '>']).filter(|_| nodes.is_empty()) else {
            return Ok(nodes);
        };
        nodes = self.reader.nodes_named(name)?;
        nodes.retain(is_definition);
        // The owner may be a variable, as in `app.run`. Then every definition of the name may be meant.
        let owner = words::for_query(owner.rsplit(['.', ':', '/']).find(|part| !part.is_empty()).unwrap_or(owner));
        let is_owned = |node: &Node| {
            let qualifier = node.qualified_name.strip_suffix(name).unwrap_or_default();
            words::for_query(if qualifier.is_empty() { path::stem(&node.file_path) } else { qualifier })
                .ends_with(&owner)
        };
        if nodes.iter().any(is_owned) {
            nodes.retain(is_owned);
        }
        Ok(nodes)
    }

    fn weigh_members(&mut self, place: &Node, evidence: f64) -> Result<()> {
        let members = match place.kind {
            NodeKind::File => self.reader.nodes_in_file(&place.file_path)?,
            _ => super::structure::children(self.reader, place.key)?,
        };
        members.into_iter().for_each(|member| self.add(member, evidence, false));
        Ok(())
    }

    /// The answer to "how does this work" is a chain of calls, so a match beside a better one gains from it.
    fn weigh_neighbours(&mut self) -> Result<()> {
        let seeds: Vec<_> = self.best(SEEDS).iter().map(|seed| (seed.node.key, seed.score.min(1.0))).collect();
        for (seed, score) in seeds {
            for direction in [Direction::Outgoing, Direction::Incoming] {
                let steps = walk::steps(self.reader, seed, direction, &[EdgeKind::Calls, EdgeKind::Overrides])?;
                let mut keys: Vec<_> = steps.into_iter().map(|(far, _)| far).filter(|&far| far != seed).collect();
                keys.sort_unstable();
                keys.dedup();
                // To be one of a hundred callers says little.
                let evidence = score * NEIGHBOUR_SHARE * (8.0 / keys.len() as f64).min(1.0);
                keys.retain(|key| self.candidates.contains_key(key));
                self.reader.nodes(keys)?.into_iter().for_each(|node| self.add(node, evidence, false));
            }
        }
        Ok(())
    }

    fn best(&self, limit: usize) -> Vec<&Ranked> {
        let mut best: Vec<&Ranked> = self.candidates.values().collect();
        best.sort_unstable_by(|a, b| {
            let by_evidence = b.is_named.cmp(&a.is_named).then(b.score.total_cmp(&a.score));
            by_evidence.then_with(|| place(&a.node).cmp(&place(&b.node)))
        });
        best.truncate(limit);
        best
    }
}

fn place(node: &Node) -> (&str, u32, u32, &str) {
    (&node.file_path, node.span.start_line, node.span.start_column, &node.id)
}
