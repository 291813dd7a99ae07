//! Syncs as files change.
//!
//! Events only say where to look: a sync still compares the disk with the index. So a lost event,
//! once known of, costs a look at the whole tree, and a spurious one costs nothing.

mod anchor;
mod coverage;
mod inbox;
mod options;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use self::anchor::Anchor;
use self::coverage::Coverage;
use self::inbox::Inbox;
pub use self::inbox::Lull;
pub use self::options::{PendingFile, WatchEvent, WatchOptions, WatchState, watch_disabled_reason};
use super::folder::COOKIE_PREFIX;
use super::indexer::Synced;
use super::lock::RETRY_INTERVAL;
use super::plan::Extent;
use super::run::Pace;
use super::{Freshness, Indexer, Run, Wait};
use crate::model::{Error, ErrorType, Result};
use crate::scan::Rules;

/// How long a refresh waits for its cookie before it looks at the whole tree instead.
const COOKIE_TIMEOUT: Duration = Duration::from_millis(250);
/// How long a refresh waits for the watches to be set, before it looks without them.
const START_PATIENCE: Duration = Duration::from_secs(1);
/// How often an idle watcher checks that the project is still the folder that it watches.
const ANCHOR_INTERVAL: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(30);

pub struct Watcher {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<()>>>,
    /// Held by a refresh that may look at every file, which spares the next one that.
    rescanning: Mutex<()>,
}

struct Shared {
    indexer: Arc<Indexer>,
    listener: Arc<dyn Fn(WatchEvent) + Send + Sync>,
    mail: Arc<Mail>,
    /// Held for a whole round of syncing. Nothing while starting, and once degraded or stopped.
    coverage: Mutex<Option<Coverage>>,
    anchor: Mutex<Anchor>,
    /// Whether the last refresh went by events alone, and did not look at the whole tree.
    went_by_events: AtomicBool,
    is_stopped: AtomicBool,
}

struct Mail {
    inbox: Mutex<Inbox>,
    arrived: Condvar,
    /// Apart, so that a question does not wake the watcher's thread.
    cookie_arrived: Condvar,
}

impl Watcher {
    pub fn start(
        indexer: Arc<Indexer>,
        options: WatchOptions,
        listener: Arc<dyn Fn(WatchEvent) + Send + Sync>,
    ) -> Result<Watcher> {
        let anchor = Anchor::of(&indexer)?;
        let shared = Arc::new(Shared {
            indexer,
            listener,
            mail: Arc::new(Mail {
                inbox: Mutex::new(Inbox::new()),
                arrived: Condvar::new(),
                cookie_arrived: Condvar::new(),
            }),
            coverage: Mutex::new(None),
            anchor: Mutex::new(anchor.clone()),
            went_by_events: AtomicBool::new(false),
            is_stopped: AtomicBool::new(false),
        });
        let ours = shared.clone();
        let thread = thread::Builder::new()
            .name("codegraph watcher".to_owned())
            .spawn(move || {
                ours.open(anchor);
                ours.serve(options.debounce);
            });
        let thread = thread.map_err(|cause| {
            Error::new(
                ErrorType::Internal,
                format!("cannot start a thread: {cause}"),
            )
        })?;
        Ok(Watcher {
            shared,
            thread: Mutex::new(Some(thread)),
            rescanning: Mutex::new(()),
        })
    }

    /// Takes in every change made before the call.
    pub fn refresh(&self, wait: Wait) -> Result<Freshness> {
        if wait == Wait::Never {
            return self.shared.indexer.refresh(wait);
        }
        // A look at every file counts only once they are watched.
        self.wait_until_started(START_PATIENCE);
        let needs_rescan = self.shared.mail.inbox.lock().needs_rescan;
        let _turn = needs_rescan.then(|| self.rescanning.lock());
        self.shared.follow_root();
        let has_heard_all = self.shared.pass_cookie();
        let synced = self
            .shared
            .catch_up(!has_heard_all, &Pace::new(Run::default(), wait))?;
        let went_by_events = has_heard_all && matches!(synced, Synced::Done { .. });
        self.shared
            .went_by_events
            .store(went_by_events, Ordering::Relaxed);
        Ok(synced.freshness())
    }

    /// Whether the last refresh may have missed a write that sends no event, as one through `mmap`
    /// or through a hard link elsewhere does.
    pub fn went_by_events(&self) -> bool {
        self.shared.went_by_events.load(Ordering::Relaxed)
    }

    pub fn lull(&self) -> Lull {
        self.shared.mail.inbox.lock().lull
    }

    /// Takes in these files as if their events had come.
    pub fn take_in(&self, paths: Vec<String>) -> Result<()> {
        self.shared.mail.inbox.lock().revisit(paths);
        let pace = Pace::new(Run::default(), Wait::Patiently);
        self.shared.catch_up(false, &pace).map(drop)
    }

    pub fn state(&self) -> WatchState {
        self.shared.mail.inbox.lock().state.clone()
    }

    pub fn wait_until_started(&self, timeout: Duration) -> WatchState {
        let Mail { inbox, arrived, .. } = &*self.shared.mail;
        let mut inbox = inbox.lock();
        arrived.wait_while_for(
            &mut inbox,
            |inbox| inbox.state == WatchState::Starting,
            timeout,
        );
        inbox.state.clone()
    }

    /// By path.
    pub fn pending_files(&self) -> Vec<PendingFile> {
        let inbox = self.shared.mail.inbox.lock();
        // A file that changed again during its sync is waiting, since that sync may not have the
        // change.
        let taken = inbox
            .taken
            .iter()
            .filter(|(path, _)| !inbox.waiting.contains_key(*path));
        let mut files =
            Vec::from_iter(
                inbox
                    .waiting
                    .iter()
                    .chain(taken)
                    .map(|(path, seen)| PendingFile {
                        path: path.clone(),
                        first_seen_ms: seen.first_ms,
                        last_seen_ms: seen.last_ms,
                        indexing: !inbox.waiting.contains_key(path),
                    }),
            );
        drop(inbox);
        let mut rules = Rules::new(self.shared.indexer.root(), self.shared.indexer.index_dir());
        files.retain(|file| rules.admits_source(&file.path));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Cancels a sync that is under way, and returns once the watcher holds no lock.
    pub fn stop(&self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
        self.shared.set_state(WatchState::Off);
        let thread = self.thread.lock().take();
        // The listener itself may be the one who stops it. A panic in the thread has been printed
        // already.
        if let Some(thread) = thread.filter(|thread| thread.thread().id() != thread::current().id())
        {
            let _ = thread.join();
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn pace(&self) -> Pace<'_> {
        Pace::new(
            Run {
                progress: None,
                cancel: Some(&self.is_stopped),
            },
            Wait::Patiently,
        )
    }

    /// Starts over if the project's path has come to lead to another folder. While it leads to
    /// none, every sync looks at the whole tree, and so fails.
    fn follow_root(&self) {
        let Ok(found) = Anchor::of(&self.indexer) else {
            return self.mail.inbox.lock().rescan();
        };
        let mut anchor = self.anchor.lock();
        if *anchor != found {
            // No cookie is trusted from here until the new watches are set.
            self.set_state(WatchState::Starting);
            *anchor = found.clone();
            drop(anchor);
            self.open(found);
        }
    }

    fn open(&self, anchor: Anchor) {
        let (mail, heard) = (self.mail.clone(), anchor.clone());
        let hear = move |event| mail.hear(&heard.root, &heard.index_dir, event);
        let opened = Coverage::new(anchor.root, hear).and_then(|mut coverage| {
            if anchor.trusts_cookies {
                coverage.watch_cookies(&anchor.index_dir)?;
            }
            Ok(coverage)
        });
        let mut coverage = self.coverage.lock();
        // A refresh may have used up the first rescan while nothing was watched.
        self.mail.inbox.lock().rescan();
        match opened {
            Ok(opened) => *coverage = Some(opened),
            Err(error) => return self.degrade(&mut coverage, &error),
        }
        // If the index cannot be read, the first sync deals with that, and its folders are watched
        // then.
        let _ = self.cover(&mut coverage, &self.pace());
        if coverage.is_some() {
            self.set_state(WatchState::Ready);
        }
    }

    fn serve(&self, debounce: Duration) {
        let mut rest = Duration::ZERO;
        let mut followed_at = Instant::now();
        while self.sleep_until_due(debounce, Instant::now() + rest, &mut followed_at) {
            let started = Instant::now();
            let outcome = catch_unwind(AssertUnwindSafe(|| self.catch_up(false, &self.pace())));
            rest = match outcome.map_err(Error::from_panic).flatten() {
                _ if self.is_stopped.load(Ordering::Relaxed) => break,
                // Polling keeps to a twentieth of one core.
                Ok(Synced::Done { .. }) if self.is_degraded() => {
                    (started.elapsed() * 20).clamp(Duration::from_secs(1), MAX_BACKOFF)
                }
                Ok(Synced::Done { .. }) => Duration::ZERO,
                Ok(Synced::Refused { reason: error, .. }) | Err(error) => {
                    self.mail.inbox.lock().rescan();
                    (self.listener)(WatchEvent::Failed(error));
                    (rest * 2).clamp(Duration::from_millis(500), MAX_BACKOFF)
                }
            };
        }
        // A refresh that holds it now ends the watches when it drops the watcher.
        if let Some(mut coverage) = self.coverage.try_lock() {
            *coverage = None;
        }
    }

    /// Gives `false` once the watcher is stopped.
    fn sleep_until_due(
        &self,
        debounce: Duration,
        earliest: Instant,
        followed_at: &mut Instant,
    ) -> bool {
        let mut inbox = self.mail.inbox.lock();
        while !self.is_stopped.load(Ordering::Relaxed) {
            if matches!(inbox.state, WatchState::Degraded(_)) {
                inbox.rescan();
            }
            match inbox.due(debounce).map(|due| due.max(earliest)) {
                Some(due) if due <= Instant::now() => return true,
                Some(due) => _ = self.mail.arrived.wait_until(&mut inbox, due),
                None => _ = self.mail.arrived.wait_for(&mut inbox, ANCHOR_INTERVAL),
            }
            if followed_at.elapsed() >= ANCHOR_INTERVAL {
                parking_lot::MutexGuard::unlocked(&mut inbox, || self.follow_root());
                *followed_at = Instant::now();
            }
        }
        false
    }

    /// Syncs what is waiting. A folder can fill before its watch is set, so new ones are looked at
    /// again.
    fn catch_up(&self, mut rescans: bool, pace: &Pace) -> Result<Synced> {
        // A tree that keeps growing must not hold an answer back. The first round had all that came
        // before the call.
        const MAX_ROUNDS: usize = 4;
        let mut coverage = loop {
            pace.check()?;
            if let Some(coverage) = self.coverage.try_lock_for(4 * RETRY_INTERVAL) {
                break coverage;
            }
        };
        let mut rounds = 1;
        loop {
            let batch = self.mail.inbox.lock().take();
            if let Some(coverage) = &mut *coverage {
                batch.heard.iter().for_each(|path| coverage.doubt(path));
            }
            let paths = [batch.heard, batch.revisited].concat();
            let looks_at_all = rescans || batch.needs_rescan || coverage.is_none();
            let synced = self.indexer.take_in(
                if looks_at_all {
                    Extent::Everything
                } else {
                    Extent::Changed(&paths)
                },
                pace,
            );
            let new_folders = self.cover(&mut coverage, pace);

            let mut inbox = self.mail.inbox.lock();
            let mut is_last = true;
            match (&synced, new_folders) {
                (
                    Ok(Synced::Done {
                        is_remembered: true,
                        ..
                    }),
                    Ok(new_folders),
                ) => {
                    is_last = new_folders.is_empty() || rounds == MAX_ROUNDS;
                    inbox.revisit(new_folders);
                }
                (Ok(Synced::Done { .. }), _) => inbox.rescan(),
                _ => inbox.give_back(),
            }
            inbox.taken.clear();
            if inbox.due(Duration::ZERO).is_some() {
                self.mail.arrived.notify_all();
            }
            drop(inbox);
            if let Ok(Synced::Done { result, .. }) = &synced
                && result.files_changed() > 0
            {
                (self.listener)(WatchEvent::Synced(result.clone()));
            }
            if is_last {
                return synced;
            }
            (rescans, rounds) = (false, rounds + 1);
        }
    }

    /// Watches the folders that the index knows, and gives those that are new.
    fn cover(&self, slot: &mut Option<Coverage>, pace: &Pace) -> Result<Vec<String>> {
        let Some(coverage) = slot else {
            return Ok(Vec::new());
        };
        let Some(folders) = self.indexer.folders_since(&mut coverage.revision, pace)? else {
            return Ok(Vec::new());
        };
        Ok(coverage.cover(folders).unwrap_or_else(|error| {
            self.degrade(slot, &error);
            Vec::new()
        }))
    }

    /// Gives up the watches, which other programs may need more.
    fn degrade(&self, coverage: &mut Option<Coverage>, error: &notify::Error) {
        *coverage = None;
        let reason = coverage::explain(error);
        self.set_state(WatchState::Degraded(reason.clone()));
        (self.listener)(WatchEvent::Degraded(reason));
    }

    fn is_degraded(&self) -> bool {
        matches!(self.mail.inbox.lock().state, WatchState::Degraded(_))
    }

    fn set_state(&self, state: WatchState) {
        let mut inbox = self.mail.inbox.lock();
        if inbox.state != WatchState::Off {
            inbox.state = state;
        }
        self.mail.arrived.notify_all();
    }

    /// Makes a file and waits for its event. Events come in order, so all earlier changes have then
    /// been heard.
    fn pass_cookie(&self) -> bool {
        let name = format!(
            "{COOKIE_PREFIX}{:016x}",
            RandomState::new().hash_one(std::process::id())
        );
        let Anchor {
            index_dir,
            trusts_cookies,
            ..
        } = self.anchor.lock().clone();
        let path = index_dir.join(&name);
        let mut inbox = self.mail.inbox.lock();
        if !trusts_cookies || inbox.state != WatchState::Ready || inbox.needs_rescan {
            return false;
        }
        inbox.cookies.insert(name.clone());
        let make = || {
            fs::File::create_new(&path)
                .map(drop)
                .and_then(|()| fs::remove_file(&path))
                .is_ok()
        };
        let is_made = parking_lot::MutexGuard::unlocked(&mut inbox, make);
        if is_made {
            self.mail.cookie_arrived.wait_while_for(
                &mut inbox,
                |inbox| inbox.cookies.contains(&name),
                COOKIE_TIMEOUT,
            );
        }
        let is_heard = !inbox.cookies.remove(&name);
        drop(inbox);
        // The index folder may have been removed and made again. If this fails too, the next
        // refresh tries once more.
        if is_made
            && !is_heard
            && let Some(coverage) = &mut *self.coverage.lock()
        {
            let _ = coverage.watch_cookies(&index_dir);
        }
        is_heard
    }
}

impl Mail {
    fn hear(&self, root: &Path, index_dir: &Path, event: notify::Result<notify::Event>) {
        let mut inbox = self.inbox.lock();
        let mut is_news = false;
        match event {
            Ok(event) if !event.need_rescan() => {
                for path in &event.paths {
                    if let Ok(name) = path.strip_prefix(index_dir) {
                        if name.to_str().is_some_and(|name| inbox.cookies.remove(name)) {
                            self.cookie_arrived.notify_all();
                        }
                    } else if let Some(path) = project_path(root, path) {
                        inbox.note(path);
                        is_news = true;
                    }
                }
            }
            _ => {
                inbox.overflow();
                is_news = true;
            }
        }
        if is_news {
            self.arrived.notify_all();
        }
    }
}

/// Where whole trees are watched, git's own files and installed packages would drown the rest.
fn project_path(root: &Path, path: &Path) -> Option<String> {
    let parts: Vec<&str> = path
        .strip_prefix(root)
        .ok()?
        .iter()
        .map(|part| part.to_str())
        .collect::<Option<_>>()?;
    let folders = &parts[..parts.len().saturating_sub(1)];
    let is_noise = !coverage::is_by_folder()
        && folders
            .iter()
            .any(|name| matches!(*name, ".git" | "node_modules"));
    (!is_noise).then(|| parts.join("/"))
}
