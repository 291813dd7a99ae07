//! Finds symbols by what they do: the ranking of `explore`, under the filters of a search.

use super::syntax::Query;
use super::{SearchResult, Tier};
use crate::model::{NodeKind, Result};
use crate::query::rank::{RankOptions, Strength, rank};
use crate::query::survey::Survey;

/// Best first, with a score of at most 1. Then what a reader must know of the search by meaning.
pub fn search(
    survey: &Survey,
    text: &str,
    kind: Option<NodeKind>,
    limit: usize,
) -> Result<(Vec<SearchResult>, Option<String>)> {
    let mut query = Query::parse(text);
    query.kinds.extend(kind);
    let options = RankOptions {
        kinds: &query.kinds,
        ..RankOptions::top(if query.has_filters() { 5_000 } else { limit })
    };
    let ranking = rank(survey, &query.words.join(" "), &options)?;
    let tier = if ranking.strength != Strength::FewWords {
        Tier::Concept
    } else {
        Tier::VagueConcept
    };
    let ranked = ranking
        .nodes
        .into_iter()
        .filter(|ranked| query.allows(&ranked.node))
        .take(limit);
    let results = ranked
        .map(|ranked| SearchResult {
            node: ranked.node,
            score: (ranked.score * 1000.0).round() / 1000.0,
            tier,
        })
        .collect();
    Ok((results, ranking.notice))
}
