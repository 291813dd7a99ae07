//! What defines a question.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

use super::Page;
use crate::model::Result;
use crate::query::survey::Survey;

/// The type that implements it holds the arguments. Each field is a flag, an argument of a tool and
/// an option of the library at once, and its doc comment is its help in all three places but MCP,
/// which lists only a short `#[schemars(title)]`. A front is left out by an attribute:
///
/// - `#[arg(skip)]`: not on the command line.
/// - `#[schemars(skip)]`: not in MCP.
/// - `#[serde(skip)]`: only on the command line.
pub trait Question: clap::Args + DeserializeOwned + JsonSchema + TS + Send + 'static {
    const LIMIT: Limit;
    /// Whether a reader would take the answer for the whole truth, and so must be told of the files
    /// that were not read.
    const CLAIMS_ALL: bool = false;

    type Found;
    /// What `--json` prints and the library gives.
    type Answer: Serialize + TS + 'static;

    fn find(&self, survey: &Survey, page: Page) -> Result<Self::Found>;

    fn text(&self, found: &Self::Found, page: Page) -> String;

    /// For an unknown name or file nothing is found, and the answer has its shape with empty lists.
    fn answer(&self, found: Option<Self::Found>, page: Page) -> Self::Answer;

    /// What must be said beside an answer whose form has no place for it.
    fn remark(&self, _found: &Self::Found, _page: Page) -> String {
        String::new()
    }

    /// Whether an unknown or ambiguous name is a failure, and not an answer.
    fn is_strict(&self, _page: Page) -> bool {
        false
    }

    /// Why a check that was asked for did not pass. The answer stands.
    fn failed_check(&self, _found: &Self::Found) -> Option<String> {
        None
    }
}

/// What a question's `limit` and `offset` count.
#[derive(Clone, Copy)]
pub struct Limit {
    /// It completes "The most …".
    pub of: &'static str,
    pub usual: Option<usize>,
}

impl Limit {
    pub fn help(self) -> String {
        match self.usual {
            Some(usual) => format!("The most {} [default: {usual}]", self.of),
            None => format!("The most {}", self.of),
        }
    }
}
