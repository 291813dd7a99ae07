//! `impact`: what a change to a symbol affects, what reaches it, and how risky that is.

pub mod json;
mod plan;
pub mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::arguments::{MAX_PATH_CHARACTERS, usual};
use super::{Limit, Page, Question};
use crate::model::{Error, Result};
use crate::query::impact;
use crate::query::lessons::{self, Notes};
use crate::query::lookup::{self, Lookup, Wanted};
use crate::query::plan::Plan;
use crate::query::survey::Survey;

pub const DEFAULT_DEPTH: usize = 2;
const MAX_DEPTH: usize = 10;
/// With more definitions than this a reply only offers choices, so the rest get no outlook.
const MAX_DETAILED: usize = 4;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ImpactArguments", optional_fields)]
pub struct Impact {
    /// A name, a qualified one such as Cart.add or shop/cart.add, a place such as shop/cart.py:31,
    /// or a file
    #[schemars(title = "name, Class.method or path:line")]
    pub symbol: Option<String>,
    /// Only the definition in this file: a path or its ending
    #[arg(short, long)]
    #[schemars(title = "Only the definition in this file", length(max = MAX_PATH_CHARACTERS))]
    pub file: Option<String>,
    /// Fail unless the symbol has exactly one definition
    #[arg(long)]
    #[serde(default)]
    #[schemars(skip)]
    pub strict: bool,
    /// How many hops to follow from a symbol, from 1 to 10
    #[arg(short, long, value_name = "N", default_value_t = DEFAULT_DEPTH)]
    #[arg(allow_negative_numbers = true, value_parser = any_depth)]
    #[serde(default = "usual::<DEFAULT_DEPTH>")]
    #[schemars(range(max = MAX_DEPTH))]
    pub depth: usize,
}

/// A depth that is out of range is clamped, not refused.
fn any_depth(text: &str) -> Result<usize, std::num::ParseIntError> {
    text.parse().map(|depth: i64| depth.max(1) as usize)
}

pub struct Impacts {
    pub lookup: Lookup,
    pub depth: usize,
    /// One for each definition.
    pub answers: Vec<impact::Impact>,
    /// For the first few.
    pub plans: Vec<Plan>,
    pub notes: Notes,
}

impl Impact {
    fn depth(&self) -> usize {
        self.depth.clamp(1, MAX_DEPTH)
    }

    fn wanted(&self) -> Result<Wanted<'_>> {
        match (&self.symbol, &self.file) {
            (Some(symbol), file) => Ok(Wanted::in_file(symbol, file.as_deref())),
            (None, Some(file)) => Ok(Wanted::named(file)),
            (None, None) => Err(Error::invalid_input(
                "give either `symbol`, `file` or `diff`",
            )),
        }
    }
}

impl Question for Impact {
    const LIMIT: Limit = Limit {
        of: "affected symbols",
        usual: None,
    };
    const CLAIMS_ALL: bool = true;
    type Found = Impacts;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, _: Page) -> Result<Impacts> {
        let lookup = lookup::symbol(survey, self.wanted()?)?;
        lookup.check(self.strict)?;
        let mut answers = Vec::new();
        for (index, definition) in lookup.definitions.iter().enumerate() {
            answers.push(impact::of(
                survey,
                definition,
                self.depth(),
                index < MAX_DETAILED,
            )?);
        }
        let detailed = lookup.definitions.iter().take(MAX_DETAILED);
        Ok(Impacts {
            plans: detailed
                .map(|it| crate::query::plan::of(survey, it))
                .collect::<Result<_>>()?,
            lookup,
            depth: self.depth(),
            answers,
            notes: lessons::load(survey.root),
        })
    }

    fn text(&self, found: &Impacts, page: Page) -> String {
        text::render(found, page)
    }

    fn answer(&self, found: Option<Impacts>, page: Page) -> json::Answer {
        json::answer(
            self.wanted().unwrap_or_default(),
            self.depth(),
            found.as_ref(),
            page,
        )
    }

    fn is_strict(&self, _: Page) -> bool {
        self.strict
    }
}
