//! `query`, which MCP calls `search`: symbols by name, signature or concept.

pub mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::arguments::{node_kind, words};
use super::{Limit, Page, Question};
use crate::model::{NodeKind, Result};
use crate::query::search::{self, SearchOptions, SearchResult};
use crate::query::survey::Survey;
use crate::reply::text::{BUDGET, lines_of};

const DEFAULT_LIMIT: usize = 10;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "QueryArguments", optional_fields)]
pub struct Search {
    /// Words, and filters such as kind:class, lang:go, path:src, name:cart, returns:bool or
    /// param:coupon
    #[arg(required = true, value_name = "SEARCH")]
    #[serde(deserialize_with = "words")]
    #[schemars(
        with = "String",
        title = "Words; may hold path:, lang:, name:, param: and returns: filters"
    )]
    #[ts(as = "String")]
    pub query: Vec<String>,
    /// Find symbols by what they do, as `explore` does
    #[arg(long)]
    #[serde(default)]
    #[schemars(skip)]
    pub concept: bool,
    /// Only symbols of this kind
    #[arg(short, long, value_parser = node_kind())]
    #[schemars(with = "Option<String>")]
    pub kind: Option<NodeKind>,
}

pub struct Matches {
    pub query: String,
    pub results: Vec<SearchResult>,
    pub offset: usize,
    /// More follow.
    pub is_cut: bool,
    /// What a reader must know of the search by meaning.
    pub notice: Option<String>,
}

impl Question for Search {
    const LIMIT: Limit = Limit {
        of: "results",
        usual: Some(DEFAULT_LIMIT),
    };
    type Found = Matches;
    type Answer = Vec<SearchResult>;

    fn find(&self, survey: &Survey, page: Page) -> Result<Matches> {
        let query = self.query.join(" ");
        let limit = page.end(DEFAULT_LIMIT).saturating_add(1);
        let (results, notice) = if self.concept {
            search::concept::search(survey, &query, self.kind, limit)?
        } else {
            let options = SearchOptions {
                limit,
                kinds: Vec::from_iter(self.kind),
                ..SearchOptions::default()
            };
            (
                search::search(survey.reader, survey.config, &query, &options)?,
                None,
            )
        };
        results.iter().for_each(|result| survey.note(&result.node));
        Ok(Matches {
            notice,
            query,
            offset: page.offset(),
            is_cut: results.len() == limit,
            results: page.of(results, DEFAULT_LIMIT).collect(),
        })
    }

    fn text(&self, found: &Matches, page: Page) -> String {
        text::render(found, page.budget_or(BUDGET))
    }

    fn answer(&self, found: Option<Matches>, _: Page) -> Vec<SearchResult> {
        found.map(|found| found.results).unwrap_or_default()
    }

    fn remark(&self, found: &Matches, page: Page) -> String {
        let notice = found.notice.clone().unwrap_or_default();
        if page.json {
            lines_of([notice, text::opening(found), text::closing(found)])
        } else {
            notice
        }
    }
}
