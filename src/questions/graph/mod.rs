//! `graph`: a picture of a symbol's calls, or of the dependencies between folders.

mod calls;
mod find;
mod layout;
mod page;
mod places;
mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{DEFAULT_LIMIT, Options, Picture};
use super::arguments::count;
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::survey::Survey;

pub use self::text::Format;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GraphArguments", optional_fields)]
pub struct Graph {
    /// A symbol, a file or a folder [default: the project's folders]
    #[arg(value_name = "SYMBOL|DIR")]
    pub subject: Option<String>,
    /// Hops from a symbol (2) or a file (1), or levels of folders (as many as are legible), up to
    /// 10
    #[arg(short, long, value_name = "N", value_parser = count)]
    pub depth: Option<usize>,
    /// The language of the text
    #[arg(short, long, value_enum, default_value_t, conflicts_with = "json")]
    #[serde(default)]
    pub format: Format,
}

impl Question for Graph {
    const LIMIT: Limit = Limit {
        of: "nodes, up to 300",
        usual: Some(DEFAULT_LIMIT),
    };
    type Found = Picture;
    type Answer = Picture;

    fn find(&self, survey: &Survey, page: Page) -> Result<Picture> {
        let options = Options {
            depth: self.depth,
            limit: page.limit,
            offset: page.offset(),
        };
        find::find(survey, self.subject.as_deref(), options)
    }

    fn text(&self, found: &Picture, _: Page) -> String {
        text::render(found, self.format)
    }

    fn answer(&self, found: Option<Picture>, _: Page) -> Picture {
        found.unwrap_or_default()
    }

    /// Prose would be saved as a broken picture.
    fn is_strict(&self, page: Page) -> bool {
        !page.json
    }
}
