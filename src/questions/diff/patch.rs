//! The files that a patch changed. Undoing it on the working tree gives their former text.

use std::path::Path;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::find::ChangedFile;
use super::git;
use crate::model::{Error, Result, path};
use crate::query::lookup::abbreviate;
use crate::scan;

pub fn changed_files(
    root: &Path,
    text: &str,
    wants_text: impl Fn(&str) -> bool,
) -> Result<Vec<ChangedFile>> {
    let (text, _) = scan::decode(text.as_bytes());
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let is_from_git = text.lines().any(|line| line.starts_with("diff --git "));
    let options = if is_from_git {
        ParseOptions::gitdiff()
    } else {
        ParseOptions::unidiff()
    };
    let patches = PatchSet::parse(&text, options)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|cause| {
            Error::invalid_input(format!(
                "the input is not a patch: {}",
                abbreviate(&cause.to_string())
            ))
            .with_action("Give a unified diff, such as `git diff --no-color` prints.")
        })?;
    let prefix = git::prefix(root);
    let locate = |written: &str, has_side: bool| locate(root, &prefix, written, has_side);

    let mut files: Vec<ChangedFile> = Vec::new();
    // The last first, since a series of commits may change one file several times.
    for patch in patches.iter().rev() {
        let (before, after) = match patch.operation() {
            FileOperation::Create(path) => (None, locate(path, true)),
            FileOperation::Delete(path) | FileOperation::Modify { modified: path, .. } => {
                (locate(path, true), locate(path, true))
            }
            FileOperation::Rename { from, to } => (locate(from, false), locate(to, false)),
            FileOperation::Copy { to, .. } => (None, locate(to, false)),
        };
        let Some(path) = after.or(before.clone()) else {
            continue;
        };
        let later = files
            .iter()
            .position(|file| *file.moved_from.as_ref().unwrap_or(&file.path) == path);
        let (now, text) = match later.map(|at| files.swap_remove(at)) {
            Some(later) => (later.path, later.old),
            // One that cannot be read is not in the index either, and is reported as such.
            None => (
                path.clone(),
                wants_text(&path)
                    .then(|| scan::read_inside(root, &path).ok()?)
                    .flatten(),
            ),
        };
        let is_readable = wants_text(&path) && (text.is_some() || !root.join(&path).exists());
        let mut old = None;
        if let Some(hunks) = patch.patch().as_text().filter(|_| is_readable) {
            // The decoded file has lost its byte-order mark, which a patch keeps on the first line.
            let text = text.unwrap_or_default();
            let undo = |text: &str| diffy::apply(text, &hunks.reverse());
            let undone = undo(&text)
                .or_else(|_| undo(&format!("\u{feff}{text}")))
                .ok();
            let is_deletion = matches!(patch.operation(), FileOperation::Delete(_));
            let undone = undone
                .filter(|_| !is_deletion || text.is_empty())
                .ok_or_else(|| {
                    Error::invalid_input(format!("{path} is not as the patch leaves it"))
                        .with_action("Apply the patch first: the index describes the working tree.")
                })?;
            old = before
                .is_some()
                .then(|| undone.trim_start_matches('\u{feff}').to_owned());
        }
        files.push(ChangedFile {
            moved_from: before.filter(|before| *before != now),
            path: now,
            old,
        });
    }
    Ok(files)
}

/// A patch's path as the project spells it. Nothing for one outside the project.
fn locate(root: &Path, prefix: &str, written: &str, has_side: bool) -> Option<String> {
    let inside = |path: &str| path::join("", path.strip_prefix(prefix).unwrap_or(path));
    let is_there = |path: &str| inside(path).is_some_and(|path| root.join(path).exists());
    // Most patches put a folder such as `b/` before each path, but not all.
    let sideless = written.split_once('/').filter(|_| has_side);
    let path = match sideless {
        Some((side, rest)) if side.len() == 1 && is_there(rest) => rest,
        Some((side, rest)) if !is_there(written) && (side.len() == 1 || is_there(rest)) => rest,
        _ => written,
    };
    // Git's paths start at the top of the repository, unless it was asked for relative ones.
    inside(path).filter(|_| path.starts_with(prefix) || is_there(path))
}
