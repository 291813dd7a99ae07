//! What every command works with.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::terminal::Terminal;
use crate::agents::{Launcher, Machine, Program};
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

    /// The project that answers for a folder, if any. A new worktree gets its index here.
    pub fn find(&self, start: &Path) -> Result<Option<Project>> {
        let found = self.folder.locate(start);
        found
            .map(|found| Project::open_located(&found, &self.folder))
            .transpose()
    }

    /// Like `find`, but it makes no index.
    pub fn find_indexed(&self, start: &Path) -> Result<Option<Project>> {
        self.folder
            .find_nearest_root(start)
            .map(|root| Project::open(&root, &self.folder, Access::ReadWrite))
            .transpose()
    }

    /// Like `find`, but there must be one.
    pub fn open(&self, start: &Path) -> Result<Project> {
        self.find(start)?
            .ok_or_else(|| Project::not_initialized(start))
    }

    /// An error as text. After `npx`, the command that its advice names does not exist, so it also
    /// says what to type.
    pub fn explain(&self, error: &Error) -> String {
        let text = notice::error(error);
        if text.contains("`codegraph ")
            && let Ok(machine) = start(None).and_then(|folder| Machine::current(&folder))
            && let Some(launcher) = Launcher::stand_in(&machine, &self.program)
        {
            let command = launcher.typed_line(&machine);
            return format!(
                "{text}\n`codegraph` is not on your PATH. In its place, type: {command}"
            );
        }
        text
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
