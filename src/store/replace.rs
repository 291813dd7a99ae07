//! How a build's scratch file takes the place of the index, and the files that lie around it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags, ffi};

use super::database::connect;
use super::writer::Check;
use super::{Database, SIBLINGS, Writer, damaged};
use crate::model::{Error, ErrorType, Result};

pub(super) const CREATE: OpenFlags =
    OpenFlags::SQLITE_OPEN_READ_WRITE.union(OpenFlags::SQLITE_OPEN_CREATE);

pub(super) struct Scratch(pub PathBuf);

impl Scratch {
    /// Has the disk take what is written so far while `work` goes on, so that the commit waits less.
    /// Nobody else opens the file, so it does not matter that this drops SQLite's locks on it.
    pub fn flush_during<T>(&self, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            // The commit flushes the file in any case, and reports a failure.
            let flush = || fs::File::options().write(true).open(&self.0)?.sync_data();
            let _ = thread::Builder::new().spawn_scoped(scope, flush);
            work()
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // If it stays, the next writer removes it or says why it cannot.
        let _ = remove_if_present(&self.0);
    }
}

impl Database {
    /// A log that outlived its database would be applied to the next.
    pub(super) fn remove(&self) -> Result<()> {
        self.close();
        SIBLINGS[1..]
            .iter()
            .try_for_each(|suffix| remove_if_present(&self.sibling(suffix)))
    }

    /// Removes what a killed build left, and gives the path.
    pub(super) fn clear_scratch(&self) -> Result<PathBuf> {
        let path = self.sibling("-build");
        remove_if_present(&path).map(|()| path)
    }

    fn overwrite_with(&self, built: &Connection, check: Check) -> Result<Connection> {
        let mut connection = connect(self.path(), CREATE)?;
        let page_size =
            |it: &Connection| it.pragma_query_value(None, "page_size", |row| row.get::<_, i64>(0));
        if !self.was_made_here(&connection)? {
            if page_size(&connection)? != page_size(built)? {
                return Err(damaged("its pages have another size"));
            }
            SIBLINGS
                .iter()
                .for_each(|it| make_private(&self.sibling(it)));
        }
        // Where the file system cannot have a log, this leaves the journal as it is.
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        // The steps share one transaction, which only the last commits.
        let backup = Backup::new(built, &mut connection)?;
        loop {
            check()?;
            match backup.step(4096)? {
                StepResult::Done => break,
                StepResult::More => {}
                _ => {
                    return Err(rusqlite::Error::SqliteFailure(
                        ffi::Error::new(ffi::SQLITE_BUSY),
                        None,
                    )
                    .into());
                }
            }
        }
        drop(backup);
        Ok(connection)
    }
}

impl Writer<'_> {
    pub(super) fn become_index(self) -> Result<()> {
        let Writer {
            database,
            connection,
            scratch,
            ..
        } = self;
        let scratch = scratch.expect("a build has a scratch file");
        // This writes the header, and so flushes the whole file to the disk.
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL",
        )?;
        connection.close().map_err(|(_, cause)| cause)?;
        database.remove()?;
        fs::rename(&scratch.0, database.path())
            .map_err(|cause| Error::io("create", database.path(), cause))
    }

    pub(super) fn replace_index(self, check: Check) -> Result<Connection> {
        match self.database.overwrite_with(&self.connection, check) {
            // Nobody can be reading a file that SQLite does not take for a database.
            Err(error) if error.kind == ErrorType::IndexDamaged => {
                self.database.remove()?;
                create_private(self.database.path())?;
                self.database.overwrite_with(&self.connection, &|| Ok(()))
            }
            outcome => outcome,
        }
    }
}

/// The commit stands even if this fails. A long reader may hold the log for now, and the next write
/// tries again.
pub(super) fn empty_log(connection: &Connection) {
    let _ = connection
        .busy_timeout(Duration::from_millis(200))
        .and_then(|()| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"));
}

/// The index holds words and signatures from files that only their owner may read. SQLite gives a
/// database's mode to its logs.
pub(super) fn create_private(path: &Path) -> Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let created = options.write(true).create_new(true).open(path);
    created.map(drop).map_err(|cause| {
        Error::io("create", path, cause).with_action("Check that the index folder can be written.")
    })
}

/// The file may be missing or another user's, and some file systems have no modes.
#[cfg_attr(not(unix), allow(unused_variables))]
fn make_private(path: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
}

fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}
