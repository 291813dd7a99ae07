//! `refs`, `deps`, `todos` and `dead`: their flags, and their answers.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use strum::VariantArray;

use super::Session;
use super::args::{Budget, Scope, Subject, count};
use super::questions::{Asking, check_strict, wanted};
use crate::model::{EdgeKind, Result};
use crate::query::{dead, dependencies, references, todos};
use crate::reply::{self, text};

/// The flags of every command that answers with a list.
#[derive(Args)]
pub struct Listing {
    #[command(flatten)]
    scope: Scope,
    /// The most lines of each list
    #[arg(short, long, value_name = "N", value_parser = count)]
    limit: Option<usize>,
    #[command(flatten)]
    budget: Budget,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

impl Listing {
    fn ask<'s>(&self, session: &'s Session) -> Result<Asking<'s>> {
        let asking = Asking::new(session, self.scope.path.as_deref(), self.json)?;
        asking.warn_of_unread().map(|()| asking)
    }

    /// Whoever sets a limit has said how much they want.
    fn budget(&self) -> usize {
        self.budget.bytes.unwrap_or(if self.limit.is_some() {
            usize::MAX
        } else {
            text::BUDGET
        })
    }
}

#[derive(Args)]
pub struct Refs {
    #[command(flatten)]
    subject: Subject,
    /// Only uses of this kind
    #[arg(short, long, value_parser = relation())]
    relation: Option<EdgeKind>,
    /// Leave out the possible uses
    #[arg(long)]
    certain: bool,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
pub struct Deps {
    /// A path, or its ending
    file: String,
    /// How many hops to follow, up to 10
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = count)]
    depth: usize,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
pub struct Todos {
    /// Only in this folder of the project
    dir: Option<String>,
    /// Only this tag: TODO, FIXME, BUG, HACK, XXX or DEPRECATED
    #[arg(short, long)]
    tag: Option<String>,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
pub struct Dead {
    /// Only in this folder of the project
    dir: Option<String>,
    #[command(flatten)]
    pub listing: Listing,
}

fn relation() -> impl TypedValueParser<Value = EdgeKind> {
    let uses = EdgeKind::VARIANTS
        .iter()
        .filter(|&&kind| kind != EdgeKind::Contains);
    PossibleValuesParser::new(uses.map(|kind| kind.as_str())).try_map(|name| name.parse())
}

pub fn refs(
    session: &Session,
    Refs {
        subject,
        relation,
        certain,
        listing,
    }: &Refs,
) -> Result<()> {
    let asking = listing.ask(session)?;
    let limit = listing.limit.unwrap_or(references::DEFAULT_LIMIT);
    let options = references::Options {
        relation: *relation,
        is_certain_only: *certain,
        limit,
    };
    let found = asking.survey(|survey| references::find(survey, wanted(subject), options));
    check_strict(subject, &found, |found| &found.lookup)?;
    let json = |found: Option<&_>| {
        reply::references::json(&subject.symbol, subject.file.as_deref(), found)
    };
    asking.print(
        found,
        |found| reply::references::text(found, listing.budget()),
        json,
    )
}

pub fn deps(
    session: &Session,
    Deps {
        file,
        depth,
        listing,
    }: &Deps,
) -> Result<()> {
    let asking = listing.ask(session)?;
    let limit = listing.limit.unwrap_or(dependencies::DEFAULT_LIMIT);
    let found = asking.survey(|survey| dependencies::find(survey, file, *depth, limit));
    let unknown = dependencies::Dependencies {
        file: file.clone(),
        ..Default::default()
    };
    asking.print(
        found,
        |found| reply::upkeep::dependencies(found, listing.budget()),
        |found| json!(found.unwrap_or(&unknown)),
    )
}

pub fn todos(session: &Session, Todos { dir, tag, listing }: &Todos) -> Result<()> {
    let asking = listing.ask(session)?;
    let limit = listing.limit.unwrap_or(todos::DEFAULT_LIMIT);
    let found = asking.survey(|survey| todos::find(survey, dir.as_deref(), tag.as_deref(), limit));
    let none = todos::Todos::default();
    asking.print(
        found,
        |found| reply::upkeep::todos(found, listing.budget()),
        |found| json!(found.unwrap_or(&none)),
    )
}

pub fn dead(session: &Session, Dead { dir, listing }: &Dead) -> Result<()> {
    let asking = listing.ask(session)?;
    let limit = listing.limit.unwrap_or(dead::DEFAULT_LIMIT);
    let found = asking.survey(|survey| dead::find(survey, dir.as_deref()));
    let none = dead::Dead::default();
    let json = |found: Option<&_>| reply::upkeep::dead_json(found.unwrap_or(&none), limit);
    asking.print(
        found,
        |found| reply::upkeep::dead(found, limit, listing.budget()),
        json,
    )
}
