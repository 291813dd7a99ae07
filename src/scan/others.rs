//! The project's files that are not source: scripts, schemas, docs and the like.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::rules::child;
use super::{Roles, Rules, Tree, decode, is_binary};

/// Text of any size up to this is searched for names. A larger file is data.
const MAX_SEARCHED_BYTES: u64 = 16 << 20;
/// What is read of a file to tell whether it is text.
const HEAD: usize = 1024;

/// Those directly in a folder, and the scripts whose first line may stop making them source. Links
/// are left out, since they may lead anywhere.
pub fn other_files(root: &Path, folder: &str, tree: &Tree, rules: &mut Rules) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder))
        .into_iter()
        .flatten()
        .flatten()
    {
        let path = child(folder, &entry.file_name().to_string_lossy());
        let roles = tree
            .entries
            .get(&path)
            .map_or(Roles::empty(), |it| it.roles);
        let is_source = roles.contains(Roles::SOURCE) && !roles.contains(Roles::MAYBE_SCRIPT);
        if is_source || !entry.file_type().is_ok_and(|it| it.is_file()) {
            continue;
        }
        let scope = rules.scope(folder);
        if rules.judge(&scope, &path, false).is_ok() {
            files.push(path);
        }
    }
    files
}

/// A plain file's text, with whatever secrets it holds. Nothing for data.
pub fn searchable_text(root: &Path, file_path: &str) -> Option<String> {
    let place = root.join(file_path);
    let metadata = place.symlink_metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_SEARCHED_BYTES {
        return None;
    }
    let (mut file, mut bytes) = (File::open(place).ok()?, Vec::with_capacity(HEAD));
    file.by_ref()
        .take(HEAD as u64)
        .read_to_end(&mut bytes)
        .ok()?;
    if bytes.contains(&0) && is_binary(&decode(&bytes).0) {
        return None;
    }
    if bytes.len() == HEAD {
        bytes.reserve_exact((metadata.len() as usize + 1).saturating_sub(HEAD));
        file.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes).ok()?;
    }
    Some(decode(&bytes).0)
}
