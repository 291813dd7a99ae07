//! `trace`: how one symbol reaches another by calls.

mod find;
mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::find::{CallPath, MAX_SYMBOLS};
use super::{Limit, Page, Question};
use crate::model::{Edge, Result};
use crate::query::survey::Survey;
use crate::reply::json::{ListedDefinition, PossibleCall};

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TraceArguments", optional_fields)]
pub struct Trace {
    /// The symbol where the path starts
    pub from: String,
    /// The symbol where it ends
    pub to: String,
}

#[derive(Serialize, TS)]
#[ts(rename = "Trace")]
pub struct Answer {
    from: String,
    to: String,
    /// Empty if there is no path.
    path: Vec<TraceStep>,
    possible: Vec<PossibleCall>,
}

#[derive(Serialize, TS)]
pub struct TraceStep {
    #[serde(flatten)]
    definition: ListedDefinition,
    /// The edge that leads to it.
    edge: Option<Edge>,
}

impl Question for Trace {
    const LIMIT: Limit = Limit {
        of: "steps to show",
        usual: None,
    };
    const CLAIMS_ALL: bool = true;
    type Found = CallPath;
    type Answer = Answer;

    fn find(&self, survey: &Survey, _: Page) -> Result<CallPath> {
        find::find(survey, &self.from, &self.to)
    }

    fn text(&self, found: &CallPath, page: Page) -> String {
        text::render(found, page)
    }

    fn answer(&self, found: Option<CallPath>, page: Page) -> Answer {
        let hops = page.of(found.iter().flat_map(|found| &found.hops), MAX_SYMBOLS);
        let path = hops.map(|hop| TraceStep {
            definition: ListedDefinition::of(&hop.definition),
            edge: hop.call.as_ref().map(|(edge, _)| edge.clone()),
        });
        Answer {
            from: self.from.clone(),
            to: self.to.clone(),
            path: path.collect(),
            possible: PossibleCall::all(found.iter().flat_map(|found| &found.possible)),
        }
    }
}
