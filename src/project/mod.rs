//! What the fronts hold: one project, its index, and the ways to find both.

mod ask;
mod checkup;
mod locate;
mod site;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

pub use checkup::{Finding, Level};
pub use locate::{
    INDEX_FOLDER_NAME, IndexFolder, Located, absolute, index_folder_name, index_folder_warning,
    repository_above, twins_of,
};
pub use site::{Site, refuse_home};

use crate::index::{
    self, ChangedFiles, Freshness, IndexResult, Indexer, PendingFile, Run, SyncResult, Wait,
    WatchEvent, WatchOptions, WatchState, Watcher,
};
use crate::languages;
use crate::model::{Error, ErrorType, Result};
use crate::reply::notice;
use crate::scan::{self, Config};
use crate::store::{DATABASE_FILE, Database, Reader, StoredFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    ReadOnly,
}

/// An indexed project. Any number of threads may share it; its writes take turns.
pub struct Project {
    indexer: Arc<Indexer>,
    watcher: Mutex<Option<Arc<Watcher>>>,
    repository: OnceLock<Option<PathBuf>>,
}

impl Project {
    /// Makes the root if it is missing, and an empty index. Fails if there is one.
    pub fn create(root: &Path, folder: &IndexFolder) -> Result<Project> {
        let project = Project::without_index(root, folder)?;
        project.clear().map(|()| project)
    }

    /// Like [`Project::create`], but there is no index until [`Project::index_all`] has finished,
    /// which is quicker.
    pub fn without_index(root: &Path, folder: &IndexFolder) -> Result<Project> {
        let project = Project::at(root, folder, Access::ReadWrite)?;
        if project.is_initialized() {
            let message = format!(
                "CodeGraph already initialized in {}",
                project.root().display()
            );
            return Err(Error::invalid_input(message)
                .with_action("Open it, or run `codegraph index` to rebuild it."));
        }
        project.make_folders().map(|()| project)
    }

    fn make_folders(&self) -> Result<()> {
        if self.index_dir().is_symlink() {
            return Err(linked_folder(self.index_dir()));
        }
        for path in [self.root(), self.index_dir()] {
            fs::create_dir_all(path).map_err(|cause| Error::io("create", path, cause))?;
        }
        Ok(())
    }

    /// Opens the index of exactly this root. It is cheap: nothing is read or rebuilt until first
    /// use.
    pub fn open(root: &Path, folder: &IndexFolder, access: Access) -> Result<Project> {
        let project = Project::at(root, folder, access)?;
        if project.is_initialized() {
            Ok(project)
        } else {
            Err(Project::not_initialized(project.root()))
        }
    }

    /// Opens what [`IndexFolder::locate`] found. A new worktree gets its index here, which is true
    /// only after a refresh.
    pub fn open_located(found: &Located, folder: &IndexFolder) -> Result<Project> {
        let project = Project::at(&found.root, folder, Access::ReadWrite)?;
        if !project.is_initialized() {
            project.make_folders()?;
            project.seed(found.seeds.iter().map(|root| folder.of(root)))?;
        }
        Ok(project)
    }

    /// Where there is no index, copies the first sound one among these index folders, or else makes
    /// an empty one. It is true only after a sync.
    pub fn seed(&self, index_dirs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let database = |folder: PathBuf| Database::at(folder.join(DATABASE_FILE));
        self.indexer.seed(index_dirs.into_iter().map(database))
    }

    /// Replaces the index with an empty one.
    pub fn recreate(root: &Path, folder: &IndexFolder) -> Result<Project> {
        let project = Project::open(root, folder, Access::ReadWrite)?;
        project.clear().map(|()| project)
    }

    /// The error for a path that has no index at or above it.
    pub fn not_initialized(path: &Path) -> Error {
        Error::new(
            ErrorType::NotIndexed,
            format!("CodeGraph not initialized in {}", path.display()),
        )
        .with_action("Run `codegraph init` there to index it.")
    }

    fn at(root: &Path, folder: &IndexFolder, access: Access) -> Result<Project> {
        let root = absolute(root)?;
        let index_dir = folder.of(&root);
        // The user may link to an index that they moved. A clone's link may lead to any other.
        if index_dir.is_symlink() && scan::is_tracked(&index_dir) {
            return Err(linked_folder(&index_dir));
        }
        let database = match access {
            Access::ReadWrite => Database::at(index_dir.join(DATABASE_FILE)),
            Access::ReadOnly => Database::read_only(index_dir.join(DATABASE_FILE)),
        };
        Ok(Project {
            indexer: Arc::new(Indexer::new(root, index_dir, database)),
            watcher: Mutex::default(),
            repository: OnceLock::new(),
        })
    }

    /// Whether the index is still there.
    pub fn is_initialized(&self) -> bool {
        self.database().exists()
    }

    pub fn root(&self) -> &Path {
        self.indexer.root()
    }

    /// What must be said with every answer, if the project is only a part of its repository.
    pub fn coverage(&self) -> Option<String> {
        let top = self
            .repository
            .get_or_init(|| repository_above(self.root()));
        Some(notice::only_a_part(self.root(), top.as_ref()?))
    }

    pub fn index_dir(&self) -> &Path {
        self.indexer.index_dir()
    }

    /// For its path and sizes.
    pub fn database(&self) -> &Database {
        self.indexer.database()
    }

    /// `codegraph.json` as it is now.
    pub fn config(&self) -> Arc<Config> {
        Arc::new(Config::load(self.root()))
    }

    /// Runs a query on one whole version of the index, as it stands. An index that is damaged or
    /// another version's is rebuilt first, unless the project is read-only.
    pub fn read<T>(&self, query: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.indexer.observe(query(&self.indexer.begin()?.reader()))
    }

    /// Like [`Project::read`], but its statements fail with `TIMEOUT` once `should_stop` says so.
    pub fn read_until<T>(
        &self,
        should_stop: impl Fn() -> bool + Send + 'static,
        query: impl FnOnce(&Reader) -> Result<T>,
    ) -> Result<T> {
        let mut session = self.indexer.begin()?;
        session.stop_when(should_stop)?;
        self.indexer.observe(query(&session.reader()))
    }

    /// Whether the next refresh has to build the whole index.
    pub fn needs_rebuild(&self) -> bool {
        self.indexer.needs_rebuild()
    }

    /// The current text of an indexed file, with LF line ends. Nothing if it is not indexed, is
    /// gone, is no longer text within the size limit, or now leads out of the project. A file of
    /// settings comes without its values.
    pub fn source(&self, file_path: &str) -> Result<Option<String>> {
        self.source_of(
            file_path,
            self.read(|reader| reader.stored_file(file_path))?,
        )
    }

    fn source_of(&self, file_path: &str, stored: Option<StoredFile>) -> Result<Option<String>> {
        let Some(language) = stored.and_then(|file| languages::by_name(&file.language)) else {
            return Ok(None);
        };
        match scan::read_inside(self.root(), file_path) {
            Ok(text) => Ok(text
                .filter(|text| !scan::is_binary(text))
                .map(|text| language.shown_text(file_path, &text).into())),
            Err(cause)
                if matches!(
                    cause.kind(),
                    ErrorKind::FileTooLarge | ErrorKind::InvalidInput
                ) =>
            {
                Ok(None)
            }
            Err(cause) => Err(Error::io("read", Path::new(file_path), cause)),
        }
    }

    /// Rebuilds the index. Fails with `INDEX_BUSY` if another writer keeps the lock, and `TIMEOUT`
    /// if cancelled.
    pub fn index_all(&self, run: Run) -> Result<IndexResult> {
        self.indexer.index_all(run)
    }

    /// Indexes these files, changed or not.
    pub fn index_files(&self, run: Run, paths: &[String]) -> Result<IndexResult> {
        self.indexer.index_files(run, paths)
    }

    /// Takes in the changes, or only those at or under `paths`.
    pub fn sync(&self, run: Run, paths: Option<&[String]>) -> Result<SyncResult> {
        self.indexer.sync(run, paths)
    }

    /// What [`Project::sync`] would take in.
    pub fn changed_files(&self) -> Result<ChangedFiles> {
        self.indexer.changed_files()
    }

    /// Takes in every change made before the call. Fails only if there is then no index to answer
    /// from.
    pub fn refresh(&self, wait: Wait) -> Result<Freshness> {
        self.watcher().map_or_else(
            || self.indexer.refresh(wait),
            |watcher| watcher.refresh(wait),
        )
    }

    /// Whether this handle is writing now.
    pub fn is_indexing(&self) -> bool {
        self.indexer.is_indexing()
    }

    /// Empties the index.
    pub fn clear(&self) -> Result<()> {
        self.indexer.reset()
    }

    /// Compacts the database.
    pub fn optimize(&self) -> Result<()> {
        self.indexer.compact()
    }

    /// Starts syncing as files change, on a thread of its own. Gives `false` when watching is off,
    /// the project is read-only, or the listener has been told why it cannot start. While a watcher
    /// runs, another call changes nothing.
    pub fn watch(
        &self,
        options: WatchOptions,
        listener: impl Fn(WatchEvent) + Send + Sync + 'static,
    ) -> bool {
        let mut watcher = self.watcher.lock();
        if watcher.is_none()
            && !self.database().is_read_only()
            && index::watch_disabled_reason(self.root()).is_none()
        {
            let listener = Arc::new(listener);
            match Watcher::start(self.indexer.clone(), options, listener.clone()) {
                Ok(started) => *watcher = Some(Arc::new(started)),
                Err(error) => listener(WatchEvent::Failed(error)),
            }
        }
        watcher.is_some()
    }

    /// Stops the watcher and drops its listener. Dropping the project does so too.
    pub fn unwatch(&self) {
        let watcher = self.watcher.lock().take();
        watcher.inspect(|watcher| watcher.stop());
    }

    pub fn watch_state(&self) -> WatchState {
        self.watcher()
            .map_or(WatchState::Off, |watcher| watcher.state())
    }

    /// Waits until the watcher is no longer starting, or the time is up.
    pub fn wait_for_watcher(&self, timeout: Duration) -> WatchState {
        self.watcher().map_or(WatchState::Off, |watcher| {
            watcher.wait_until_started(timeout)
        })
    }

    pub fn pending_files(&self) -> Vec<PendingFile> {
        self.watcher()
            .map(|watcher| watcher.pending_files())
            .unwrap_or_default()
    }

    /// Stops watching and closes the idle connections, so that the index folder can be deleted.
    pub fn close(&self) {
        self.unwatch();
        self.database().close();
    }

    /// Removes the lock file and what the original's dead servers left. Gives the files that were
    /// removed.
    pub fn unlock(&self) -> Result<Vec<PathBuf>> {
        index::remove_stale_files(self.index_dir())
    }

    fn watcher(&self) -> Option<Arc<Watcher>> {
        self.watcher.lock().clone()
    }
}

fn linked_folder(index_dir: &Path) -> Error {
    let message = format!(
        "{} is a symbolic link, and nothing is written through it",
        index_dir.display()
    );
    Error::new(ErrorType::InvalidPath, message)
        .with_action("Remove the link, or name another folder in CODEGRAPH_DIR.")
}
