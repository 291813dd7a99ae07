//! What an index says about itself.

use rusqlite::OptionalExtension;
use rusqlite::types::FromSql;

use super::Reader;
use super::errors::damaged;
use crate::model::Result;

/// Raise it when the schema or the meaning of a stored value changes: indexes are then rebuilt.
pub const FORMAT: i32 = 6;

/// Who wrote the index, and when. An index that was never filled has none of it.
#[derive(Clone, Debug, Default)]
pub struct BuildInfo {
    /// The product's version.
    pub version: Option<String>,
    /// The [`crate::extract::VERSION`] of its facts.
    pub extraction_version: Option<u32>,
    /// When a file last came, changed or went.
    pub last_indexed_at: Option<i64>,
    /// Whether the whole tree has been taken in, and not only chosen files.
    pub is_complete: bool,
}

impl Reader<'_> {
    pub fn build_info(&self) -> Result<BuildInfo> {
        Ok(BuildInfo {
            version: self.meta("version")?,
            extraction_version: self.extraction_version()?,
            last_indexed_at: self.meta("indexed_at")?,
            is_complete: self.meta("complete")?.unwrap_or(false),
        })
    }

    pub fn extraction_version(&self) -> Result<Option<u32>> {
        self.meta("extraction_version")
    }

    /// Differs after every write, even between one database and its replacement.
    pub fn revision(&self) -> Result<i64> {
        self.meta("revision")?
            .ok_or_else(|| damaged("it has no revision"))
    }

    /// `wal`, or the fallback on a file system that cannot have it.
    pub fn journal_mode(&self) -> Result<String> {
        Ok(self
            .connection
            .pragma_query_value(None, "journal_mode", |row| row.get(0))?)
    }

    pub(super) fn meta<T: FromSql>(&self, name: &str) -> Result<Option<T>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT value FROM meta WHERE name = ?")?;
        Ok(select.query_row([name], |row| row.get(0)).optional()?)
    }
}
