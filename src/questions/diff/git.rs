//! How the working tree differs from a revision, as git tells it.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::find::{ChangedFile, USUAL_REVISION};
use crate::model::{Error, ErrorType, Result};
use crate::query::lookup::abbreviate;
use crate::scan;

/// Untracked files count as added. Only the files that pass `wants_text` get their former text.
pub fn changed_files(
    root: &Path,
    revision: &str,
    wants_text: impl Fn(&str) -> bool,
) -> Result<Vec<ChangedFile>> {
    run(root, &["rev-parse", "--show-toplevel"]).map_err(|error| match error.kind {
        ErrorType::InvalidInput if error.message.contains("not a git repository") => Error::new(
            ErrorType::InvalidPath,
            format!("{} is not in a git repository", root.display()),
        )
        .with_action("Name a symbol or the changed files instead, or pipe a patch to `--diff -`."),
        _ => error,
    })?;
    let added = |path: &str| ChangedFile {
        path: path.to_owned(),
        moved_from: None,
        old: None,
    };
    let Some(tree) = tree_of(root, revision)? else {
        let all = run(
            root,
            &[
                "ls-files",
                "-z",
                "--cached",
                "--others",
                "--exclude-standard",
            ],
        )?;
        return Ok(String::from_utf8_lossy(&all)
            .split_terminator('\0')
            .map(added)
            .collect());
    };
    let listing = run(
        root,
        &[
            "diff",
            "--name-status",
            "-z",
            "--find-renames",
            "--relative",
            "--no-color",
            &tree,
            "--",
        ],
    )?;
    let listing = String::from_utf8_lossy(&listing);
    let mut fields = listing.split_terminator('\0');
    let mut files = Vec::new();
    while let (Some(status), Some(first)) = (fields.next(), fields.next()) {
        let second = if status.starts_with(['R', 'C']) {
            fields.next()
        } else {
            None
        };
        let mut file = added(second.unwrap_or(first));
        file.moved_from = status.starts_with('R').then(|| first.to_owned());
        if !status.starts_with(['A', 'C']) && wants_text(first) {
            // A submodule may be named like a source file, and has no text.
            let is_folder = root.join(first).is_dir();
            let bytes = if is_folder {
                Vec::new()
            } else {
                run(root, &["cat-file", "blob", &format!("{tree}:./{first}")])?
            };
            file.old = Some(scan::decode(&bytes).0);
        }
        files.push(file);
    }
    let untracked = run(root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    files.extend(
        String::from_utf8_lossy(&untracked)
            .split_terminator('\0')
            .map(added),
    );
    Ok(files)
}

/// The project's path from the top of its repository, with a final slash. Empty at the top, or
/// outside any.
pub fn prefix(root: &Path) -> String {
    let printed = run(root, &["rev-parse", "--show-prefix"]).unwrap_or_default();
    String::from_utf8_lossy(&printed)
        .trim_end_matches('\n')
        .to_owned()
}

/// Nothing for `HEAD` before the first commit.
fn tree_of(root: &Path, revision: &str) -> Result<Option<String>> {
    // Git would take a leading dash for an option.
    if !revision.starts_with('-') && !revision.contains('\0') {
        let output = spawn(
            root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                &format!("{revision}^{{tree}}"),
            ],
        )?;
        if output.status.success() {
            return Ok(Some(
                String::from_utf8_lossy(&output.stdout).trim().to_owned(),
            ));
        }
    }
    if revision == USUAL_REVISION {
        return Ok(None);
    }
    Err(Error::invalid_input(format!("unknown revision `{}`", abbreviate(revision))).with_action(
        "Give one commit, branch or tag that this clone has. For a branch's own changes, give its merge base.",
    ))
}

fn run(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = spawn(root, arguments)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = abbreviate(String::from_utf8_lossy(&output.stderr).trim());
    Err(Error::invalid_input(format!(
        "`git {}` failed: {complaint}",
        arguments[0]
    )))
}

/// A question takes no lock from the user's own git, starts no daemon and fetches nothing.
fn spawn(root: &Path, arguments: &[&str]) -> Result<Output> {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null());
    git.envs([
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("LC_ALL", "C"),
    ])
    .output()
    .map_err(|cause| {
        Error::new(ErrorType::Internal, format!("cannot run git: {cause}"))
            .with_action("Install git, or pipe a patch to `--diff -`.")
    })
}
