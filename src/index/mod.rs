//! Keeps the index equal to the files: building, syncing and watching.

mod report;
mod run;
mod watch;

pub use report::{ChangedFiles, ExtensionCount, Freshness, IndexResult, SyncResult};
pub use run::{IndexProgress, Phase, Run, Wait};
pub use watch::{PendingFile, WatchEvent, WatchOptions, WatchState, watch_disabled_reason};
