//! A search as the command line and the server ask it: the best few, and whether there are more.

use super::search::{self, SearchOptions, SearchResult};
use super::survey::Survey;
use crate::model::{NodeKind, Result};

pub const DEFAULT_LIMIT: usize = 10;

pub struct Matches {
    pub query: String,
    pub results: Vec<SearchResult>,
    pub is_cut: bool,
}

pub fn find(survey: &Survey, query: &str, kind: Option<NodeKind>, limit: usize) -> Result<Matches> {
    let options = SearchOptions {
        limit: limit.saturating_add(1),
        kinds: Vec::from_iter(kind),
        ..<_>::default()
    };
    Ok(Matches::cut(
        query,
        search::search(survey.reader, survey.config, query, &options)?,
        limit,
    ))
}

/// By what symbols do, and not only by their names.
pub fn by_concept(
    survey: &Survey,
    query: &str,
    kind: Option<NodeKind>,
    limit: usize,
) -> Result<Matches> {
    Ok(Matches::cut(
        query,
        search::concept::search(survey, query, kind, limit.saturating_add(1))?,
        limit,
    ))
}

impl Matches {
    fn cut(query: &str, mut results: Vec<SearchResult>, limit: usize) -> Matches {
        let is_cut = results.len() > limit;
        results.truncate(limit);
        Matches {
            query: query.to_owned(),
            results,
            is_cut,
        }
    }
}
