//! Symbolic links. None is entered: what one leads to is indexed under its own path, or is not the
//! project's.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The project path that a link names, or nothing if it leads outside. It goes by the link's text
/// alone, so it holds until the link changes.
pub(super) fn target(root: &Path, link_path: &str) -> Option<String> {
    let real_root = dunce::canonicalize(root).ok()?;
    let link = real_root.join(link_path);
    let mut target = PathBuf::new();
    for part in link.parent()?.join(fs::read_link(&link).ok()?).components() {
        if part == Component::ParentDir {
            target.pop();
        } else {
            target.push(part);
        }
    }
    let target = dunce::simplified(&target);
    let inside = target.strip_prefix(real_root).or(target.strip_prefix(root));
    let inside = inside.ok()?.to_str()?;
    Some(inside.replace(std::path::MAIN_SEPARATOR, "/"))
}
