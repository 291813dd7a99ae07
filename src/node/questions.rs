//! The library's forms of `map`, `impact`, `graph`, `lessons` and their like. Each gives the JSON
//! that its command prints.

use serde::Deserialize;

use super::bridge::{Count, to_json};
use crate::agents::lessons::{add, remove};
use crate::index::Run;
use crate::model::{Error, NodeKind, Result};
use crate::project::{Project, benchmark};
use crate::query::diff::{self, Base};
use crate::query::lookup::Wanted;
use crate::query::survey::Survey;
use crate::query::{affected, impact, lessons, map, matches, picture, trace};
use crate::reply::{self, picture::Format};

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
pub struct Options {
    limit: Option<Count>,
    depth: Option<Count>,
    dir: Option<String>,
    file: Option<String>,
    filter: Option<String>,
    kind: Option<NodeKind>,
    format: Option<Format>,
    rev: Option<String>,
    patch: Option<String>,
    query: Option<String>,
    category: Option<String>,
    about: Option<About>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum About {
    One(String),
    Several(Vec<String>),
}

fn ask(project: &Project, question: impl Fn(&Survey) -> Result<String>) -> Result<String> {
    project.survey(|| false, question)
}

fn check_writable(project: &Project) -> Result<()> {
    if !project.database().is_read_only() {
        return Ok(());
    }
    Err(Error::invalid_input("this CodeGraph is read-only")
        .with_action("Open it without `readOnly` to change lessons."))
}

pub fn trace(project: &Project, from: &str, to: &str) -> Result<String> {
    ask(project, |survey| {
        to_json(reply::trace::json(
            from,
            to,
            Some(&trace::find(survey, from, to)?),
        ))
    })
}

pub fn remove_lesson(project: &Project, id: &str) -> Result<String> {
    check_writable(project)?;
    to_json(remove(project.root(), id)?)
}

impl Options {
    fn about(&self) -> &[String] {
        match &self.about {
            None => &[],
            Some(About::One(one)) => std::slice::from_ref(one),
            Some(About::Several(several)) => several,
        }
    }

    pub fn map(self, project: &Project) -> Result<String> {
        let form = map::Form::Ranked(Count::or(self.limit, map::DEFAULT_LIMIT));
        ask(project, |survey| {
            to_json(map::find(survey, self.dir.as_deref(), form)?)
        })
    }

    pub fn concept(self, project: &Project, query: &str) -> Result<String> {
        let limit = Count::or(self.limit, matches::DEFAULT_LIMIT);
        ask(project, |survey| {
            to_json(matches::by_concept(survey, query, self.kind, limit)?.results)
        })
    }

    pub fn impact(self, project: &Project, symbol: &str) -> Result<String> {
        let (file, depth) = (
            self.file.as_deref(),
            Count::or(self.depth, impact::DEFAULT_DEPTH),
        );
        ask(project, |survey| {
            let found = impact::find(
                survey,
                Wanted {
                    file,
                    ..Wanted::named(symbol)
                },
                depth,
            )?;
            to_json(reply::impact::json(symbol, file, found.depth, Some(&found)))
        })
    }

    pub fn diff(self, project: &Project) -> Result<String> {
        let base = match (&self.rev, &self.patch) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid_input("give `rev` or `patch`, not both"));
            }
            (rev, None) => Base::Revision(rev.as_deref().unwrap_or(diff::USUAL_REVISION)),
            (None, Some(patch)) => Base::Patch(patch),
        };
        let options = diff::Options {
            limit: Count::or(self.limit, usize::MAX),
            is_exhaustive: true,
        };
        ask(project, |survey| {
            to_json(reply::diff::json(&diff::find(survey, base, options)?))
        })
    }

    pub fn affected(self, project: &Project, files: &[String]) -> Result<String> {
        let depth = Count::or(self.depth, affected::DEFAULT_DEPTH);
        ask(project, |survey| {
            to_json(affected::find(
                survey,
                files,
                depth,
                self.filter.as_deref(),
            )?)
        })
    }

    /// The data, or with a format its text.
    pub fn picture(self, project: &Project, subject: Option<&str>) -> Result<String> {
        let options = picture::Options {
            depth: self.depth.map(|depth| depth.0),
            limit: self.limit.map(|limit| limit.0),
        };
        ask(project, |survey| {
            let found = picture::find(survey, subject, options)?;
            self.format.map_or_else(
                || to_json(&found),
                |format| to_json(reply::picture::text(&found, format)),
            )
        })
    }

    pub fn benchmark(self, project: &Project) -> Result<String> {
        to_json(benchmark::run(
            project.root(),
            Count::or(self.limit, benchmark::DEFAULT_SAMPLES),
            Run::default(),
        )?)
    }

    pub fn add_lesson(self, project: &Project, text: &str) -> Result<String> {
        check_writable(project)?;
        ask(project, |survey| {
            to_json(add(
                survey.root,
                Some(survey),
                text,
                self.category.as_deref(),
                self.about(),
            )?)
        })
    }

    pub fn lessons(self, project: &Project) -> Result<String> {
        if self.about().len() > 1 {
            return Err(Error::invalid_input(
                "bad argument `about`: expected one string",
            ));
        }
        let filter = lessons::Filter {
            words: self.query.as_deref(),
            category: self.category.as_deref(),
            about: self.about().first().map(String::as_str),
            limit: self.limit.map(|limit| limit.0),
        };
        ask(project, |survey| {
            to_json(lessons::list(survey.root, Some(survey), filter)?)
        })
    }
}
