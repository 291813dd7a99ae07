//! How the command line and the server put a question to a project.

use std::time::SystemTime;

use super::Project;
use crate::index::{ChangedFiles, Freshness};
use crate::model::{ErrorType, ProblemCode, Result};
use crate::query::status::Status;
use crate::query::survey::Survey;
use crate::scan::Stamp;
use crate::store;

impl Project {
    /// Runs a question on one version of the index, until `should_stop` says so. One that meets
    /// damage is put again, to a rebuilt index, and so is one that drew on a file that changed
    /// without an event.
    pub fn survey<T>(
        &self,
        should_stop: impl Fn() -> bool + Clone + Send + 'static,
        question: impl Fn(&Survey) -> Result<T>,
    ) -> Result<T> {
        let config = self.config();
        let watcher = self.watcher().filter(|watcher| watcher.went_by_events());
        let ask = || {
            self.read_until(should_stop.clone(), |reader| {
                // A question that reads every file spends little of its time in the database, where it is
                // stopped otherwise.
                let read_source = |file_path: &str| {
                    if should_stop() {
                        Err(store::stopped())
                    } else {
                        self.source_of(file_path, reader.stored_file(file_path)?)
                    }
                };
                let lull = watcher.as_ref().map(|watcher| watcher.lull());
                let survey = Survey::new(reader, self.root(), &config, lull, &read_source)?;
                let answer = question(&survey)?;
                let doubted = match watcher {
                    Some(_) => self.restamped(&survey)?,
                    None => Vec::new(),
                };
                Ok((answer, doubted, reader.build_info()?.last_indexed_at))
            })
        };
        let (answer, doubted, indexed_at) = match ask() {
            Err(error) if error.kind == ErrorType::IndexDamaged => ask(),
            outcome => outcome,
        }?;
        if let Some(watcher) = &watcher
            && !doubted.is_empty()
        {
            watcher.take_in(doubted)?;
            if self.read(|reader| reader.build_info())?.last_indexed_at != indexed_at {
                return Ok(ask()?.0);
            }
        }
        Ok(answer)
    }

    /// The files that a question drew on, and whose stamps no longer vouch for the index.
    fn restamped(&self, survey: &Survey) -> Result<Vec<String>> {
        let now = SystemTime::now();
        let mut doubted = Vec::new();
        for file_path in survey.files_seen() {
            if let Some(stored) = survey.reader.stored_stamp(&file_path)?
                && !Stamp::through_links(&self.root().join(&file_path), now).confirms(stored)
            {
                doubted.push(file_path);
            }
        }
        Ok(doubted)
    }

    /// `freshness` is the outcome of the refresh that came before.
    pub fn status(&self, survey: &Survey, freshness: &Freshness) -> Result<Status> {
        let (changes, obstacle) = match freshness {
            Freshness::Fresh => (ChangedFiles::default(), None),
            Freshness::Stale { files, reason } => (files.clone(), Some(reason.clone())),
        };
        let age = |file_path: &str| {
            let modified = self
                .root()
                .join(file_path)
                .metadata()
                .ok()?
                .modified()
                .ok()?;
            Some(SystemTime::now().duration_since(modified).ok()?.as_secs())
        };
        let (database_bytes, log_bytes) = self.database().sizes();
        let mut failures = survey.reader.problems()?;
        failures.retain(|problem| {
            !matches!(
                problem.code,
                ProblemCode::ParseError | ProblemCode::Encoding
            )
        });
        Ok(Status {
            root: self.root().to_owned(),
            index_dir: self.index_dir().to_owned(),
            stats: survey.reader.stats()?,
            build: survey.reader.build_info()?,
            journal_mode: survey.reader.journal_mode()?,
            database_bytes,
            log_bytes,
            waiting: changes
                .paths()
                .map(|file_path| (file_path.to_owned(), age(file_path)))
                .collect(),
            changes,
            obstacle,
            failures,
            watcher: self.watch_state(),
        })
    }
}
