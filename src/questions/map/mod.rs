//! `map`: a project at a glance.

pub mod find;
mod summary;
pub mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{DEFAULT_LIMIT, Form, ProjectMap};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::survey::Survey;

pub use self::find::FILE;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MapArguments", optional_fields)]
pub struct Map {
    /// Only this folder of the project
    pub dir: Option<String>,
}

impl Question for Map {
    const LIMIT: Limit = Limit {
        of: "files; as text, what fits in 4,000 bytes",
        usual: Some(DEFAULT_LIMIT),
    };
    type Found = ProjectMap;
    type Answer = ProjectMap;

    fn find(&self, survey: &Survey, page: Page) -> Result<ProjectMap> {
        let usual = if page.json {
            DEFAULT_LIMIT
        } else {
            text::files_within(page.budget_or(text::BUDGET))
        };
        let form = Form::Ranked {
            offset: page.offset(),
            limit: page.limit_or(usual),
        };
        find::find(survey, self.dir.as_deref(), form)
    }

    fn text(&self, found: &ProjectMap, page: Page) -> String {
        text::render(found, page.offset(), page.budget_or(text::BUDGET))
    }

    fn answer(&self, found: Option<ProjectMap>, _: Page) -> ProjectMap {
        found.unwrap_or_default()
    }
}
