//! `graph`: a picture of a symbol's calls, or of the dependencies between folders.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use strum::VariantNames;

use super::Session;
use super::args::{Scope, count};
use super::questions::Asking;
use crate::model::Result;
use crate::query::picture::{self, Options, Picture};
use crate::reply::picture::{Format, text};

#[derive(Args)]
pub struct Graph {
    /// A symbol, a file or a folder [default: the project's folders]
    #[arg(value_name = "SYMBOL|DIR")]
    subject: Option<String>,
    #[command(flatten)]
    scope: Scope,
    /// Hops from a symbol (2) or a file (1), or levels of folders (as many as are legible), up to
    /// 10
    #[arg(short, long, value_name = "N", value_parser = count)]
    depth: Option<usize>,
    /// The most nodes, up to 300 [default: 30]
    #[arg(short, long, value_name = "N", value_parser = count)]
    limit: Option<usize>,
    #[arg(short, long, default_value = "mermaid", value_parser = format())]
    format: Format,
    /// The same as --format json
    #[arg(short, long, conflicts_with = "format")]
    json: bool,
}

impl Graph {
    pub fn wants_json(&self) -> bool {
        self.json || self.format == Format::Json
    }
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::VARIANTS).try_map(|name| name.parse())
}

pub fn run(session: &Session, args: &Graph) -> Result<()> {
    let asking = Asking::new(session, args.scope.path.as_deref(), args.wants_json())?;
    let options = Options {
        depth: args.depth,
        limit: args.limit,
    };
    let found = asking.survey(|survey| picture::find(survey, args.subject.as_deref(), options));
    // Prose would be saved as a broken picture.
    let found = if args.wants_json() { found } else { Ok(found?) };
    asking.print(
        found,
        |found| text(found, args.format),
        |found| json!(found.unwrap_or(&Picture::default())),
    )
}
