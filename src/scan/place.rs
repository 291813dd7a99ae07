//! Where a folder lies: on which kind of drive, and in which git worktree.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Whether this is WSL and the path is under `/mnt/<drive>`, where locks and file events do not
/// cross to Windows.
pub fn is_on_windows_drive(path: &Path) -> bool {
    let mut parts = path.components().skip(1).map(Component::as_os_str);
    let is_drive = |name: &[u8]| matches!(name, [letter] if letter.is_ascii_alphabetic());
    cfg!(target_os = "linux")
        && parts.next().is_some_and(|name| name == "mnt")
        && parts
            .next()
            .is_some_and(|name| is_drive(name.as_encoded_bytes()))
        && (std::env::var_os("WSL_DISTRO_NAME").is_some()
            || fs::read_to_string("/proc/version")
                .is_ok_and(|text| text.to_lowercase().contains("microsoft")))
}

/// The git folder that all worktrees of a repository share, given the top folder of one of them.
pub fn shared_git_folder(worktree: &Path) -> Option<PathBuf> {
    let mut folder = worktree.join(".git");
    if folder.is_file() {
        folder = worktree.join(
            fs::read_to_string(&folder)
                .ok()?
                .strip_prefix("gitdir:")?
                .trim(),
        );
        // A submodule has a git folder of its own, and so no such file.
        if let Ok(shared) = fs::read_to_string(folder.join("commondir")) {
            folder = folder.join(shared.trim());
        }
    }
    dunce::canonicalize(folder).ok()
}
