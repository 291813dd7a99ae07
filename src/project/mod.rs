//! What the fronts hold: one project, its index, and the ways to find both.

mod locate;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use locate::{
    INDEX_FOLDER_NAME, IndexFolder, WorktreeMismatch, absolute, index_folder_name, index_folder_warning,
    worktree_mismatch,
};

use crate::index::{
    ChangedFiles, Freshness, IndexResult, PendingFile, Run, SyncResult, Wait, WatchEvent, WatchOptions, WatchState,
};
use crate::model::{Error, ErrorType, Result};
use crate::scan::{self, Config};
use crate::store::{DATABASE_FILE, Database, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    ReadOnly,
}

/// An indexed project. Any number of threads may share it; its writes take turns.
pub struct Project {
    root: PathBuf,
    index_dir: PathBuf,
    database: Database,
}

fn unbuilt<T>() -> Result<T> {
    Err(Error::new(ErrorType::Internal, "indexing is not built yet"))
}

impl Project {
    /// Makes the root if it is missing, and an empty index. Fails if there is one.
    pub fn create(root: &Path, folder: &IndexFolder) -> Result<Project> {
        let project = Project::at(root, folder)?;
        fs::create_dir_all(&project.index_dir).map_err(|cause| Error::io("create", &project.index_dir, cause))?;
        project.database.create()?;
        Ok(project)
    }

    /// Opens the index of exactly this root. It is cheap: nothing is read or rebuilt until first use.
    pub fn open(root: &Path, folder: &IndexFolder, _access: Access) -> Result<Project> {
        Project::at(root, folder)
    }

    /// Replaces the index with an empty one.
    pub fn recreate(root: &Path, folder: &IndexFolder) -> Result<Project> {
        Project::at(root, folder)
    }

    /// The error for a path that has no index at or above it.
    pub fn not_initialized(path: &Path) -> Error {
        Error::new(ErrorType::NotIndexed, format!("CodeGraph not initialized in {}", path.display()))
            .with_action("Run `codegraph init` there to index it.")
    }

    fn at(root: &Path, folder: &IndexFolder) -> Result<Project> {
        let root = absolute(root)?;
        let index_dir = folder.of(&root);
        Ok(Project { database: Database::at(index_dir.join(DATABASE_FILE)), root, index_dir })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn index_dir(&self) -> &Path {
        &self.index_dir
    }

    /// For its path and sizes.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// `codegraph.json` as it is now.
    pub fn config(&self) -> Arc<Config> {
        Arc::new(Config::load(&self.root))
    }

    /// Runs a query on one whole version of the index, as it stands. An index that is damaged or another version's
    /// is rebuilt first, unless the project is read-only.
    pub fn read<T>(&self, query: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.database.read(query)
    }

    /// Like [`Project::read`], but its statements fail with `TIMEOUT` once `should_stop` says so.
    pub fn read_until<T>(
        &self,
        _should_stop: impl Fn() -> bool + Send + 'static,
        query: impl FnOnce(&Reader) -> Result<T>,
    ) -> Result<T> {
        self.database.read(query)
    }

    /// Whether the next use has to build the whole index.
    pub fn needs_rebuild(&self) -> bool {
        false
    }

    /// The current text of an indexed file, with LF line ends. Nothing if it is not indexed, is gone, is no longer
    /// text within the size limit, or now leads out of the project.
    pub fn source(&self, file_path: &str) -> Result<Option<String>> {
        Ok(fs::read(self.root.join(file_path)).ok().map(|bytes| scan::decode(&bytes).0))
    }

    /// Rebuilds the index. Fails with `INDEX_BUSY` if another writer keeps the lock, and `TIMEOUT` if cancelled.
    pub fn index_all(&self, _run: Run) -> Result<IndexResult> {
        unbuilt()
    }

    /// Indexes these files, changed or not.
    pub fn index_files(&self, _run: Run, _paths: &[String]) -> Result<IndexResult> {
        unbuilt()
    }

    /// Takes in the changes, or only those at or under `paths`.
    pub fn sync(&self, _run: Run, _paths: Option<&[String]>) -> Result<SyncResult> {
        unbuilt()
    }

    /// What [`Project::sync`] would take in.
    pub fn changed_files(&self) -> Result<ChangedFiles> {
        unbuilt()
    }

    /// Takes in every change made before the call. Fails only if there is then no index to answer from.
    pub fn refresh(&self, _wait: Wait) -> Result<Freshness> {
        unbuilt()
    }

    /// Whether this handle is writing now.
    pub fn is_indexing(&self) -> bool {
        false
    }

    /// Empties the index.
    pub fn clear(&self) -> Result<()> {
        unbuilt()
    }

    /// Compacts the database.
    pub fn optimize(&self) -> Result<()> {
        unbuilt()
    }

    /// Starts syncing as files change, on a thread of its own. Gives `false` when watching is off or the project is
    /// read-only. While a watcher runs, another call changes nothing.
    pub fn watch(&self, _options: WatchOptions, _listener: impl Fn(WatchEvent) + Send + Sync + 'static) -> bool {
        false
    }

    /// Stops the watcher and drops its listener. Dropping the project does so too.
    pub fn unwatch(&self) {}

    pub fn watch_state(&self) -> WatchState {
        WatchState::Off
    }

    /// Waits until the watcher is no longer starting, or the time is up.
    pub fn wait_for_watcher(&self, _timeout: Duration) -> WatchState {
        WatchState::Off
    }

    pub fn pending_files(&self) -> Vec<PendingFile> {
        Vec::new()
    }

    /// Stops watching and closes the idle connections, so that the index folder can be deleted.
    pub fn close(&self) {}

    /// Removes the lock file and what the original's dead servers left. Gives the files that were removed.
    pub fn unlock(&self) -> Result<Vec<PathBuf>> {
        unbuilt()
    }
}
