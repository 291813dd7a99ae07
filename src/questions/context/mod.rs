//! `context`: the entry points, related symbols and code for a task.

pub mod find;
pub mod json;
pub mod text;

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{ContextOptions, TaskContext, USUAL_CODE_BLOCKS, USUAL_NODES, build_context};
use super::arguments::{MAX_TASK_CHARACTERS, count, usual, words, yes};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::survey::Survey;
use crate::reply::text::{BUDGET, fit};

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ContextArguments", optional_fields)]
pub struct Context {
    /// The task, in plain words
    #[arg(required = true)]
    #[serde(deserialize_with = "words")]
    #[schemars(with = "String", length(max = MAX_TASK_CHARACTERS))]
    #[ts(as = "String")]
    pub task: Vec<String>,
    /// The most symbols
    #[arg(short = 'n', long, value_name = "N", default_value_t = USUAL_NODES, value_parser = count)]
    #[serde(default = "usual::<USUAL_NODES>")]
    #[schemars(range(max = 200))]
    pub max_nodes: usize,
    /// The most blocks of code
    #[arg(short = 'c', long, value_name = "N", default_value_t = USUAL_CODE_BLOCKS)]
    #[serde(default = "usual::<USUAL_CODE_BLOCKS>")]
    #[schemars(skip)]
    pub max_code: usize,
    /// Show code
    #[arg(long = "no-code", action = ArgAction::SetFalse, help = "Leave the code out")]
    #[serde(default = "yes")]
    pub include_code: bool,
}

impl Question for Context {
    const LIMIT: Limit = Limit {
        of: "symbols, in place of `maxNodes`",
        usual: None,
    };
    type Found = TaskContext;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, page: Page) -> Result<TaskContext> {
        let options = ContextOptions {
            max_nodes: page.limit_or(self.max_nodes),
            offset: page.offset(),
            max_code_blocks: if self.include_code { self.max_code } else { 0 },
            ..ContextOptions::default()
        };
        build_context(survey, &self.task.join(" "), &options)
    }

    fn text(&self, found: &TaskContext, page: Page) -> String {
        fit(
            text::markdown(found),
            page.budget_or(BUDGET),
            "Lower `maxNodes`.",
        )
    }

    fn answer(&self, found: Option<TaskContext>, _: Page) -> json::Answer {
        json::answer(found.expect("a miss is a failure"))
    }

    fn remark(&self, found: &TaskContext, _: Page) -> String {
        found.relevant.notice.clone().unwrap_or_default()
    }

    /// It looks no name up, and a task that nothing matches has an answer.
    fn is_strict(&self, _: Page) -> bool {
        true
    }
}
