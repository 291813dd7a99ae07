//! What a run tells its caller. These serialise to the library's shapes.

use serde::Serialize;

use crate::model::{Error, Problem};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexResult {
    pub success: bool,
    pub files_indexed: usize,
    /// Recorded without symbols, being binary or too large.
    pub files_skipped: usize,
    pub files_errored: usize,
    pub nodes_created: usize,
    pub edges_created: usize,
    /// Errors and warnings, by path.
    pub errors: Vec<Problem>,
    pub duration_ms: u64,
    pub files_discovered: usize,
    pub files_skipped_unsupported: usize,
    pub top_unsupported_extensions: Vec<ExtensionCount>,
}

impl IndexResult {
    /// A run that was stopped or could not start, for callers that want a result in place of the error.
    pub fn failed(error: &Error) -> IndexResult {
        use crate::model::{ProblemCode, Severity};
        let problem = Problem::new(Severity::Error, ProblemCode::Internal, "", error.to_string());
        IndexResult { errors: vec![Problem { file_path: None, ..problem }], ..IndexResult::default() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ExtensionCount {
    /// With its dot.
    pub ext: String,
    pub count: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncResult {
    pub files_checked: usize,
    pub files_added: usize,
    pub files_modified: usize,
    pub files_removed: usize,
    pub nodes_updated: usize,
    pub duration_ms: u64,
    /// The files added and modified.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed_file_paths: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_file_paths: Vec<String>,
    /// Always 0, like the next two: no reference waits for a later run.
    pub pending_refs_processed: usize,
    pub pending_refs_resolved: usize,
    pub pending_refs_unresolved: usize,
    /// Errors and warnings about the changed files and the configuration.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Problem>,
}

impl SyncResult {
    pub fn files_changed(&self) -> usize {
        self.files_added + self.files_modified + self.files_removed
    }
}

/// How the files differ from the index. Each list is sorted.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ChangedFiles {
    pub added: Vec<String>,
    pub modified: Vec<String>,
    pub removed: Vec<String>,
}

impl ChangedFiles {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.added.iter().chain(&self.modified).chain(&self.removed).map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }
}

/// Whether the index holds the files as they are now.
#[derive(Clone, Debug)]
pub enum Freshness {
    Fresh,
    /// The index can be read, but these changes could not be written to it.
    Stale {
        files: ChangedFiles,
        reason: Error,
    },
}
