//! `impact` and `affected`: what a change reaches, given a symbol, files or a diff.

use std::io::{self, Read};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::args::{Budget, Scope, Subject, count};
use super::questions::{Asking, check_strict, wanted};
use super::{Session, terminal};
use crate::model::Result;
use crate::query::diff::{self, Base};
use crate::query::impact::Risk;
use crate::query::{affected, impact};
use crate::reply::text::{self, lines_of, list};
use crate::{reply, scan};

#[derive(Args)]
pub struct Impact {
    /// A name, a qualified one such as Cart.add or shop/cart.add, a place such as shop/cart.py:31,
    /// or a file
    #[arg(required_unless_present = "diff", conflicts_with = "diff")]
    symbol: Option<String>,
    /// Only the definition in this file: a path or its ending
    #[arg(short, long, conflicts_with = "diff")]
    file: Option<String>,
    /// Fail unless the symbol has exactly one definition
    #[arg(long, conflicts_with = "diff")]
    strict: bool,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    scope: Scope,
    /// How many hops to follow from a symbol, from 1 to 10
    #[arg(
        short,
        long,
        value_name = "N",
        default_value_t = 2,
        allow_negative_numbers = true
    )]
    depth: i64,
    /// The most symbols and test files of a diff [default: 20, or all as JSON]
    #[arg(short, long, value_name = "N", value_parser = count, conflicts_with = "symbol")]
    limit: Option<usize>,
    #[command(flatten)]
    budget: Budget,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Affected {
    /// The changed files
    files: Vec<String>,
    #[command(flatten)]
    scope: Scope,
    /// Read changed files from standard input, one a line
    #[arg(long, conflicts_with = "diff")]
    stdin: bool,
    #[command(flatten)]
    change: Change,
    /// How many files away to look
    #[arg(short, long, value_name = "N", default_value_t = affected::DEFAULT_DEPTH)]
    depth: usize,
    /// Which files are tests, instead of the built-in rules
    #[arg(short, long, value_name = "GLOB")]
    filter: Option<String>,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
    /// Print only the paths
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Args)]
struct Change {
    /// Compare the working tree, untracked files too, with a revision [default: HEAD]; - reads a
    /// patch
    #[arg(long, value_name = "REV", num_args = 0..=1, default_missing_value = diff::USUAL_REVISION)]
    diff: Option<String>,
    /// Exit with 1 if the risk is this or higher
    #[arg(long, value_name = "RISK", value_parser = risk(), requires = "diff")]
    fail_on: Option<Risk>,
}

fn risk() -> impl TypedValueParser<Value = Risk> {
    PossibleValuesParser::new(Risk::VARIANTS).try_map(|name| name.parse())
}

impl Change {
    fn patch(&self) -> Result<Option<String>> {
        (self.diff.as_deref() == Some("-"))
            .then(|| standard_input("read the patch"))
            .transpose()
    }

    fn base<'b>(&'b self, patch: &'b Option<String>) -> Option<Base<'b>> {
        patch
            .as_deref()
            .map(Base::Patch)
            .or(self.diff.as_deref().map(Base::Revision))
    }

    fn assess(&self, asking: &Asking, base: Base, limit: usize) -> Result<diff::DiffImpact> {
        let options = diff::Options {
            limit,
            is_exhaustive: self.fail_on.is_some(),
        };
        asking.survey(|survey| diff::find(survey, base, options))
    }

    fn judge(&self, session: &Session, found: &diff::DiffImpact) {
        if let Some(bar) = self
            .fail_on
            .filter(|&bar| found.risk >= bar && !found.files.is_empty())
        {
            session.fail(format!(
                "the risk is {} ({}), and --fail-on is {bar}",
                found.risk, found.reason
            ));
        }
    }
}

fn standard_input(step: &str) -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|cause| terminal::failure(step, cause))?;
    Ok(scan::decode(&bytes).0)
}

pub fn impact(session: &Session, args: &Impact) -> Result<()> {
    let patch = args.change.patch()?;
    let asking = Asking::new(session, args.scope.path.as_deref(), args.json)?;
    asking.warn_of_unread()?;
    if let Some(base) = args.change.base(&patch) {
        let limit = args.limit.unwrap_or(if args.json {
            usize::MAX
        } else {
            diff::DEFAULT_LIMIT
        });
        let budget = args.budget.bytes.unwrap_or(if args.limit.is_some() {
            usize::MAX
        } else {
            text::BUDGET
        });
        let found = args.change.assess(&asking, base, limit)?;
        let json = |_: Option<&_>| reply::diff::json(&found);
        asking.print(Ok(&found), |found| reply::diff::text(found, budget), json)?;
        args.change.judge(session, &found);
        return Ok(());
    }
    let symbol = args.symbol.clone().expect("it is required without a diff");
    let subject = &Subject {
        symbol,
        file: args.file.clone(),
        strict: args.strict,
    };
    let depth = args.depth.clamp(1, impact::MAX_DEPTH as i64) as usize;
    let found = asking.survey(|survey| impact::find(survey, wanted(subject), depth));
    check_strict(subject, &found, |found| &found.lookup)?;
    let text = |found: &_| reply::impact::text(found, args.budget.bytes.unwrap_or(text::BUDGET));
    asking.print(found, text, |found| {
        reply::impact::json(&subject.symbol, subject.file.as_deref(), depth, found)
    })
}

pub fn affected(session: &Session, args: &Affected) -> Result<()> {
    let mut changed = args.files.clone();
    if args.stdin {
        changed.extend(
            standard_input("read the list of files")?
                .lines()
                .map(str::to_owned),
        );
    }
    changed.retain(|file| !file.trim().is_empty());
    let patch = args.change.patch()?;
    let asking = Asking::new(session, args.scope.path.as_deref(), args.json)?;
    asking.warn_of_unread()?;
    if let Some(base) = args.change.base(&patch) {
        changed.extend(asking.survey(|survey| diff::paths(survey, base))?);
        if args.change.fail_on.is_some() {
            args.change
                .judge(session, &args.change.assess(&asking, base, 1)?);
        }
    }
    let found = asking
        .survey(|survey| affected::find(survey, &changed, args.depth, args.filter.as_deref()))?;
    let remark = match &found.unknown_files[..] {
        _ if changed.is_empty() && args.change.diff.is_some() => "Nothing has changed.".to_owned(),
        _ if changed.is_empty() => {
            "No changed files were given. Name them, or pipe them in with --stdin.".to_owned()
        }
        [] => String::new(),
        unknown => format!(
            "The index does not hold these, so what depends on them is unknown: {}",
            list(unknown, 5)
        ),
    };
    let tests = lines_of(found.affected_tests.iter().cloned());
    if args.json {
        asking.aside(&remark);
        return session.terminal.print_json(&found);
    }
    let heading = match found.affected_tests.len() {
        _ if args.quiet => {
            asking.aside(if changed.is_empty() { "" } else { &remark });
            return session.terminal.print(tests);
        }
        _ if changed.is_empty() => String::new(),
        0 => "No test file was found to depend on these files.".to_owned(),
        all => format!("{} affected:", text::count(all, "test file")),
    };
    session.terminal.print(lines_of([heading, tests, remark]))
}
