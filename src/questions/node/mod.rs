//! `node`: one symbol or one file, close up.

mod find;
mod json;
mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{DEFAULT_LINES, Inspection, Options};
use super::arguments::MAX_PATH_CHARACTERS;
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::lookup;
use crate::query::survey::Survey;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NodeArguments", optional_fields)]
pub struct Inspect {
    /// A symbol, or on the command line a file if it has a slash
    #[arg(value_name = "NAME", required_unless_present = "file")]
    #[schemars(title = "name, Class.method or path:line")]
    pub symbol: Option<String>,
    /// Show a symbol's source or members
    #[arg(skip = true)]
    #[serde(default)]
    pub include_code: bool,
    /// The file to show, or the one that holds the symbol
    #[arg(short, long)]
    #[schemars(title = "A path or its ending; may end in :12-30", length(max = MAX_PATH_CHARACTERS))]
    pub file: Option<String>,
    /// A line that picks among namesakes
    #[arg(skip)]
    #[schemars(title = "Picks among namesakes", range(max = u32::MAX))]
    pub line: Option<u32>,
    /// List the file's symbols instead of its lines
    #[arg(long)]
    #[serde(default)]
    pub symbols_only: bool,
    /// The command line has one place for a symbol and a file.
    #[arg(skip = true)]
    #[serde(skip)]
    may_name_a_file: bool,
}

impl Question for Inspect {
    const LIMIT: Limit = Limit {
        of: "lines of a file, from the line `offset` on",
        usual: Some(DEFAULT_LINES),
    };
    type Found = Inspection;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, page: Page) -> Result<Inspection> {
        let mut options = Options {
            symbol: self.symbol.as_deref(),
            file: self.file.as_deref(),
            line: self.line,
            include_code: self.include_code,
            offset: page.offset,
            limit: page.limit,
            symbols_only: self.symbols_only,
        };
        if self.may_name_a_file
            && let (Some(name), None) = (options.symbol, options.file)
            && names_a_file(survey, name)?
        {
            (options.symbol, options.file) = (None, Some(name));
        }
        find::find(survey, options)
    }

    fn text(&self, found: &Inspection, page: Page) -> String {
        text::render(found, page.budget)
    }

    fn answer(&self, found: Option<Inspection>, _: Page) -> json::Answer {
        found
            .map(|found| json::answer(found.view))
            .unwrap_or_default()
    }
}

/// A slash makes a name a file, unless it is a route, a folder's symbol or the one line where a
/// symbol starts.
fn names_a_file(survey: &Survey, name: &str) -> Result<bool> {
    if !name.contains(['/', '\\']) {
        return Ok(false);
    }
    let definitions = lookup::definitions(survey, name)?;
    let (_, lines) = lookup::split_lines(name);
    Ok(match (definitions.first(), lines) {
        (Some(_), None) => false,
        (Some(found), Some(lines)) => lines.last.is_some() || found.line() != lines.first,
        _ => true,
    })
}
