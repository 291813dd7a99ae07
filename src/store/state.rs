//! Reads what a sync has to know of the version before it.

use rusqlite::{OptionalExtension, Params, Row};

use super::{Reader, UnitBlob, damaged, key_set};
use crate::extract::{Facts, Key};
use crate::model::{FileId, NodeKey, Result};
use crate::resolve::Digests;
use crate::scan::{Roles, Stamp, Tree, TreeFile};

/// Enough of a file's record to tell whether the file changed.
pub struct StoredFile {
    pub id: FileId,
    pub language: String,
    pub content_hash: String,
    pub size: u64,
}

impl Reader<'_> {
    pub fn stored_tree(&self) -> Result<Tree> {
        let entries = self.gather("SELECT path, roles, stamp FROM tree", [], |row| {
            Ok((
                row.get(0)?,
                TreeFile {
                    roles: Roles::from_bits_truncate(row.get(1)?),
                    stamp: Stamp(row.get(2)?),
                },
            ))
        })?;
        let included = self.gather("SELECT path, stamp FROM included", [], |row| {
            Ok((row.get(0)?, Stamp(row.get(1)?)))
        })?;
        let witnesses = self.gather(
            "SELECT path, stamp FROM witnesses ORDER BY rowid",
            [],
            |row| Ok((row.get::<_, String>(0)?.into(), Stamp(row.get(1)?))),
        )?;
        Ok(Tree {
            entries,
            included,
            witnesses,
        })
    }

    /// The stamp that a file had when it was last compared with the index.
    pub fn stored_stamp(&self, path: &str) -> Result<Option<Stamp>> {
        let sql = "SELECT stamp FROM tree WHERE path = ?";
        let mut select = self.connection.prepare_cached(sql)?;
        Ok(select
            .query_row([path], |row| row.get(0).map(Stamp))
            .optional()?)
    }

    /// The digest of the manifests that the edges were resolved with.
    pub fn stored_manifests(&self) -> Result<Option<i64>> {
        self.meta("manifests")
    }

    /// What [`super::Writer::put_readings`] was given.
    pub fn stored_readings(&self) -> Result<Option<(i64, Digests)>> {
        let decode = |data: Vec<u8>| postcard::from_bytes(&data);
        let readings = self.meta("readings")?.map(decode).transpose();
        readings.map_err(|_| damaged("its record of the manifests cannot be decoded"))
    }

    pub fn stored_file(&self, path: &str) -> Result<Option<StoredFile>> {
        let mut select = self.connection.prepare_cached(
            "SELECT id, language, content_hash, size FROM sources WHERE path = ?",
        )?;
        let file = select.query_row([path], |row| {
            let size = row.get::<_, i64>(3)? as u64;
            Ok(StoredFile {
                id: FileId(row.get(0)?),
                language: row.get(1)?,
                content_hash: row.get(2)?,
                size,
            })
        });
        Ok(file.optional()?)
    }

    pub fn last_file_id(&self) -> Result<FileId> {
        Ok(FileId(self.connection.query_row(
            "SELECT coalesce(max(id), 0) FROM sources",
            [],
            |row| row.get(0),
        )?))
    }

    /// The files that have a unit.
    pub fn unit_files<C: FromIterator<(FileId, String)>>(&self) -> Result<C> {
        self.gather(
            "SELECT id, path FROM sources WHERE node_count > 0",
            [],
            |row| Ok((FileId(row.get(0)?), row.get(1)?)),
        )
    }

    /// A file's unit, and the name of its language.
    pub fn stored_unit(&self, file: FileId) -> Result<Option<(UnitBlob, String)>> {
        let sql = "SELECT data, language FROM units JOIN sources ON id = file WHERE file = ?";
        let mut select = self.connection.prepare_cached(sql)?;
        Ok(select
            .query_row([file.0], |row| Ok((UnitBlob(row.get(0)?), row.get(1)?)))
            .optional()?)
    }

    /// The id and slot of each symbol of a file.
    pub fn stored_slots<C: FromIterator<(String, u32)>>(&self, file: FileId) -> Result<C> {
        let (first, last) = NodeKey::range(file);
        let sql = "SELECT id, key - ?1 FROM symbols WHERE key BETWEEN ?1 AND ?2";
        self.gather(sql, [first.0, last.0], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn publishers_of<C: FromIterator<FileId>>(&self, key: Key) -> Result<C> {
        self.gather(
            "SELECT file FROM published_keys WHERE key = ?",
            [key],
            |row| row.get(0).map(FileId),
        )
    }

    /// Sorted.
    pub fn published_keys(&self) -> Result<Vec<(Key, FileId)>> {
        let sql = "SELECT key, file FROM published_keys ORDER BY key, file";
        self.gather(sql, [], |row| Ok((row.get(0)?, FileId(row.get(1)?))))
    }

    /// Sorts the changed keys, and adds the entries of the files whose barrels rest on one.
    pub fn with_barrels(&self, mut keys: Vec<Key>) -> Result<Vec<Key>> {
        keys.sort_unstable();
        let sql = "SELECT path, lookups FROM barrels CROSS JOIN sources ON id = file";
        let entries: Vec<Option<Key>> = self.gather(sql, [], |row| {
            let (path, lookups) = (row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_blob()?);
            Ok(key_set::meets(lookups, &keys).then(|| Facts::entry_of_file(path).key()))
        })?;
        keys.extend(entries.into_iter().flatten());
        keys.sort_unstable();
        keys.dedup();
        Ok(keys)
    }

    /// The files whose resolution looked up any of the sorted keys. `see` is shown every key that
    /// any looked up.
    pub fn files_that_looked_up(
        &self,
        keys: &[Key],
        mut see: Option<&mut dyn FnMut(Key)>,
    ) -> Result<Vec<FileId>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT file, lookups FROM resolutions")?;
        let files = select.query_map([], |row| {
            let (file, lookups) = (FileId(row.get(0)?), row.get_ref(1)?.as_blob()?);
            see.iter_mut()
                .for_each(|see| key_set::decode(lookups).for_each(see));
            Ok(key_set::meets(lookups, keys).then_some(file))
        })?;
        Ok(files
            .filter_map(Result::transpose)
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn gather<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_map(params, read)?
            .collect::<rusqlite::Result<_>>()?)
    }
}
