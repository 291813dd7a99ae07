//! What is wrong with a project's index, files and watcher, and how to cure each.

use std::time::Duration;

use serde::Serialize;

use super::Project;
use crate::index::{Freshness, Wait, WatchOptions, WatchState, watch_disabled_reason};
use crate::model::{Error, ErrorType, Problem, ProblemCode, Result, Severity};
use crate::reply::text::{count, list};
use crate::scan::{self, CONFIG_FILE};

/// The watcher sets a watch on every folder before it is ready.
const WATCHER_PATIENCE: Duration = Duration::from_secs(30);
const MAX_PROBLEMS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct Finding {
    /// What was looked at: `index`, `files`, `watcher` or `agents`.
    pub check: &'static str,
    pub level: Level,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cure: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    /// Answers may lack something, or come more slowly.
    Warning,
    /// Something does not work.
    Error,
}

impl Finding {
    pub fn ok(check: &'static str, message: impl Into<String>) -> Finding {
        Finding {
            check,
            level: Level::Ok,
            message: message.into(),
            cure: None,
            problems: Vec::new(),
        }
    }

    pub fn fault(
        check: &'static str,
        level: Level,
        message: impl Into<String>,
        cure: impl Into<String>,
    ) -> Finding {
        Finding {
            level,
            cure: Some(cure.into()),
            ..Finding::ok(check, message)
        }
    }

    /// What may pass by itself is only a warning.
    pub fn of_error(check: &'static str, error: Error) -> Finding {
        let level = if error.retryable {
            Level::Warning
        } else {
            Level::Error
        };
        Finding {
            level,
            cure: error.action,
            ..Finding::ok(check, error.message)
        }
    }

    /// A line for each of its first problems.
    pub fn details(&self, shows_all: bool) -> Vec<String> {
        let shown = if shows_all {
            self.problems.len()
        } else {
            self.problems.len().min(MAX_PROBLEMS_SHOWN)
        };
        let more = self.problems.len() - shown;
        let rest = (more > 0).then(|| format!("and {more} more, which --verbose lists"));
        self.problems[..shown]
            .iter()
            .map(Problem::to_string)
            .chain(rest)
            .collect()
    }
}

impl Project {
    /// Takes in the files that changed, as a question would, but leaves a damaged index as it is.
    pub fn check_up(&self) -> Vec<Finding> {
        let mut findings = match self.check_index() {
            Ok(finding) => vec![finding],
            // A watcher would rebuild it.
            Err(error) => return vec![Finding::of_error("index", error)],
        };
        findings.extend(
            self.check_files()
                .unwrap_or_else(|error| vec![Finding::of_error("files", error)]),
        );
        findings.push(self.check_watcher());
        findings
    }

    fn check_index(&self) -> Result<Finding> {
        self.indexer.verify()?;
        let obstacle = match self.refresh(Wait::Patiently)? {
            Freshness::Stale { files, reason } => {
                let message = format!(
                    "{}, so it lacks the changes to {}",
                    reason.message,
                    list(files.paths(), 5)
                );
                Some(Error { message, ..reason })
            }
            // Another writer shows that it can be written.
            Freshness::Fresh => self
                .indexer
                .try_writing()
                .err()
                .filter(|error| error.kind != ErrorType::IndexBusy),
        };
        if let Some(error) = obstacle {
            return Ok(Finding::of_error("index", error));
        }
        Ok(match self.read(|reader| reader.stats())?.file_count {
            0 => Finding::fault(
                "index",
                Level::Error,
                "it holds no files",
                "Run `codegraph index`, which says why.",
            ),
            files => Finding::ok(
                "index",
                format!("sound and current, with {}", count(files as usize, "file")),
            ),
        })
    }

    fn check_files(&self) -> Result<Vec<Finding>> {
        let mut problems = self.read(|reader| reader.problems())?;
        problems.extend(scan::problems(
            self.root(),
            self.index_dir(),
            crate::index::check_models,
        )?);
        problems.sort_by(|a, b| (a.code as u8, &a.file_path).cmp(&(b.code as u8, &b.file_path)));
        let findings = problems.chunk_by(|a, b| a.code == b.code).map(|group| {
            let (what, cure) = explain(group[0].code);
            let files = group.chunk_by(|a, b| a.file_path == b.file_path).count();
            let is_error = group
                .iter()
                .any(|problem| problem.severity == Severity::Error);
            let level = if is_error {
                Level::Error
            } else {
                Level::Warning
            };
            let message = format!("{} {what}", count(files, "file"));
            Finding {
                problems: group.to_vec(),
                ..Finding::fault("files", level, message, cure)
            }
        });
        Ok(if problems.is_empty() {
            vec![Finding::ok("files", "all were read and parsed")]
        } else {
            findings.collect()
        })
    }

    fn check_watcher(&self) -> Finding {
        let slower = |reason: &str, cure: &str| {
            let message =
                format!("{reason}. Answers stay fresh, but each one checks the whole tree");
            Finding::fault("watcher", Level::Warning, message, cure)
        };
        if let Some(reason) = watch_disabled_reason(self.root()) {
            return slower(
                &format!("off, as {reason}"),
                "Change that variable to have files watched.",
            );
        }
        // Its first sync would come long after it is stopped.
        self.watch(
            WatchOptions {
                debounce: 2 * WATCHER_PATIENCE,
            },
            |_| {},
        );
        let state = self.wait_for_watcher(WATCHER_PATIENCE);
        self.unwatch();
        let cure = "Raise the system's limits on watches, or leave out large folders with `exclude` in codegraph.json.";
        match state {
            WatchState::Ready => Finding::ok("watcher", "every folder can be watched"),
            WatchState::Degraded(reason) => slower(&reason, cure),
            WatchState::Off | WatchState::Starting => slower("it did not start", cure),
        }
    }
}

/// What a count of files with this problem is followed by, and the cure.
fn explain(code: ProblemCode) -> (&'static str, String) {
    let exclude = format!("list it under `exclude` in {CONFIG_FILE}");
    match code {
        ProblemCode::ParseError => (
            "only partly parsed",
            "Mend the syntax at that line. If it is valid, the grammar is at fault: read that part from disk.".into(),
        ),
        ProblemCode::ReadError => ("unreadable", format!("Give yourself permission to read it, or {exclude}.")),
        ProblemCode::SizeExceeded => ("too large to index", format!("Split it, or {exclude}.")),
        ProblemCode::BinaryContent => ("not text", format!("Save it as UTF-8, or {exclude}.")),
        ProblemCode::Encoding => ("with undecodable bytes", "Save it as UTF-8. Until then, names are cut at those bytes.".into()),
        ProblemCode::LimitExceeded => ("past a limit", format!("Simplify it, or {exclude}.")),
        ProblemCode::BadConfig => ("with settings that are ignored", "Mend what is named.".into()),
        ProblemCode::Internal => ("that CodeGraph failed on", format!("Report it as a bug, and meanwhile {exclude}.")),
        ProblemCode::UnsupportedLanguage | ProblemCode::NoFiles => {
            ("left out", format!("See `extensions` and `include` in {CONFIG_FILE}."))
        }
    }
}
