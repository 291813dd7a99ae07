//! Keeps the index equal to the files: building, syncing and watching.

pub mod comparison;
mod folder;
mod indexer;
mod linking;
mod lock;
mod lookups;
mod memory;
mod models;
mod plan;
mod prepare;
mod report;
mod run;
mod search_text;
mod units;
mod update;
mod watch;
mod workers;

pub use folder::remove_index;
pub use indexer::Indexer;
pub use lock::remove_stale_files;
pub use models::check_models;
pub use report::{ChangedFiles, ExtensionCount, Freshness, IndexResult, SyncResult};
pub use run::{IndexProgress, Phase, Run, Wait};
pub use watch::{
    Lull, PendingFile, WatchEvent, WatchOptions, WatchState, Watcher, watch_disabled_reason,
};
pub use workers::{in_order, in_parallel, with_deep_stack};

/// Milliseconds since the epoch.
fn now_ms() -> i64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |age| age.as_millis() as i64)
}
