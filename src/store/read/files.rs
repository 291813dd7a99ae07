//! The records of indexed files.

use rusqlite::Row;

use super::json_list;
use crate::model::{FileId, FileRecord, Problem, Result};
use crate::scan::Roles;
use crate::store::Reader;

const SELECT: &str = "SELECT path, content_hash, language, size, modified_at, indexed_at, node_count, errors, generated FROM sources";

fn read_file(row: &Row) -> rusqlite::Result<FileRecord> {
    Ok(FileRecord {
        path: row.get(0)?,
        content_hash: row.get(1)?,
        language: row.get(2)?,
        size: row.get::<_, i64>(3)?.unsigned_abs(),
        modified_at: row.get(4)?,
        indexed_at: row.get(5)?,
        node_count: row.get(6)?,
        errors: json_list(row, 7)?,
        generated: row.get(8)?,
    })
}

impl Reader<'_> {
    pub fn file(&self, path: &str) -> Result<Option<FileRecord>> {
        self.row(&format!("{SELECT} WHERE path = ?"), [path], read_file)
    }

    pub fn files(&self) -> Result<Vec<FileRecord>> {
        self.rows(&format!("{SELECT} ORDER BY path"), [], read_file)
    }

    pub fn paths_in_languages<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Vec<String>> {
        let sql = "SELECT path FROM sources WHERE language IN (SELECT value FROM json_each(?))";
        self.rows(sql, [super::list(names)], |row| row.get(0))
    }

    pub fn path_of(&self, file: FileId) -> Result<Option<String>> {
        self.row("SELECT path FROM sources WHERE id = ?", [file.0], |row| {
            row.get(0)
        })
    }

    /// The paths of the files that a tool wrote.
    pub fn generated_paths(&self) -> Result<Vec<String>> {
        self.rows(
            "SELECT path FROM sources WHERE generated ORDER BY path",
            [],
            |row| row.get(0),
        )
    }

    /// The paths of the files that gave nothing, because they are too large, binary or unreadable,
    /// and of the links that lead out of the project.
    pub fn unread_paths(&self) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT path FROM sources WHERE errors IS NOT NULL AND node_count = 0
             UNION ALL SELECT path FROM tree WHERE roles = {} ORDER BY path",
            Roles::OUTER_LINK.bits()
        );
        self.rows(&sql, [], |row| row.get(0))
    }

    /// The problems of every file, by path.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let sql = "SELECT errors FROM sources WHERE errors IS NOT NULL ORDER BY path";
        Ok(self.rows(sql, [], |row| json_list(row, 0))?.concat())
    }

    /// The languages in which at least one symbol is exported.
    pub fn languages_with_exports(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT language FROM sources WHERE id IN (SELECT key >> 20 FROM symbols WHERE flags & 1)
             ORDER BY language";
        self.rows(sql, [], |row| row.get(0))
    }
}
