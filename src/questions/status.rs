//! The state of an index. Programs parse these lines, and search them for phrases that mean
//! trouble: "pending sync", "auto-sync disabled", "watcher" with "degraded", and "no files indexed"
//! appear only when they are true.

use std::cmp::Reverse;
use std::fmt::Display;
use std::path::Path;

use serde_json::{Value, json};

use crate::extract;
use crate::index::WatchState;
use crate::model::VERSION;
use crate::query::status::Status;
use crate::reply::text::{lines_of, paragraphs};

pub const BACKEND: &str = "sqlite";
const MAX_FILES: usize = 20;

pub fn megabytes(bytes: u64) -> String {
    format!("{:.2} MB", bytes as f64 / f64::from(1 << 20))
}

/// The lists that follow the counts, each with its title: kinds and languages, the most frequent
/// first.
pub fn lists(status: &Status) -> Vec<(&'static str, Vec<String>)> {
    fn ranked<'c>(counts: impl Iterator<Item = (impl Display, &'c u32)>) -> Vec<String> {
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| Reverse(**count));
        counts
            .iter()
            .map(|(name, count)| format!("{name}: {count}"))
            .collect()
    }
    fn first(files: impl ExactSizeIterator<Item = String>) -> Vec<String> {
        let more = files.len().saturating_sub(MAX_FILES);
        files
            .take(MAX_FILES)
            .chain((more > 0).then(|| format!("and {more} more")))
            .collect()
    }
    let waiting = status.waiting.iter().map(|(path, age)| match age {
        Some(seconds) => format!("{path} (changed {seconds} s ago)"),
        None => format!("{path} (removed)"),
    });
    let mut lists = vec![
        ("Nodes by Kind", ranked(status.stats.nodes_by_kind.iter())),
        ("Languages", ranked(status.stats.files_by_language.iter())),
        (
            "Not fully indexed",
            first(status.failures.iter().map(ToString::to_string)),
        ),
        ("Pending sync", first(waiting)),
    ];
    lists.retain(|(_, items)| !items.is_empty());
    lists
}

pub fn remarks(status: &Status) -> String {
    let empty = "No files indexed. `codegraph index` says why.".to_owned();
    let watcher = match &status.watcher {
        WatchState::Degraded(reason) => Some(format!(
            "The watcher is degraded: {reason}. Each call still syncs first."
        )),
        _ => None,
    };
    let obstacle = status
        .obstacle
        .as_ref()
        .map(|reason| format!("The index is stale: {reason}"));
    lines_of(
        [
            (status.stats.file_count == 0).then_some(empty),
            obstacle,
            watcher,
        ]
        .into_iter()
        .flatten(),
    )
}

pub fn markdown(status: &Status) -> String {
    let counts = [
        ("Project", status.root.display().to_string()),
        ("Files indexed", status.stats.file_count.to_string()),
        ("Total nodes", status.stats.node_count.to_string()),
        ("Total edges", status.stats.edge_count.to_string()),
        ("Database size", megabytes(status.database_bytes)),
        ("Backend", BACKEND.to_owned()),
        ("Journal mode", status.journal_mode.clone()),
    ];
    let counts = lines_of(counts.map(|(label, value)| format!("**{label}:** {value}")));
    let lists = lists(status)
        .into_iter()
        .map(|(title, items)| format!("**{title}:**\n- {}", items.join("\n- ")));
    paragraphs([counts].into_iter().chain(lists).chain([remarks(status)]))
}

fn change_counts(status: &Status) -> Value {
    let changes = &status.changes;
    json!({ "added": changes.added.len(), "modified": changes.modified.len(), "removed": changes.removed.len() })
}

pub fn freshness(status: &Status) -> Value {
    let (last, complete) = (status.build.last_indexed_at, status.build.is_complete);
    json!({ "freshness": { "lastIndexedAt": last, "changes": change_counts(status), "complete": complete } })
}

pub fn json(status: &Status) -> Value {
    let Status { stats, build, .. } = status;
    let last_indexed = build
        .last_indexed_at
        .and_then(|at| jiff::Timestamp::from_millisecond(at).ok());
    json!({
        "initialized": true,
        "version": VERSION,
        "projectPath": status.root.to_string_lossy(),
        "indexPath": status.index_dir.to_string_lossy(),
        "lastIndexed": last_indexed.map(|at| format!("{at:.3}")),
        "fileCount": stats.file_count,
        "nodeCount": stats.node_count,
        "edgeCount": stats.edge_count,
        "dbSizeBytes": status.database_bytes,
        "walSizeBytes": status.log_bytes,
        "backend": BACKEND,
        "journalMode": status.journal_mode,
        "nodesByKind": stats.nodes_by_kind,
        "languages": Vec::from_iter(stats.files_by_language.keys()),
        "pendingChanges": change_counts(status),
        "failures": status.failures,
        "worktreeMismatch": null,
        "index": {
            "builtWithVersion": build.version,
            "builtWithExtractionVersion": build.extraction_version,
            "currentExtractionVersion": extract::VERSION,
            "reindexRecommended": build.extraction_version.is_some_and(|version| version != extract::VERSION),
            "state": if build.is_complete { Some("complete") } else { build.last_indexed_at.map(|_| "partial") },
            "pendingRefs": 0,
        },
    })
}

pub fn json_without_index(root: &Path, index_dir: &Path) -> Value {
    json!({
        "initialized": false,
        "version": VERSION,
        "projectPath": root.to_string_lossy(),
        "indexPath": index_dir.to_string_lossy(),
        "lastIndexed": null,
    })
}
