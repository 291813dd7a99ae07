//! The database file and the connections that read it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{FORMAT, damaged};
use crate::model::{Error, ErrorType, Result};
use crate::scan::{self, FolderIdentity};

pub const DATABASE_FILE: &str = "codegraph.db";
/// What follows that name in the names of all its files, the database itself last.
pub const SIBLINGS: [&str; 5] = ["-build", "-wal", "-shm", "-journal", ""];

/// Readers wait only while a log is recovered, or where the file system cannot have one.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Database {
    path: PathBuf,
    is_read_only: bool,
    idle: Mutex<Vec<(FileIdentity, Connection)>>,
}

/// One whole version of the index: a connection inside a read transaction.
pub struct Reader<'c> {
    pub(in crate::store) connection: &'c Connection,
}

/// A read transaction, which ends when this is dropped.
pub struct Session<'d> {
    database: &'d Database,
    /// Nothing if the connection is not to be used again.
    identity: Option<FileIdentity>,
    connection: Option<Connection>,
}

/// Tells a file from one that took its place.
type FileIdentity = (u64, u64);

impl Database {
    /// Touches nothing until the first read.
    pub fn at(path: PathBuf) -> Database {
        Database {
            path,
            is_read_only: false,
            idle: Mutex::default(),
        }
    }

    pub fn read_only(path: PathBuf) -> Database {
        Database {
            is_read_only: true,
            ..Database::at(path)
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A link does not count: it may lead to any file of the user's.
    pub fn exists(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|it| it.is_file())
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The bytes of the database and of its write-ahead log.
    pub fn sizes(&self) -> (u64, u64) {
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        (size(&self.path), size(&self.sibling("-wal")))
    }

    pub fn read<T>(&self, query: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        query(&self.begin()?.reader())
    }

    /// Fails with `INDEX_DAMAGED` if the file is not an index in this format, or was made elsewhere.
    pub fn begin(&self) -> Result<Session<'_>> {
        let identity = self.identity()?;
        let idle = {
            let mut idle = self.idle.lock();
            idle.retain(|(opened, _)| *opened == identity);
            idle.pop()
        };
        let is_new = idle.is_none();
        let (connection, is_live) = match idle {
            Some((_, connection)) => (connection, true),
            None => self.connect_reader()?,
        };
        connection.prepare_cached("BEGIN")?.execute([])?;
        let format: i32 = connection
            .prepare_cached("PRAGMA user_version")?
            .query_row([], |row| row.get(0))?;
        if format != FORMAT {
            return Err(damaged("it is empty, or another version wrote it"));
        }
        // A handle that cannot rebuild takes a copy that the user made, but not one from a clone.
        let takes_copy = || self.is_read_only && !(is_new && scan::is_tracked(&self.path));
        if !self.was_made_here(&connection)? && !takes_copy() {
            return Err(damaged(
                "another version wrote it, or it was made elsewhere",
            ));
        }
        Ok(Session {
            database: self,
            identity: is_live.then_some(identity),
            connection: Some(connection),
        })
    }

    /// What an index records of the folder that it is built in. One that comes with a clone or an
    /// archive cannot know it, and may hold anything.
    pub(super) fn origin(&self) -> Result<i64> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let identity =
            FolderIdentity::of(folder).map_err(|cause| Error::io("open", folder, cause))?;
        Ok(identity.lasting())
    }

    pub(super) fn was_made_here(&self, connection: &Connection) -> Result<bool> {
        let origin = self.origin()?;
        let found = connection
            .prepare_cached("SELECT 1 FROM meta WHERE name = 'origin' AND value = ?")
            .and_then(|mut select| select.exists([origin]));
        match found {
            // It lacks the table.
            Err(cause)
                if cause
                    .sqlite_error_code()
                    .is_none_or(|it| it == ErrorCode::Unknown) =>
            {
                Ok(false)
            }
            found => Ok(found?),
        }
    }

    /// Closes the connections that are not in use.
    pub fn close(&self) {
        self.idle.lock().clear();
    }

    pub(super) fn sibling(&self, suffix: &str) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.push(suffix);
        path.into()
    }

    /// Also tells whether the connection will see later writes.
    fn connect_reader(&self) -> Result<(Connection, bool)> {
        if SIBLINGS.iter().any(|it| self.sibling(it).is_symlink()) {
            return Err(damaged("one of its files is a symbolic link"));
        }
        let (connection, is_live) = self.open_for_reading()?;
        super::occurrences::register(&connection)?;
        Ok((connection, is_live))
    }

    fn open_for_reading(&self) -> Result<(Connection, bool)> {
        // Only a connection that may write removes the log when it is the last to close.
        let access = if self.is_read_only {
            OpenFlags::SQLITE_OPEN_READ_ONLY
        } else {
            OpenFlags::SQLITE_OPEN_READ_WRITE
        };
        let connection = connect(&self.path, access)?;
        let probe = connection.execute_batch(
            "PRAGMA query_only = ON; PRAGMA cache_size = -8000; PRAGMA schema_version",
        );
        match probe.as_ref().map_err(rusqlite::Error::sqlite_error_code) {
            // A log cannot be made in a folder that is read-only. Without one, the file alone is
            // the whole index.
            Err(Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen)) if self.sizes().1 == 0 => {
                let escaped = self
                    .path
                    .to_string_lossy()
                    .replace('%', "%25")
                    .replace('?', "%3f")
                    .replace('#', "%23");
                let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
                Ok((
                    connect(Path::new(&format!("file:{escaped}?immutable=1")), flags)?,
                    false,
                ))
            }
            _ => Ok(probe.map(|()| (connection, true))?),
        }
    }

    /// It only takes the metadata: closing a second descriptor of the file would drop SQLite's
    /// locks on it.
    pub(super) fn identity(&self) -> Result<FileIdentity> {
        match self.path.metadata() {
            #[cfg(unix)]
            Ok(metadata) => {
                use std::os::unix::fs::MetadataExt;
                Ok((metadata.dev(), metadata.ino()))
            }
            // Windows does not let an open database be replaced.
            #[cfg(not(unix))]
            Ok(_) => Ok((0, 0)),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Err(Error::new(
                ErrorType::NotIndexed,
                format!("CodeGraph not initialized: {} is gone", self.path.display()),
            )
            .with_action("Run `codegraph init` to index the project.")),
            Err(cause) => Err(Error::io("open", &self.path, cause)),
        }
    }
}

pub(super) fn connect(path: &Path, access: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(128);
    Ok(connection)
}

impl Session<'_> {
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            connection: self.connection.as_ref().expect("it is taken only on drop"),
        }
    }

    /// Makes statements fail with `TIMEOUT` once `should_stop` says so.
    pub fn stop_when(&mut self, should_stop: impl Fn() -> bool + Send + 'static) -> Result<()> {
        let connection = self.connection.as_mut().expect("it is taken only on drop");
        Ok(connection.progress_handler(10_000, Some(should_stop))?)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let (Some(identity), Some(mut connection)) = (self.identity, self.connection.take()) else {
            return;
        };
        // A connection that cannot be reset is closed, which ends its transaction too.
        if connection.progress_handler(0, None::<fn() -> bool>).is_ok()
            && connection
                .prepare_cached("ROLLBACK")
                .and_then(|mut end| end.execute([]))
                .is_ok()
        {
            self.database.idle.lock().push((identity, connection));
        }
    }
}
