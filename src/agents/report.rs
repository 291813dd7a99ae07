//! What happened to each file.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Created,
    Updated,
    Removed,
    Unchanged,
    /// Left alone for this reason, which needs no action.
    Kept(String),
    /// Left alone for this reason, so the work is incomplete.
    Failed(String),
}

#[derive(Debug, Default)]
pub struct Report {
    pub files: Vec<(PathBuf, Outcome)>,
}

impl Report {
    /// Says whether the step succeeded.
    pub(super) fn add(&mut self, path: &Path, result: Result<Outcome, String>) -> bool {
        let is_done = result.is_ok();
        self.files
            .push((path.to_owned(), result.unwrap_or_else(Outcome::Failed)));
        is_done
    }

    pub fn failures(&self) -> usize {
        self.files
            .iter()
            .filter(|(_, outcome)| matches!(outcome, Outcome::Failed(_)))
            .count()
    }

    /// Leaves out the files that needed nothing.
    pub fn without_unchanged(mut self) -> Report {
        self.files
            .retain(|(_, outcome)| *outcome != Outcome::Unchanged);
        self
    }
}
