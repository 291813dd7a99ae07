//! What every command works with.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::terminal::Terminal;
use crate::agents::Program;
use crate::model::{Error, ErrorType, Result};
use crate::project::{self, Access, IndexFolder, Project};
use crate::reply::notice;

pub struct Session {
    pub terminal: Terminal,
    pub folder: IndexFolder,
    pub program: Program,
    pub has_failed: AtomicBool,
}

impl Session {
    /// A check that did not pass. Unlike an error it leaves the answer standing, and the exit
    /// status is 1.
    pub fn fail(&self, verdict: String) {
        self.terminal.error(verdict);
        self.has_failed.store(true, Ordering::Relaxed);
    }

    /// The nearest indexed project at or above a folder, if any.
    pub fn find(&self, start: &Path) -> Result<Option<Project>> {
        self.folder
            .find_nearest_root(start)
            .map(|root| Project::open(&root, &self.folder, Access::ReadWrite))
            .transpose()
    }

    /// Like `find`, but there must be one. It warns if that is another git worktree's.
    pub fn open(&self, start: &Path) -> Result<Project> {
        let project = self
            .find(start)?
            .ok_or_else(|| Project::not_initialized(start))?;
        if let Some(mismatch) = project::worktree_mismatch(start, project.root()) {
            self.terminal.warn(notice::other_worktree(
                &mismatch.worktree_root,
                &mismatch.index_root,
            ));
        }
        Ok(project)
    }
}

/// The given folder, or the working one, made absolute. A mistyped one is neither made nor taken
/// for the one above it.
pub fn start(given: Option<&Path>) -> Result<PathBuf> {
    let start = project::absolute(given.unwrap_or(Path::new(".")))?;
    if start.exists() {
        return Ok(start);
    }
    Err(Error::new(
        ErrorType::InvalidPath,
        format!("{} does not exist", start.display()),
    )
    .with_action("Check the path."))
}
