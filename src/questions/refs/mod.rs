//! `refs`: every use of a symbol, of any kind.

mod find;
mod json;
mod text;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use self::find::{DEFAULT_LIMIT, Found, Options};
use super::arguments::{MAX_PATH_CHARACTERS, relation};
use super::{Limit, Page, Question};
use crate::model::{EdgeKind, ErrorType, Result};
use crate::query::lookup::Wanted;
use crate::query::mentions::keys::{self, KeyPlace};
use crate::query::survey::Survey;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RefsArguments", optional_fields)]
pub struct Refs {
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
    /// Only uses of this kind
    #[arg(short, long, value_parser = relation())]
    #[schemars(skip)]
    pub relation: Option<EdgeKind>,
    /// Leave out the possible uses
    #[arg(long)]
    #[serde(default)]
    pub certain: bool,
}

pub enum Named {
    Symbol(Found),
    /// A name that only strings, settings and schemas have.
    Key(Vec<KeyPlace>),
}

impl Question for Refs {
    const LIMIT: Limit = Limit {
        of: "certain uses, and possible ones",
        usual: Some(DEFAULT_LIMIT),
    };
    const CLAIMS_ALL: bool = true;
    type Found = Named;
    type Answer = json::Answer;

    fn find(&self, survey: &Survey, page: Page) -> Result<Named> {
        let options = Options {
            relation: self.relation,
            is_certain_only: self.certain,
            quoted: page.end(DEFAULT_LIMIT),
        };
        let found = match find::find(
            survey,
            Wanted::in_file(&self.symbol, self.file.as_deref()),
            options,
        ) {
            Err(miss) if miss.kind == ErrorType::SymbolNotFound && !self.strict => {
                let places = keys::find(survey, self.symbol.trim())?;
                return if places.is_empty() {
                    Err(miss)
                } else {
                    Ok(Named::Key(places))
                };
            }
            found => found?,
        };
        found.lookup.check(self.strict)?;
        Ok(Named::Symbol(found))
    }

    fn text(&self, named: &Named, page: Page) -> String {
        match named {
            Named::Symbol(found) => text::render(found, page),
            Named::Key(places) => text::render_key(self.symbol.trim(), places, page),
        }
    }

    fn answer(&self, named: Option<Named>, page: Page) -> json::Answer {
        match &named {
            Some(Named::Symbol(found)) => json::answer(self, Some(found), &[], page),
            Some(Named::Key(places)) => json::answer(self, None, places, page),
            None => json::answer(self, None, &[], page),
        }
    }

    fn is_strict(&self, _: Page) -> bool {
        self.strict
    }
}
