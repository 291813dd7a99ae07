//! `files`: the indexed files.

mod text;

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::text::{Layout, Options};
use super::arguments::{MAX_PATH_CHARACTERS, count, yes};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::files::{self, Listing, Under};
use crate::query::survey::Survey;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "FilesArguments", optional_fields)]
pub struct Files {
    /// Only the files in this folder
    #[arg(skip)]
    #[schemars(title = "A folder", length(max = MAX_PATH_CHARACTERS))]
    pub path: Option<String>,
    /// Only paths that start with this
    #[arg(long, value_name = "DIR")]
    #[schemars(skip)]
    pub filter: Option<String>,
    /// Only paths that match this anywhere: * and ? stop at a slash, ** does not
    #[arg(long, value_name = "GLOB")]
    #[schemars(title = "A glob, such as *.py", length(max = MAX_PATH_CHARACTERS))]
    pub pattern: Option<String>,
    /// The layout of the text
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub format: Layout,
    /// Show languages and symbol counts
    #[arg(long = "no-metadata", action = ArgAction::SetFalse, help = "Leave out languages and symbol counts")]
    #[serde(default = "yes")]
    pub include_metadata: bool,
    /// How many levels of the tree to show
    #[arg(long, value_name = "N", value_parser = count)]
    #[schemars(range(max = 20))]
    pub max_depth: Option<usize>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedFile {
    path: String,
    #[ts(type = "Language")]
    language: String,
    node_count: u32,
    size: u64,
}

impl Question for Files {
    const LIMIT: Limit = Limit {
        of: "files",
        usual: None,
    };
    type Found = Listing;
    type Answer = Vec<ListedFile>;

    fn find(&self, survey: &Survey, _: Page) -> Result<Listing> {
        let under = self
            .path
            .as_deref()
            .map(Under::Folder)
            .or(self.filter.as_deref().map(Under::Prefix));
        files::find(survey, under, self.pattern.as_deref())
    }

    fn text(&self, found: &Listing, page: Page) -> String {
        let options = Options {
            layout: self.format,
            has_metadata: self.include_metadata,
            max_depth: self.max_depth,
        };
        text::render(found, options, page)
    }

    fn answer(&self, found: Option<Listing>, page: Page) -> Vec<ListedFile> {
        page.of(found.into_iter().flat_map(|found| found.files), usize::MAX)
            .map(|file| ListedFile {
                path: file.path,
                language: file.language,
                node_count: file.node_count,
                size: file.size,
            })
            .collect()
    }

    fn remark(&self, found: &Listing, page: Page) -> String {
        match (page.json, found.files.len()) {
            (false, _) => String::new(),
            (true, 0) => text::nothing(found),
            (true, total) => page.more(total, usize::MAX),
        }
    }
}
