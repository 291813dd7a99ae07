//! What a watcher is told, and what it tells.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::index::SyncResult;
use crate::model::Error;
use crate::scan::is_on_windows_drive;

#[derive(Clone, Copy, Debug)]
pub struct WatchOptions {
    /// The quiet time before a sync.
    pub debounce: Duration,
}

impl Default for WatchOptions {
    fn default() -> WatchOptions {
        WatchOptions {
            debounce: Duration::from_secs(2),
        }
    }
}

impl WatchOptions {
    /// The server's options, from `CODEGRAPH_WATCH_DEBOUNCE_MS`.
    pub fn from_env() -> WatchOptions {
        let milliseconds = std::env::var("CODEGRAPH_WATCH_DEBOUNCE_MS")
            .ok()
            .and_then(|text| text.trim().parse().ok());
        milliseconds.map_or_else(WatchOptions::default, |milliseconds: i64| WatchOptions {
            debounce: Duration::from_millis(milliseconds.clamp(100, 60_000).unsigned_abs()),
        })
    }
}

/// What a watcher tells its listener, from another thread.
#[derive(Clone, Debug)]
pub enum WatchEvent {
    Synced(SyncResult),
    /// The changes stay pending, and are tried again.
    Failed(Error),
    /// See [`WatchState::Degraded`].
    Degraded(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchState {
    Off,
    Starting,
    Ready,
    /// Events cannot be had, for this reason. The watcher polls, and every refresh checks the whole
    /// tree.
    Degraded(String),
}

/// A file that the watcher saw change, and that is not synced yet.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PendingFile {
    pub path: String,
    pub first_seen_ms: i64,
    pub last_seen_ms: i64,
    pub indexing: bool,
}

/// Why watching is off for this project, if it is.
pub fn watch_disabled_reason(root: &Path) -> Option<&'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| value == "1");
    if is_set("CODEGRAPH_NO_WATCH") {
        Some("CODEGRAPH_NO_WATCH=1 is set")
    } else if is_on_windows_drive(root) && !is_set("CODEGRAPH_FORCE_WATCH") {
        Some(
            "the project is on a Windows drive under WSL (CODEGRAPH_FORCE_WATCH=1 watches it anyway)",
        )
    } else {
        None
    }
}
