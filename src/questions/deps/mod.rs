//! `deps`: the files that a file uses, and those that use it.

mod find;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{DEFAULT_LIMIT, Dependencies, Side};
use super::arguments::{self, usual};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::survey::Survey;
use crate::reply::text::{self, count, lines_of};

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DepsArguments", optional_fields)]
pub struct Deps {
    /// A path, or its ending
    pub file: String,
    /// How many hops to follow, up to 10
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = arguments::count)]
    #[serde(default = "usual::<1>")]
    pub depth: usize,
}

impl Question for Deps {
    const LIMIT: Limit = Limit {
        of: "files on each side",
        usual: Some(DEFAULT_LIMIT),
    };
    const CLAIMS_ALL: bool = true;
    type Found = Dependencies;
    type Answer = Dependencies;

    fn find(&self, survey: &Survey, page: Page) -> Result<Dependencies> {
        find::find(survey, &self.file, self.depth, page)
    }

    fn text(&self, found: &Dependencies, page: Page) -> String {
        let side = |verb: &str, Side { files, total }: &Side| {
            let lines = files.iter().map(|file| match &file.via {
                Some(via) => format!("{} (via {via})", file.path),
                None => file.path.clone(),
            });
            let tally = match total {
                0 => "no file of the project, as far as is known".to_owned(),
                _ => count(*total, "file") + ":",
            };
            page.section(
                format!("{} {verb} {tally}", found.file),
                lines,
                *total,
                DEFAULT_LIMIT,
            )
        };
        let sides = [
            side("uses", &found.uses),
            side("is used by", &found.used_by),
        ];
        text::fit(
            lines_of(sides),
            page.budget_or(text::BUDGET),
            "Lower `limit`.",
        )
    }

    fn answer(&self, found: Option<Dependencies>, _: Page) -> Dependencies {
        found.unwrap_or_else(|| Dependencies {
            file: self.file.clone(),
            ..Dependencies::default()
        })
    }
}
