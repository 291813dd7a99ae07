//! `FileWatcher`: tells JavaScript which source files changed, and leaves the syncing to it.

use std::path::{Path, PathBuf};

use napi_derive::napi;
use notify::event::{CreateKind, RemoveKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::index::watch_disabled_reason;
use crate::model::{Error, ErrorType};
use crate::node::bridge::{Callback, Code, guarded, message, send, throwing, to_json};
use crate::scan::Rules;

#[napi]
pub struct TreeWatcher(Option<RecommendedWatcher>);

/// Gives nothing when watching is off. The listener gets `changed` and `degraded` messages.
#[napi]
pub fn watch_tree(
    root: String,
    index_dir: String,
    listener: Callback<String>,
) -> napi::Result<Option<TreeWatcher>, Code> {
    throwing(|| {
        // Events name real paths.
        let root = dunce::canonicalize(&root)
            .map_err(|cause| Error::io("watch", Path::new(&root), cause))?;
        if watch_disabled_reason(&root).is_some() {
            return Ok(None);
        }
        let (watched, index_dir) = (root.clone(), PathBuf::from(index_dir));
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) => match guarded(|| Ok(changed_paths(&event, &root, &index_dir))) {
                Ok(paths) if paths.is_empty() => {}
                Ok(paths) => send(&listener, message("changed", to_json(paths))),
                Err(error) => send(&listener, message("degraded", to_json(error.to_string()))),
            },
            Err(cause) => send(&listener, message("degraded", to_json(cause.to_string()))),
        };
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let failed = |cause| {
            Error::new(
                ErrorType::Internal,
                format!("cannot watch {}: {cause}", watched.display()),
            )
        };
        let mut watcher = RecommendedWatcher::new(handler, config).map_err(failed)?;
        watcher
            .watch(&watched, RecursiveMode::Recursive)
            .map_err(failed)?;
        Ok(Some(TreeWatcher(Some(watcher))))
    })
}

#[napi]
impl TreeWatcher {
    #[napi]
    pub fn stop(&mut self) {
        self.0 = None;
    }
}

/// A folder that comes or goes counts too, since its files may have no events of their own.
fn changed_paths(event: &Event, root: &Path, index_dir: &Path) -> Vec<String> {
    let mut rules = Rules::new(root, index_dir);
    let is_of_folder = matches!(
        event.kind,
        EventKind::Create(CreateKind::Folder) | EventKind::Remove(RemoveKind::Folder)
    );
    let admitted = |place: &PathBuf| {
        let path = place
            .strip_prefix(root)
            .ok()?
            .to_str()?
            .replace(std::path::MAIN_SEPARATOR, "/");
        let is_admitted = if is_of_folder || place.is_dir() {
            !path.is_empty() && rules.reason_to_leave_out(&format!("{path}/file")).is_none()
        } else {
            rules.admits_source(&path)
        };
        is_admitted.then_some(path)
    };
    event.paths.iter().filter_map(admitted).collect()
}
