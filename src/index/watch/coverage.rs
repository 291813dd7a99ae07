//! Which folders the operating system is asked to watch.
//!
//! Linux watches single folders, so exactly the project's are watched, and no ignored one. macOS
//! and Windows watch a whole tree at no cost for each folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{
    Config, ErrorKind, Event, EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, Watcher,
    WatcherKind,
};

pub(super) struct Coverage {
    backend: RecommendedWatcher,
    root: PathBuf,
    watched: BTreeSet<String>,
    /// The revision of the index whose folders are watched.
    pub revision: Option<i64>,
}

impl Coverage {
    pub fn new(
        root: PathBuf,
        handler: impl FnMut(notify::Result<Event>) + Send + 'static,
    ) -> notify::Result<Coverage> {
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut backend = RecommendedWatcher::new(handler, config)?;
        backend.watch(
            &root,
            if is_by_folder() {
                RecursiveMode::NonRecursive
            } else {
                RecursiveMode::Recursive
            },
        )?;
        Ok(Coverage {
            backend,
            root,
            watched: BTreeSet::new(),
            revision: None,
        })
    }

    /// Watches the folder that cookies are written in.
    pub fn watch_cookies(&mut self, index_dir: &Path) -> notify::Result<()> {
        self.backend.watch(index_dir, RecursiveMode::NonRecursive)
    }

    /// Something happened to this path itself. If it is a folder, it may be another one now, under
    /// the same name.
    pub fn doubt(&mut self, path: &str) {
        if !self.watched.contains(path) {
            return;
        }
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let below = self
            .watched
            .range(prefix.clone()..)
            .take_while(|folder| folder.starts_with(&prefix));
        let doubted = below.cloned().chain([path.to_owned()]).collect();
        self.release(doubted);
        self.revision = None;
    }

    /// Watches exactly these sorted folders, and gives those that were not watched before.
    pub fn cover(&mut self, folders: Vec<String>) -> notify::Result<Vec<String>> {
        if !is_by_folder() {
            return Ok(Vec::new());
        }
        self.release(
            self.watched
                .iter()
                .filter(|folder| folders.binary_search(folder).is_err())
                .cloned()
                .collect(),
        );
        let new: Vec<String> = folders
            .into_iter()
            .filter(|folder| !self.watched.contains(folder))
            .collect();
        let mut steps: Vec<_> = new
            .iter()
            .map(|folder| PathOp::watch_non_recursive(self.place(folder)))
            .collect();
        while let Err(failure) = self.backend.update_paths(steps) {
            // A folder that is gone or closed to us holds nothing, and its parent tells when that
            // changes.
            if !matches!(
                failure.source.kind,
                ErrorKind::PathNotFound | ErrorKind::Io(_)
            ) {
                return Err(failure.source);
            }
            steps = failure.remaining;
        }
        self.watched.extend(new.iter().cloned());
        Ok(new)
    }

    fn release(&mut self, folders: Vec<String>) {
        let mut steps: Vec<_> = folders
            .iter()
            .map(|folder| PathOp::unwatch(self.place(folder)))
            .collect();
        // The watch of a folder that was removed has ended by itself.
        while !steps.is_empty() {
            steps = self
                .backend
                .update_paths(steps)
                .err()
                .map(|failure| failure.remaining)
                .unwrap_or_default();
        }
        folders
            .iter()
            .for_each(|folder| _ = self.watched.remove(folder));
    }

    fn place(&self, folder: &str) -> PathBuf {
        if folder.is_empty() {
            self.root.clone()
        } else {
            self.root.join(folder)
        }
    }
}

pub(super) fn is_by_folder() -> bool {
    matches!(RecommendedWatcher::kind(), WatcherKind::Inotify)
}

/// Whether a cookie's event proves that every earlier change was heard. That takes inotify's single
/// queue, and a file system that only this machine's kernel writes.
#[cfg(target_os = "linux")]
pub(super) fn hears_everything(root: &Path) -> bool {
    // ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs, by their magic numbers.
    const LOCAL: [u32; 8] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x0102_1994,
        0x794c_7630,
        0x2fc1_2fc1,
        0xf2f5_2010,
        0xca45_1a4e,
    ];
    rustix::fs::statfs(root).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn hears_everything(_root: &Path) -> bool {
    false
}

pub(super) fn explain(error: &notify::Error) -> String {
    match &error.kind {
        ErrorKind::MaxFilesWatch => {
            "the system's limit on watched folders is used up; on Linux, raise fs.inotify.max_user_watches".to_owned()
        }
        _ => format!("file events cannot be had: {error}"),
    }
}
