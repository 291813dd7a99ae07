//! How the command line and the server put a question to a project.

use std::time::SystemTime;

use super::Project;
use crate::index::{ChangedFiles, Freshness};
use crate::model::{ErrorType, ProblemCode, Result};
use crate::query::status::Status;
use crate::query::survey::Survey;
use crate::store;

impl Project {
    /// Runs a question on one version of the index, until `should_stop` says so. One that meets
    /// damage is put again, to a rebuilt index.
    pub fn survey<T>(
        &self,
        should_stop: impl Fn() -> bool + Clone + Send + 'static,
        question: impl Fn(&Survey) -> Result<T>,
    ) -> Result<T> {
        let config = self.config();
        // A question that reads every file spends little of its time in the database, where it is
        // stopped otherwise.
        let read_source = |file_path: &str| {
            if should_stop() {
                Err(store::stopped())
            } else {
                self.source(file_path)
            }
        };
        let ask = || {
            self.read_until(should_stop.clone(), |reader| {
                question(&Survey::new(reader, self.root(), &config, &read_source)?)
            })
        };
        match ask() {
            Err(error) if error.kind == ErrorType::IndexDamaged => ask(),
            answer => answer,
        }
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
