//! The index folder. It may have come with a clone, or hold the user's own files, so nothing is
//! written through a link in it, and only our own files are replaced or removed.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Instant;

use super::lock::{LOCK_FILE, PATIENCE, RETRY_INTERVAL};
use crate::model::{Error, Result};
use crate::store::{DATABASE_FILE, SIBLINGS};

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_HEADING: &str =
    "# CodeGraph's index is derived from the source, and local to this machine.\n";
pub(super) const COOKIE_PREFIX: &str = "cookie-";

/// What the original leaves in its folder.
const FORMER_FILES: [&str; 7] = [
    "errors.log",
    "daemon.log",
    "daemon.pid",
    "daemon.sock",
    "writer.pid",
    "rebuild.pid",
    IGNORE_FILE,
];

/// Whether the folder is ours by its name, as one that `CODEGRAPH_DIR` or a host chose may not be.
fn is_dedicated(index_dir: &Path) -> bool {
    let name = index_dir.file_name().unwrap_or_default().to_string_lossy();
    (name == ".codegraph" || name.starts_with(".codegraph-")) && !index_dir.is_symlink()
}

fn is_ours(index_dir: &Path, name: &str) -> bool {
    let is_cookie = |id: &str| id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_heading = || {
        fs::read(index_dir.join(name)).is_ok_and(|text| text.starts_with(IGNORE_HEADING.as_bytes()))
    };
    name == LOCK_FILE
        || name
            .strip_prefix(DATABASE_FILE)
            .is_some_and(|suffix| SIBLINGS.contains(&suffix))
        || name.strip_prefix(COOKIE_PREFIX).is_some_and(is_cookie)
        || (FORMER_FILES.contains(&name) && is_dedicated(index_dir))
        || (name == IGNORE_FILE && has_heading())
}

fn names_in(index_dir: &Path) -> Vec<String> {
    let entries = index_dir.read_dir().into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}

/// Windows cannot remove a database that is open. A server there closes its own when it is idle.
fn remove_when_free(path: &Path) -> Result<()> {
    let started = Instant::now();
    loop {
        match remove_file(path) {
            Err(_) if cfg!(windows) && started.elapsed() < PATIENCE => {
                std::thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}

/// Removes the links that stand in place of the files that a writer opens.
pub(super) fn remove_links(index_dir: &Path) -> Result<()> {
    let names = SIBLINGS.map(|suffix| format!("{DATABASE_FILE}{suffix}"));
    let names = names.iter().map(String::as_str).chain([LOCK_FILE]);
    names
        .map(|name| index_dir.join(name))
        .filter(|path| path.is_symlink())
        .try_for_each(|link| remove_file(&link))
}

/// Keeps the index out of version control, and nothing else. An ignore file that is the user's
/// stays as it is.
pub(super) fn write_ignore_file(index_dir: &Path) -> Result<()> {
    let path = index_dir.join(IGNORE_FILE);
    let found = fs::symlink_metadata(&path).ok();
    if found.is_some() && !is_ours(index_dir, IGNORE_FILE) {
        return Ok(());
    }
    let is_all_ours = is_dedicated(index_dir)
        || names_in(index_dir)
            .iter()
            .all(|name| is_ours(index_dir, name));
    let patterns = if is_all_ours {
        "*\n".to_owned()
    } else {
        format!("/{DATABASE_FILE}*\n/{LOCK_FILE}\n/{IGNORE_FILE}\n")
    };
    // Earlier builds excepted the ignore file itself, which `git status` then showed.
    let is_current = |text: String| {
        let has = |wanted: &str| text.lines().any(|line| line == wanted);
        patterns.lines().take(1).all(has) && !has(&format!("!{IGNORE_FILE}"))
    };
    if found.is_some_and(|it| it.is_file()) && fs::read_to_string(&path).is_ok_and(is_current) {
        return Ok(());
    }
    remove_file(&path)?;
    let written = fs::File::create_new(&path)
        .and_then(|mut file| file.write_all((IGNORE_HEADING.to_owned() + &patterns).as_bytes()));
    match written {
        // Another process may be putting it back too.
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            Err(Error::io("write", &path, cause))
        }
        _ => Ok(()),
    }
}

/// Removes our files, and the folder if that empties it. Tells whether the folder is gone.
pub fn remove_index(index_dir: &Path) -> Result<bool> {
    for name in names_in(index_dir) {
        if is_ours(index_dir, &name) {
            remove_when_free(&index_dir.join(name))?;
        }
    }
    Ok(fs::remove_dir(index_dir).is_ok() || !index_dir.exists())
}
