//! How a caller follows and stops a run.

use std::sync::atomic::AtomicBool;

use serde::Serialize;

#[derive(Clone, Copy, Default)]
pub struct Run<'r> {
    /// Called on the caller's own thread, at most every few milliseconds within a phase.
    pub progress: Option<&'r (dyn Fn(&IndexProgress) + Sync)>,
    /// Once set, the run ends soon and leaves the index as it was.
    pub cancel: Option<&'r AtomicBool>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexProgress {
    pub phase: Phase,
    pub current: usize,
    /// 0 while scanning.
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Scanning,
    Parsing,
    Resolving,
    /// Building the database's indexes, and committing.
    Linking,
}

/// How much a refresh may delay its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A few seconds for another writer, and as long as a rebuild takes.
    Patiently,
    /// Neither waits for a lock nor rebuilds.
    Never,
}
