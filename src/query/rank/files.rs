//! The files that are worth reading for a task.

use rustc_hash::FxHashMap;

use super::Evidence;
use super::symbols::prior_of_place;
use super::text::{LENGTH_DISCOUNT, SATURATION};
use super::vocabulary::TermSet;
use crate::model::{FileId, Node, NodeKey, Result, path};

/// How many files are judged by their length and path. Tests often outnumber the product.
const SHORTLIST: usize = 500;
/// How many are read: for their words, and for their best symbol.
const BY_WORDS: usize = 30;
const BY_SYMBOL: usize = 20;
const USUAL_LINES: f64 = 250.0;

pub struct File {
    pub node: Node,
    /// How well its words and its path match. The best has 1.
    pub score: f64,
    pub terms: TermSet,
    /// The score of its best symbol.
    pub best_symbol: f64,
}

/// The best by their words first.
pub fn choose(evidence: &Evidence) -> Result<Vec<File>> {
    let Evidence {
        survey,
        matches,
        symbols,
        ..
    } = evidence;
    let vocabulary = &matches.vocabulary;
    let words = |file: FileId, length: f64| -> f64 {
        let discount = 1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * length;
        let counts = matches.files.get(&file).into_iter().flatten();
        counts.fold(0.0, |sum, &(term, count)| {
            let count = f64::from(count);
            sum + vocabulary.terms[term].weight * count / (count + 2.0 * SATURATION * discount)
        })
    };
    let mut rough = Vec::from_iter(matches.files.keys().map(|&file| (file, words(file, 1.0))));
    rough.sort_unstable_by(|(_, a), (_, b)| b.total_cmp(a));
    // Cut at a score, not at a count: which of several equals stays must not depend on their keys.
    let floor = rough.get(SHORTLIST).map_or(0.0, |&(_, score)| score);
    rough.retain(|&(_, score)| score >= floor);

    let mut by_symbols: FxHashMap<FileId, f64> = FxHashMap::default();
    for ranked in symbols.ranked.iter().take(SHORTLIST) {
        let best = by_symbols.entry(ranked.node.key.file()).or_default();
        *best = best.max(ranked.score);
    }
    let ids = rough.iter().map(|(file, _)| file).chain(by_symbols.keys());
    let mut files = Vec::new();
    for node in survey
        .reader
        .nodes(ids.map(|&file| NodeKey::new(file, 0)))?
    {
        let id = node.key.file();
        let name = vocabulary.hits(path::stem(&node.file_path));
        let score = words(id, f64::from(node.span.end_line) / USUAL_LINES)
            + 0.3 * vocabulary.weight(name.terms);
        let counts = matches.files.get(&id).into_iter().flatten();
        let best_symbol = by_symbols.get(&id).copied().unwrap_or_default();
        let prior = prior_of_place(evidence.standing, evidence.task, &node);
        files.push(File {
            score: score * prior,
            terms: counts.map(|&(term, _)| 1 << term).sum(),
            best_symbol,
            node,
        });
    }
    files.sort_by(|a, b| b.score.total_cmp(&a.score));
    let top = files
        .first()
        .map_or(0.0, |file| file.score)
        .max(f64::MIN_POSITIVE);
    files.iter_mut().for_each(|file| file.score /= top);

    let mut is_chosen = vec![false; files.len()];
    let mut take = |count: usize, merit: fn(&File) -> f64| {
        let mut order = Vec::from_iter((0..files.len()).filter(|&at| merit(&files[at]) > 0.0));
        order.sort_by(|&a, &b| merit(&files[b]).total_cmp(&merit(&files[a])));
        order
            .into_iter()
            .take(count)
            .for_each(|at| is_chosen[at] = true);
    };
    take(BY_WORDS, |file| file.score);
    take(BY_SYMBOL, |file| file.best_symbol);
    let chosen = files.into_iter().zip(is_chosen);
    Ok(chosen
        .filter_map(|(file, is_chosen)| is_chosen.then_some(file))
        .collect())
}
