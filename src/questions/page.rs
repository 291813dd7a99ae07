//! The arguments that every question takes: how much of its answer to give, and in which form.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::arguments::count;
use crate::reply::text::{indented, lines_of};

/// No reply to an agent is longer.
const MAX_BUDGET: usize = 38_000;

/// How much of an answer to give.
#[derive(Clone, Copy, Default, Args, Deserialize, JsonSchema, TS)]
#[serde(default, expecting = "an object")]
#[ts(optional_fields)]
pub struct Page {
    /// The most items of each list
    #[arg(short, long, value_name = "N", value_parser = count)]
    pub limit: Option<usize>,
    /// How many items of each list to pass over
    #[arg(long, value_name = "N")]
    pub offset: Option<usize>,
    /// The most that the text may take
    #[arg(long, value_name = "BYTES", value_parser = count)]
    #[schemars(range(max = MAX_BUDGET))]
    #[ts(skip)]
    pub budget: Option<usize>,
    /// Print JSON
    #[arg(short, long)]
    #[serde(skip)]
    pub json: bool,
}

impl Page {
    pub fn offset(self) -> usize {
        self.offset.unwrap_or(0)
    }

    pub fn limit_or(self, usual: usize) -> usize {
        self.limit.unwrap_or(usual)
    }

    pub fn budget_or(self, usual: usize) -> usize {
        self.budget.unwrap_or(usual)
    }

    /// The position after its last item.
    pub fn end(self, usual_limit: usize) -> usize {
        self.offset().saturating_add(self.limit_or(usual_limit))
    }

    /// Its part of a list.
    pub fn of<I: IntoIterator>(
        self,
        items: I,
        usual_limit: usize,
    ) -> impl Iterator<Item = I::Item> {
        items
            .into_iter()
            .skip(self.offset())
            .take(self.limit_or(usual_limit))
    }

    /// The line that counts what follows it in a list, if anything does.
    pub fn more(self, total: usize, usual_limit: usize) -> String {
        match total.saturating_sub(self.end(usual_limit)) {
            0 => String::new(),
            more => format!("+{more} more (from `offset` {})", self.end(usual_limit)),
        }
    }

    /// A heading, its own lines of a list one step further in, and a count of the rest.
    pub fn section(
        self,
        heading: String,
        lines: impl Iterator<Item = String>,
        total: usize,
        usual_limit: usize,
    ) -> String {
        let lines = lines.chain([self.more(total, usual_limit)]).map(indented);
        lines_of([heading].into_iter().chain(lines))
    }
}
