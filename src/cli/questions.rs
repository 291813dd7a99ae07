//! The commands that ask about the code. Each first takes in the files that changed.

use std::path::Path;

use serde_json::{Value, json};

use super::args::{self, ContextFormat};
use super::terminal::{BOLD, DIM, PLACE};
use super::{Session, start};
use crate::index::Wait;
use crate::model::Result;
use crate::project::Project;
use crate::query::context::{ContextOptions, build_context};
use crate::query::files::Under;
use crate::query::lookup::{self, Lookup, Wanted};
use crate::query::neighbours::Direction;
use crate::query::survey::Survey;
use crate::query::{explore, files, inspect, matches, neighbours, trace};
use crate::reply::text::{self, lines_of, paragraphs};
use crate::reply::{self, notice};

/// A project that is ready for a question, and the form that the answer takes.
pub(super) struct Asking<'s> {
    session: &'s Session,
    project: Project,
    wants_json: bool,
}

impl<'s> Asking<'s> {
    pub fn new(session: &'s Session, path: Option<&Path>, wants_json: bool) -> Result<Asking<'s>> {
        let project = session.open(&start(path)?)?;
        if let Some(stale) = notice::stale(&project.refresh(Wait::Patiently)?) {
            session.terminal.warn(stale);
        }
        Ok(Asking {
            session,
            project,
            wants_json,
        })
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn survey<T>(&self, question: impl Fn(&Survey) -> Result<T>) -> Result<T> {
        self.project.survey(|| false, question)
    }

    /// Prints an answer in the form that was asked for. An unknown name or file is an answer too.
    pub fn print<T>(
        &self,
        found: Result<T>,
        text: impl Fn(&T) -> String,
        json: impl Fn(Option<&T>) -> Value,
    ) -> Result<()> {
        let terminal = &self.session.terminal;
        match found {
            Ok(found) if self.wants_json => terminal.print_json(&json(Some(&found))),
            Ok(found) => terminal.print(text(&found)),
            Err(error) if !notice::is_miss(&error) => Err(error),
            Err(miss) if self.wants_json => {
                terminal.note(notice::error(&miss));
                terminal.print_json(&reply::json::with(json(None), json!({ "error": miss })))
            }
            Err(miss) => terminal.print(notice::error(&miss)),
        }
    }

    /// For an answer that would be taken for the whole truth.
    pub fn warn_of_unread(&self) -> Result<()> {
        self.project
            .read(|reader| reader.unread_paths())
            .map(|paths| self.aside(&notice::unread(&paths)))
    }

    /// A remark that must not disturb JSON or a bare list on standard output.
    pub fn aside(&self, remark: &str) {
        if !remark.is_empty() {
            self.session.terminal.note(remark);
        }
    }
}

pub(super) fn wanted(subject: &args::Subject) -> Wanted<'_> {
    Wanted {
        file: subject.file.as_deref(),
        ..Wanted::named(&subject.symbol)
    }
}

/// Under `--strict`, anything but one definition is a failure.
pub(super) fn check_strict<T>(
    subject: &args::Subject,
    found: &Result<T>,
    lookup: fn(&T) -> &Lookup,
) -> Result<()> {
    match found {
        _ if !subject.strict => Ok(()),
        Ok(found) => lookup(found).ambiguity().map_or(Ok(()), Err),
        Err(error) => Err(error.clone()),
    }
}

pub fn explore(session: &Session, args: &args::Explore) -> Result<()> {
    let asking = Asking::new(session, args.scope.path.as_deref(), false)?;
    let found = asking.survey(|survey| explore::find(survey, &args.query.join(" ")))?;
    session.terminal.print(reply::explore::text(
        &found,
        reply::explore::Options::new(args.budget.bytes, args.max_files),
    ))
}

pub fn query(session: &Session, args: &args::Query) -> Result<()> {
    let terminal = &session.terminal;
    let asking = Asking::new(session, args.scope.path.as_deref(), args.json)?;
    let find = if args.concept {
        matches::by_concept
    } else {
        matches::find
    };
    let found =
        asking.survey(|survey| find(survey, &args.search.join(" "), args.kind, args.limit))?;
    let (opening, closing) = (
        reply::matches::opening(&found),
        reply::matches::closing(&found),
    );
    if args.json {
        asking.aside(&lines_of([opening, closing]));
        return terminal.print_json(&found.results);
    }
    let results = found.results.iter().map(|result| {
        let node = &result.node;
        let (kind, name) = (
            terminal.paint(DIM, format!("{:10}", node.kind.as_str())),
            terminal.paint(BOLD, &node.name),
        );
        let place = terminal.paint(
            PLACE,
            format!("{}:{}", node.file_path, node.span.start_line),
        );
        format!(
            "{kind} {name}  {place}\n{:10} {}",
            "",
            reply::matches::declaration(node)
        )
        .trim_end()
        .to_owned()
    });
    terminal.print(paragraphs([opening, lines_of(results), closing]))
}

pub fn node(session: &Session, args: &args::Node) -> Result<()> {
    let asking = Asking::new(session, args.scope.path.as_deref(), false)?;
    let as_symbol = inspect::Options {
        symbol: args.name.as_deref(),
        file: args.file.as_deref(),
        line: None,
        include_code: true,
        offset: args.offset,
        limit: args.limit,
        symbols_only: args.symbols_only,
    };
    let found = asking.survey(|survey| {
        let Some(name) = args
            .name
            .as_deref()
            .filter(|name| args.file.is_none() && name.contains(['/', '\\']))
        else {
            return inspect::find(survey, as_symbol);
        };
        // A slash makes it a file, unless it is a route, a folder's symbol or the one line where a
        // symbol starts.
        let one_line = lookup::split_lines(name)
            .1
            .filter(|(_, last)| last.is_none())
            .map(|(line, _)| line);
        let is_symbol = lookup::definitions(survey, name)?
            .first()
            .is_some_and(|found| match one_line {
                Some(line) => found.line() == line,
                None => lookup::split_lines(name).1.is_none(),
            });
        inspect::find(
            survey,
            if is_symbol {
                as_symbol
            } else {
                inspect::Options {
                    symbol: None,
                    file: Some(name),
                    ..as_symbol
                }
            },
        )
    });
    asking.print(
        found,
        |found| reply::inspect::text(found, args.budget.bytes),
        |_| Value::Null,
    )
}

pub fn neighbours(session: &Session, args: &args::Neighbours, direction: Direction) -> Result<()> {
    let asking = Asking::new(session, args.scope.path.as_deref(), args.json)?;
    let (subject, options) = (
        &args.subject,
        neighbours::Options {
            direction,
            limit: args.limit,
            depth: args.depth,
        },
    );
    let found = asking.survey(|survey| neighbours::find(survey, wanted(subject), options));
    check_strict(subject, &found, |found| &found.lookup)?;
    // Whoever sets a limit has said how much they want.
    let budget = args.budget.bytes.unwrap_or(if args.limit.is_some() {
        usize::MAX
    } else {
        text::BUDGET
    });
    let json = |found: Option<&_>| {
        reply::neighbours::json(&subject.symbol, subject.file.as_deref(), options, found)
    };
    if args.json {
        asking.warn_of_unread()?;
    }
    asking.print(found, |found| reply::neighbours::text(found, budget), json)
}

pub fn trace(session: &Session, args: &args::Trace) -> Result<()> {
    let asking = Asking::new(session, args.scope.path.as_deref(), args.json)?;
    let found = asking.survey(|survey| trace::find(survey, &args.from, &args.to));
    let text = |found: &_| reply::trace::text(found, args.budget.bytes.unwrap_or(text::BUDGET));
    asking.warn_of_unread()?;
    asking.print(found, text, |found| {
        reply::trace::json(&args.from, &args.to, found)
    })
}

pub fn context(session: &Session, args: &args::Context) -> Result<()> {
    let asking = Asking::new(
        session,
        args.scope.path.as_deref(),
        args.format == ContextFormat::Json,
    )?;
    let max_code_blocks = if args.no_code { 0 } else { args.max_code };
    let options = ContextOptions {
        max_nodes: args.max_nodes,
        max_code_blocks,
        ..ContextOptions::default()
    };
    let (task, source) = (args.task.join(" "), |path: &str| {
        asking.project.source(path)
    });
    let found = asking
        .survey(|survey| build_context(survey.reader, survey.config, &task, &options, source));
    asking.print(found, reply::context::markdown, |found| {
        found.map(reply::context::json).unwrap_or_default()
    })
}

pub fn files(session: &Session, args: &args::Files) -> Result<()> {
    let asking = Asking::new(session, args.folder.given(), args.json)?;
    let under = args.filter.as_deref().map(Under::Prefix);
    let listing = asking.survey(|survey| files::find(survey, under, args.pattern.as_deref()))?;
    if args.json {
        if listing.files.is_empty() {
            asking.aside(&reply::files::nothing(&listing));
        }
        return session.terminal.print_json(&reply::files::json(&listing));
    }
    let options = reply::files::Options {
        layout: args.format,
        has_metadata: !args.no_metadata,
        max_depth: args.max_depth,
    };
    session
        .terminal
        .print(reply::files::text(&listing, options, usize::MAX))
}
