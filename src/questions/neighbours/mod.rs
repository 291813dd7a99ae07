//! `callers` and `callees`.

mod find;
mod json;
mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{MAX_DEPTH, Neighbours, Options};
use super::arguments::{MAX_PATH_CHARACTERS, count, usual};
use super::{Limit, Page, Question};
use crate::model::Result;
use crate::query::lookup::Wanted;
use crate::query::neighbours::Direction;
use crate::query::survey::Survey;
use crate::reply::notice;
use crate::reply::text::BUDGET;

pub use self::find::DEFAULT_LIMIT;

const LIMIT: Limit = Limit {
    of: "neighbours of each symbol",
    usual: Some(DEFAULT_LIMIT),
};

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NeighbourArguments", optional_fields)]
pub struct Neighbourhood {
    /// A name, a qualified one such as Cart.add or shop/cart.add, or a place such as
    /// shop/cart.py:31
    #[schemars(title = "name, Class.method or path:line")]
    pub symbol: String,
    /// Only the definition in this file: a path or its ending
    #[arg(short, long)]
    #[schemars(title = "Only the definition in this file", length(max = MAX_PATH_CHARACTERS))]
    pub file: Option<String>,
    /// Fail unless the symbol has exactly one definition
    #[arg(long)]
    #[serde(default)]
    #[schemars(skip)]
    pub strict: bool,
    /// How many hops to follow, as a tree, up to 10
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = count)]
    #[serde(default = "usual::<1>")]
    #[schemars(title = "Hops, as a tree", range(max = MAX_DEPTH))]
    pub depth: usize,
}

impl Neighbourhood {
    fn find(&self, survey: &Survey, options: Options) -> Result<Neighbours> {
        let found = find::find(
            survey,
            Wanted::in_file(&self.symbol, self.file.as_deref()),
            options,
        )?;
        found.lookup.check(self.strict)?;
        Ok(found)
    }
}

fn options(direction: Direction, around: &Neighbourhood, page: Page) -> Options {
    Options {
        direction,
        limit: page.limit,
        offset: page.offset(),
        depth: around.depth,
    }
}

#[derive(Args, Deserialize, JsonSchema, TS)]
#[ts(rename = "CallersArguments", as = "Neighbourhood")]
pub struct Callers {
    #[command(flatten)]
    #[serde(flatten)]
    around: Neighbourhood,
}

impl Question for Callers {
    const LIMIT: Limit = LIMIT;
    type Found = Neighbours;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, page: Page) -> Result<Neighbours> {
        self.around
            .find(survey, options(Direction::Callers, &self.around, page))
    }

    fn text(&self, found: &Neighbours, page: Page) -> String {
        text::render(found, page.budget_or(BUDGET))
    }

    fn answer(&self, found: Option<Neighbours>, page: Page) -> json::Answer {
        json::answer(
            &self.around,
            options(Direction::Callers, &self.around, page),
            found.as_ref(),
        )
    }

    fn is_strict(&self, _: Page) -> bool {
        self.around.strict
    }

    fn remark(&self, found: &Neighbours, page: Page) -> String {
        if page.json {
            notice::unread(&found.unread)
        } else {
            String::new()
        }
    }
}

#[derive(Args, Deserialize, JsonSchema, TS)]
#[ts(rename = "CalleesArguments", as = "Neighbourhood")]
pub struct Callees {
    #[command(flatten)]
    #[serde(flatten)]
    around: Neighbourhood,
}

impl Question for Callees {
    const LIMIT: Limit = LIMIT;
    type Found = Neighbours;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, page: Page) -> Result<Neighbours> {
        self.around
            .find(survey, options(Direction::Callees, &self.around, page))
    }

    fn text(&self, found: &Neighbours, page: Page) -> String {
        text::render(found, page.budget_or(BUDGET))
    }

    fn answer(&self, found: Option<Neighbours>, page: Page) -> json::Answer {
        json::answer(
            &self.around,
            options(Direction::Callees, &self.around, page),
            found.as_ref(),
        )
    }

    fn is_strict(&self, _: Page) -> bool {
        self.around.strict
    }
}
