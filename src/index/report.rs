//! What a run tells its caller. These serialise to the library's shapes.

use serde::Serialize;

use super::plan::Plan;
use super::update::Tally;
use crate::model::{Error, Problem, ProblemCode, Severity};
use crate::scan::{CONFIG_FILE, Survey};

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
    /// A run that was stopped or could not start, for callers that want a result in place of the
    /// error.
    pub fn failed(error: &Error) -> IndexResult {
        let problem = Problem::new(
            Severity::Error,
            ProblemCode::Internal,
            "",
            error.to_string(),
        );
        IndexResult {
            errors: vec![Problem {
                file_path: None,
                ..problem
            }],
            ..IndexResult::default()
        }
    }

    pub(super) fn new(scan_problems: Vec<Problem>, tally: Tally, duration_ms: u64) -> IndexResult {
        IndexResult {
            success: tally.indexed > 0 || tally.failed.is_empty(),
            files_indexed: tally.indexed,
            files_skipped: tally.skipped,
            files_errored: tally.failed.len(),
            files_discovered: tally.indexed + tally.skipped + tally.failed.len(),
            nodes_created: tally.nodes,
            edges_created: tally.edges,
            errors: by_path(scan_problems, tally.problems),
            duration_ms,
            ..IndexResult::default()
        }
    }

    pub(super) fn of_build(survey: Survey, tally: Tally, duration_ms: u64) -> IndexResult {
        let mut result = IndexResult::new(survey.problems, tally, duration_ms);
        result.files_discovered = survey.files_checked;
        result.files_skipped_unsupported = survey.left_out.extensions.values().sum();
        result.top_unsupported_extensions = commonest(survey.left_out.extensions)
            .map(|(ext, count)| ExtensionCount { ext, count })
            .collect();
        if result.files_discovered == 0 {
            let rules = commonest(survey.left_out.rules)
                .map(|(rule, _)| rule)
                .collect();
            let problem = Problem::new(
                Severity::Warning,
                ProblemCode::NoFiles,
                "",
                result.why_no_files(rules),
            );
            result.errors.push(Problem {
                file_path: None,
                ..problem
            });
        }
        result
    }

    fn why_no_files(&self, rules: Vec<String>) -> String {
        let mut reasons = Vec::new();
        if !rules.is_empty() {
            reasons.push(format!(
                "files or folders are left out by {}",
                rules.join("; ")
            ));
        }
        if !self.top_unsupported_extensions.is_empty() {
            let extensions: Vec<_> = self
                .top_unsupported_extensions
                .iter()
                .map(|it| it.ext.as_str())
                .collect();
            let extensions = extensions.join(", ");
            reasons.push(format!(
                "no language has the extensions {extensions} (`extensions` in {CONFIG_FILE} can give one)"
            ));
        }
        if reasons.is_empty() {
            reasons.push("the folder holds none".to_owned());
        }
        format!("no source files were found: {}", reasons.join(", and "))
    }
}

fn commonest(
    counts: impl IntoIterator<Item = (String, usize)>,
) -> impl Iterator<Item = (String, usize)> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(5)
}

fn by_path(mut problems: Vec<Problem>, more: Vec<Problem>) -> Vec<Problem> {
    problems.extend(more);
    problems.sort_by(|a, b| a.file_path.cmp(&b.file_path));
    problems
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
    pub(super) fn new(plan: &Plan, tally: Tally, duration_ms: u64) -> SyncResult {
        let files_added = plan.jobs.iter().filter(|job| job.id.is_none()).count();
        SyncResult {
            files_checked: plan.survey.files_checked,
            files_added,
            files_modified: plan.jobs.len() - files_added,
            files_removed: plan.removed.len(),
            nodes_updated: tally.nodes,
            duration_ms,
            changed_file_paths: plan.jobs.iter().map(|job| job.path.clone()).collect(),
            failed_file_paths: tally.failed,
            errors: by_path(plan.survey.problems.clone(), tally.problems),
            ..SyncResult::default()
        }
    }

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
        self.added
            .iter()
            .chain(&self.modified)
            .chain(&self.removed)
            .map(String::as_str)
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
