//! The database file and the connections that read it.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::model::Result;

pub const DATABASE_FILE: &str = "codegraph.db";

pub struct Database {
    path: PathBuf,
}

/// One whole version of the index: a connection inside a read transaction.
pub struct Reader<'c> {
    pub(in crate::store) connection: &'c Connection,
}

impl Database {
    /// Touches nothing until the first read.
    pub fn at(path: PathBuf) -> Database {
        Database { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes of the database and of its write-ahead log.
    pub fn sizes(&self) -> (u64, u64) {
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        (size(&self.path), size(&self.path.with_extension("db-wal")))
    }

    pub fn create(&self) -> Result<()> {
        Ok(Connection::open(&self.path)?.execute_batch(include_str!("schema.sql"))?)
    }

    pub fn read<T>(&self, query: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let mut connection = Connection::open(&self.path)?;
        query(&Reader { connection: &*connection.transaction()? })
    }
}
