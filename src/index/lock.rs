//! The writer's lock. The operating system holds it, so it dies with its process and is never
//! stale.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::run::{Pace, Wait};
use crate::model::{Error, ErrorType, Result};

pub(super) const LOCK_FILE: &str = "codegraph.lock";

/// How long a writer waits for another.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(5);

pub(super) struct WriteLock(File);

impl WriteLock {
    pub fn acquire(index_dir: &Path, pace: &Pace) -> Result<WriteLock> {
        super::folder::remove_links(index_dir)?;
        let path = index_dir.join(LOCK_FILE);
        let refused = |cause| {
            Error::io("lock", &path, cause)
                .with_action("Check that the index folder can be written.")
        };
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(refused)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                // SQLite's own lock still keeps each write whole.
                Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::Unsupported => break,
                Err(TryLockError::Error(cause)) => return Err(refused(cause)),
                Err(TryLockError::WouldBlock)
                    if pace.wait == Wait::Never || started.elapsed() > PATIENCE =>
                {
                    let holder = fs::read_to_string(&path)
                        .ok()
                        .and_then(|text| text.trim().parse::<u32>().ok());
                    return Err(busy(&holder.map_or("another process".to_owned(), |pid| {
                        format!("process {pid}")
                    })));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_INTERVAL),
            }
            pace.check()?;
        }
        // The pid is only for the message above.
        file.set_len(0)
            .and_then(|()| write!(file, "{}", std::process::id()))
            .map_err(refused)?;
        Ok(WriteLock(file))
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // The file stays: removing it would let two writers lock two files. Closing it alone would
        // leave the lock with any child process that is between its fork and its exec.
        let _ = self.0.set_len(0);
        let _ = self.0.unlock();
    }
}

pub(super) fn busy(holder: &str) -> Error {
    Error::new(
        ErrorType::IndexBusy,
        format!("{holder} holds the lock and is writing the index"),
    )
    .with_action("Try again when it has finished.")
}

/// Removes the lock file, and the records of the original's background servers that are no longer
/// running.
/// Gives the files that were removed.
pub fn remove_stale_files(index_dir: &Path) -> Result<Vec<PathBuf>> {
    let lock = index_dir.join(LOCK_FILE);
    // Held until the file is gone, so that no writer starts on it meanwhile.
    let held = File::open(&lock).ok();
    if held
        .as_ref()
        .is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    {
        return Err(busy("a running process"));
    }
    let mut names = vec![LOCK_FILE];
    for records in [
        &["daemon.pid", "daemon.sock"][..],
        &["writer.pid"],
        &["rebuild.pid"],
    ] {
        if !names_a_live_process(&index_dir.join(records[0])) {
            names.extend(records);
        }
    }
    let mut removed = Vec::new();
    for path in names.iter().map(|name| index_dir.join(name)) {
        match fs::remove_file(&path) {
            Ok(()) => removed.push(path),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(Error::io("remove", &path, cause)),
        }
    }
    Ok(removed)
}

/// A record is a bare pid, or JSON with a `pid`.
fn names_a_live_process(record: &Path) -> bool {
    let value = fs::read(record)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    value
        .and_then(|value| value.get("pid").unwrap_or(&value).as_i64()?.try_into().ok())
        .is_some_and(is_running)
}

#[cfg(unix)]
fn is_running(pid: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    pid > 0
        && Pid::from_raw(pid)
            .is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// Without a way to ask, the record is left alone.
#[cfg(not(unix))]
fn is_running(_pid: i32) -> bool {
    true
}
