//! `dead`: the code that nothing in the project uses.

mod conventions;
pub mod find;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::find::{USUAL_KINDS, Unused};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::survey::{Definition, Survey};
use crate::reply::json::ListedDefinition;
use crate::reply::text::{self, lines_of, paragraphs};

const DEFAULT_LIMIT: usize = 50;
const CAVEAT: &str =
    "Methods are judged only if private. A name that is built at run time is not seen.";

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DeadArguments", optional_fields)]
pub struct Dead {
    /// Only in this folder of the project
    pub dir: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DeadCode {
    unused: DeadSymbols,
    only_tested: DeadSymbols,
    /// Code outside the project may use these.
    unused_exports: DeadSymbols,
}

#[derive(Serialize, TS)]
pub struct DeadSymbols {
    /// By path and line, as far as the limit.
    symbols: Vec<ListedDefinition>,
    total: usize,
}

impl Question for Dead {
    const LIMIT: Limit = Limit {
        of: "symbols of each group",
        usual: Some(DEFAULT_LIMIT),
    };
    const CLAIMS_ALL: bool = true;
    type Found = Unused;
    type Answer = DeadCode;

    fn find(&self, survey: &Survey, _: Page) -> Result<Unused> {
        find::find(survey, self.dir.as_deref(), &USUAL_KINDS)
    }

    fn text(&self, found: &Unused, page: Page) -> String {
        let groups = [
            ("No use found", &found.unused),
            ("Only tests use these", &found.only_tested),
            (
                "Public, with no use in the project; outside users may exist",
                &found.unused_exports,
            ),
        ];
        let sections =
            groups
                .into_iter()
                .filter(|(_, all)| !all.is_empty())
                .map(|(heading, all)| {
                    let lines = page
                        .of(all, DEFAULT_LIMIT)
                        .map(|symbol| format!("{} ({})", text::mention(symbol), symbol.kind));
                    page.section(
                        format!("{heading} ({}):", all.len()),
                        lines,
                        all.len(),
                        DEFAULT_LIMIT,
                    )
                });
        let mut listed = lines_of(sections);
        if listed.is_empty() {
            listed = "No dead code found.".to_owned();
        }
        text::fit(
            paragraphs([listed, CAVEAT.to_owned()]),
            page.budget_or(text::BUDGET),
            "Give a folder.",
        )
    }

    fn answer(&self, found: Option<Unused>, page: Page) -> DeadCode {
        let found = found.unwrap_or_default();
        let group = |all: &[Definition]| DeadSymbols {
            symbols: page
                .of(all, DEFAULT_LIMIT)
                .map(|symbol| ListedDefinition::of(symbol))
                .collect(),
            total: all.len(),
        };
        DeadCode {
            unused: group(&found.unused),
            only_tested: group(&found.only_tested),
            unused_exports: group(&found.unused_exports),
        }
    }
}
