//! What is said instead of an answer, or around it.

use std::path::Path;

use super::text::{lines_of, list, paragraphs};
use crate::index::Freshness;
use crate::model::{Error, ErrorType};

/// Whether an error says only that there is nothing to answer about. It is then a normal reply.
pub fn is_miss(error: &Error) -> bool {
    matches!(
        error.kind,
        ErrorType::SymbolNotFound | ErrorType::FileNotIndexed | ErrorType::Ambiguous
    )
}

pub fn error(error: &Error) -> String {
    let near = if is_miss(error) && error.kind != ErrorType::Ambiguous {
        " Near it:"
    } else {
        ""
    };
    let opening = format!(
        "{}.{}",
        error.message,
        if error.candidates.is_empty() {
            ""
        } else {
            near
        }
    );
    let candidates = error
        .candidates
        .iter()
        .map(|candidate| format!("  {candidate}"));
    lines_of(
        [opening]
            .into_iter()
            .chain(candidates)
            .chain(error.action.clone()),
    )
}

pub fn only_a_part(root: &Path, repository: &Path) -> String {
    let part = root.strip_prefix(repository).unwrap_or(root);
    format!(
        "This index covers only {} of the repository {}, so uses in the rest are unknown.",
        part.to_string_lossy().replace('\\', "/"),
        repository.display()
    )
}

pub fn other_project(root: &Path) -> String {
    format!(
        "This answer describes {}, which holds that path.",
        root.display()
    )
}

pub fn missing_start(start: &Path, index_root: &Path) -> String {
    let (given, found) = (start.display(), index_root.display());
    format!(
        "The server was started for {given}, which does not exist. This answer describes {found}."
    )
}

/// Empty if every file was read.
pub fn unread(paths: &[String]) -> String {
    super::text::labelled("Not read, so their calls are unknown", list(paths, 3))
}

/// Why the index is behind, and the first of the files that wait.
pub fn stale(freshness: &Freshness) -> Option<String> {
    let Freshness::Stale { files, reason } = freshness else {
        return None;
    };
    let waiting = if files.is_empty() {
        String::new()
    } else {
        format!(" Not taken in yet: {}.", list(files.paths(), 5))
    };
    Some(format!("The index is stale ({}).{waiting}", reason.message))
}

/// A reply, with a warning above it for the waiting files that it mentions, and a footer for the
/// others.
pub fn with_staleness(reply: String, freshness: &Freshness) -> String {
    let Freshness::Stale { files, reason } = freshness else {
        return reply;
    };
    let (mentioned, others): (Vec<&str>, Vec<&str>) =
        files.paths().partition(|path| reply.contains(path));
    let stale = format!("The index is stale ({}).", reason.message);
    let (warning, footer) = match (list(mentioned, 10), list(others, 5)) {
        (mentioned, others) if mentioned.is_empty() && others.is_empty() => (mentioned, stale),
        (mentioned, others) if mentioned.is_empty() => {
            (mentioned, format!("{stale} Changed since: {others}"))
        }
        (mentioned, others) => (
            format!("⚠️ {stale} Read these from disk, as they have changed since: {mentioned}"),
            super::text::labelled("Also changed since", others),
        ),
    };
    paragraphs([warning, reply, footer])
}
