//! What an index holds, and how far it is behind the files.

use std::path::PathBuf;

use crate::index::{ChangedFiles, WatchState};
use crate::model::{Error, Problem};
use crate::store::{BuildInfo, Stats};

pub struct Status {
    pub root: PathBuf,
    pub index_dir: PathBuf,
    pub stats: Stats,
    pub build: BuildInfo,
    pub journal_mode: String,
    pub database_bytes: u64,
    pub log_bytes: u64,
    /// The changes that could not be taken in.
    pub changes: ChangedFiles,
    /// Why not.
    pub obstacle: Option<Error>,
    /// The same files, each with the seconds since it changed, where that is known.
    pub waiting: Vec<(String, Option<u64>)>,
    /// Why some files are not indexed, or only in part.
    pub failures: Vec<Problem>,
    pub watcher: WatchState,
}
