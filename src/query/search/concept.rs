//! Finds symbols by what they do: the ranking of `explore`, under the filters of a search.

use super::syntax::Query;
use super::{SearchResult, Tier};
use crate::model::{NodeKind, Result};
use crate::query::rank::{RankOptions, rank};
use crate::query::survey::Survey;

/// Best first, with a score of at most 1.
pub fn search(
    survey: &Survey,
    text: &str,
    kind: Option<NodeKind>,
    limit: usize,
) -> Result<Vec<SearchResult>> {
    let mut query = Query::parse(text);
    query.kinds.extend(kind);
    let options = RankOptions {
        kinds: &query.kinds,
        ..RankOptions::top(if query.has_filters() { 5_000 } else { limit })
    };
    let ranking = rank(
        survey.reader,
        survey.config,
        &query.words.join(" "),
        &options,
    )?;
    let tier = if ranking.is_confident {
        Tier::Concept
    } else {
        Tier::VagueConcept
    };
    let ranked = ranking
        .nodes
        .into_iter()
        .filter(|ranked| query.allows(&ranked.node))
        .take(limit);
    Ok(ranked
        .map(|ranked| SearchResult {
            node: ranked.node,
            score: (ranked.score * 1000.0).round() / 1000.0,
            tier,
        })
        .collect())
}
