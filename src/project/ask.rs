//! How the command line and the server put a question to a project.

use std::time::SystemTime;

use super::Project;
use crate::index::{ChangedFiles, Freshness};
use crate::model::Result;
use crate::query::status::Status;
use crate::query::survey::Survey;

impl Project {
    /// Runs a question on one version of the index, until `should_stop` says so.
    pub fn survey<T>(
        &self,
        should_stop: impl Fn() -> bool + Send + 'static,
        question: impl FnOnce(&Survey) -> Result<T>,
    ) -> Result<T> {
        let config = self.config();
        let read_source = |file_path: &str| self.source(file_path);
        self.read_until(should_stop, |reader| question(&Survey::new(reader, self.root(), &config, &read_source)?))
    }

    /// `freshness` is the outcome of the refresh that came before.
    pub fn status(&self, survey: &Survey, freshness: &Freshness) -> Result<Status> {
        let (changes, obstacle) = match freshness {
            Freshness::Fresh => (ChangedFiles::default(), None),
            Freshness::Stale { files, reason } => (files.clone(), Some(reason.clone())),
        };
        let age = |file_path: &str| {
            let modified = self.root().join(file_path).metadata().ok()?.modified().ok()?;
            Some(SystemTime::now().duration_since(modified).ok()?.as_secs())
        };
        let (database_bytes, log_bytes) = self.database().sizes();
        Ok(Status {
            root: self.root().to_owned(),
            index_dir: self.index_dir().to_owned(),
            stats: survey.reader.stats()?,
            build: survey.reader.build_info()?,
            journal_mode: survey.reader.journal_mode()?,
            database_bytes,
            log_bytes,
            waiting: changes.paths().map(|file_path| (file_path.to_owned(), age(file_path))).collect(),
            changes,
            obstacle,
            watcher: self.watch_state(),
        })
    }
}
