//! What files contribute to linking, and the rows that it gives back to them.

use rusqlite::{OptionalExtension, Params};
use serde::de::DeserializeOwned;

use super::{LinkedRows, Reader, Writer, damaged, key_set};
use crate::extract::Key;
use crate::frameworks::{Channel, FileOffers, Placed};
use crate::model::{FileId, NodeKey, Result};

/// What a write has left for linking to do.
#[derive(Default)]
pub(super) struct Unlinked {
    /// Those whose own places have changed.
    files: Vec<FileId>,
    /// Held back, to be written in the order of their keys.
    offers: Vec<(i64, FileId, Vec<u8>)>,
    withdrawn: Vec<Key>,
    /// Held back, since the other writes of linking would give each file a segment of the search index.
    words: Vec<(NodeKey, [String; 3])>,
}

/// Who makes an offer. Each replaces only its own.
#[derive(Clone, Copy)]
pub enum Offerer {
    Rules,
    Routes,
}

impl Reader<'_> {
    /// The routes and senders of every file that has any.
    pub fn all_placed(&self) -> Result<Vec<(FileId, Placed)>> {
        self.decoded("SELECT file, data FROM placed WHERE length(data) > 0", [])
    }

    pub fn offers_on(&self, channel: Channel) -> Result<Vec<(FileId, FileOffers)>> {
        self.decoded(
            "SELECT file, data FROM offers WHERE channel = ?",
            [channel.0 as i64],
        )
    }

    fn decoded<T: DeserializeOwned>(
        &self,
        sql: &str,
        values: impl Params,
    ) -> Result<Vec<(FileId, T)>> {
        let mut select = self.connection.prepare_cached(sql)?;
        let (mut rows, mut all) = (select.query(values)?, Vec::new());
        while let Some(row) = rows.next()? {
            all.push((FileId(row.get(0)?), decode(&row.get::<_, Vec<u8>>(1)?)?));
        }
        Ok(all)
    }
}

impl Writer<'_> {
    /// The files whose own places have changed since this was last asked.
    pub fn take_unlinked(&self) -> Vec<FileId> {
        std::mem::take(&mut self.unlinked.borrow_mut().files)
    }

    /// Replaces a file's offers. Others see the new ones after [`Writer::post_offers`].
    pub fn put_offers(
        &self,
        file: FileId,
        offerer: Offerer,
        offers: &[(Channel, Vec<u8>)],
    ) -> Result<()> {
        let key = (file.0, offerer as u8);
        let channels: Vec<u8> = offers
            .iter()
            .flat_map(|(it, _)| it.0.to_le_bytes())
            .collect();
        let stored = self.blob(
            "SELECT channels FROM offerers WHERE file = ? AND offerer = ?",
            key,
        )?;
        let mut unlinked = self.unlinked.borrow_mut();
        if stored != channels {
            for &bytes in stored.as_chunks().0 {
                let channel = Channel(u64::from_le_bytes(bytes));
                if offers
                    .binary_search_by_key(&channel, |offer| offer.0)
                    .is_err()
                {
                    let sql = "DELETE FROM offers WHERE channel = ? AND file = ?";
                    self.run(sql, (channel.0 as i64, file.0))?;
                    unlinked.withdrawn.push(channel.key());
                }
            }
            if channels.is_empty() {
                self.run("DELETE FROM offerers WHERE file = ? AND offerer = ?", key)?;
            } else {
                let sql = "INSERT OR REPLACE INTO offerers VALUES (?, ?, ?)";
                self.run(sql, (key.0, key.1, channels))?;
            }
        }
        let row = |(channel, data): &(Channel, Vec<u8>)| (channel.0 as i64, file, data.clone());
        unlinked.offers.extend(offers.iter().map(row));
        Ok(())
    }

    /// Writes the offers that were put, and gives the files that read a channel which now differs.
    pub fn post_offers(&self) -> Result<Vec<FileId>> {
        let mut unlinked = self.unlinked.borrow_mut();
        let mut changed = std::mem::take(&mut unlinked.withdrawn);
        let mut offers = std::mem::take(&mut unlinked.offers);
        offers.sort_unstable_by_key(|offer| (offer.0, offer.1));
        let mut upsert = self.connection.prepare_cached(
            "INSERT INTO offers VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET data = ?3 WHERE data <> ?3",
        )?;
        for (channel, file, data) in offers {
            if upsert.execute((channel, file.0, data))? > 0 {
                changed.push(Channel(channel as u64).key());
            }
        }
        if changed.is_empty() || self.is_build() {
            return Ok(Vec::new());
        }
        changed.sort_unstable();
        let mut select = self
            .connection
            .prepare_cached("SELECT file, lookups FROM linkings")?;
        let readers = select.query_map([], |row| {
            let (file, lookups) = (FileId(row.get(0)?), row.get_ref(1)?.as_blob()?);
            Ok(key_set::meets(lookups, &changed).then_some(file))
        })?;
        Ok(readers
            .filter_map(Result::transpose)
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn placed(&self, file: FileId) -> Result<Option<Placed>> {
        let data = self.blob("SELECT data FROM placed WHERE file = ?", [file.0])?;
        (!data.is_empty()).then(|| decode(&data)).transpose()
    }

    /// Says whether the rows differ from the stored ones. Call it once for a file, and
    /// [`Writer::post_words`] after the last.
    pub fn put_linked(&self, file: FileId, rows: &LinkedRows, lookups: &[Key]) -> Result<bool> {
        let mut select = self
            .connection
            .prepare_cached("SELECT digest FROM linkings WHERE file = ?")?;
        let stored: Option<i64> = select.query_row([file.0], |row| row.get(0)).optional()?;
        let digest = rows.digest();
        let sql = "INSERT OR REPLACE INTO linkings VALUES (?, ?, ?)";
        self.run(sql, (file.0, digest, key_set::encode(lookups)))?;
        if stored == Some(digest) {
            return Ok(false);
        }
        if !self.is_build() {
            self.delete_linked(file)?;
        }
        self.insert_symbols(file, &rows.symbols)?;
        let words = rows.symbols.iter().map(|it| {
            let words = it.words.clone().map(|range| rows.words[range].to_owned());
            (NodeKey::new(file, it.slot), words)
        });
        self.unlinked.borrow_mut().words.extend(words);
        let first = NodeKey::new(file, NodeKey::FIRST_LINKED_SLOT);
        self.insert_uses(first, &rows.links, &rows.possible)?;
        if !rows.symbols.is_empty() {
            let sql = "UPDATE sources SET node_count = node_count + ? WHERE id = ?";
            self.run(sql, (rows.symbols.len() as i64, file.0))?;
        }
        Ok(true)
    }

    pub fn post_words(&self) -> Result<()> {
        let held = std::mem::take(&mut self.unlinked.borrow_mut().words);
        held.iter().try_for_each(|(key, words)| {
            self.insert_words(*key, words.each_ref().map(String::as_str))
        })
    }

    pub(super) fn put_placed(&self, file: FileId, data: Option<&[u8]>) -> Result<()> {
        let Some(data) = data else {
            self.run("DELETE FROM placed WHERE file = ?", [file.0])?;
            if self.connection.changes() > 0 {
                self.run("DELETE FROM linkings WHERE file = ?", [file.0])?;
                self.put_offers(file, Offerer::Routes, &[])?;
                self.delete_linked(file)?;
            }
            return Ok(());
        };
        self.run(
            "INSERT INTO placed VALUES (?1, ?2) ON CONFLICT DO UPDATE SET data = ?2 WHERE data <> ?2",
            (file.0, data),
        )?;
        self.note_unlinked(file);
        Ok(())
    }

    /// A file's linked symbols go with its others, so they have to be written again.
    pub(super) fn forget_linked(&self, file: FileId) -> Result<()> {
        self.run("DELETE FROM linkings WHERE file = ?", [file.0])?;
        self.note_unlinked(file);
        Ok(())
    }

    /// Has the file linked again, if the last statement changed a row.
    fn note_unlinked(&self, file: FileId) {
        if self.connection.changes() > 0 {
            self.unlinked.borrow_mut().files.push(file);
        }
    }

    /// Empty if there is no such row.
    fn blob(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<u8>> {
        let mut select = self.connection.prepare_cached(sql)?;
        Ok(select
            .query_row(params, |row| row.get(0))
            .optional()?
            .unwrap_or_default())
    }

    fn delete_linked(&self, file: FileId) -> Result<()> {
        let range = (
            NodeKey::new(file, NodeKey::FIRST_LINKED_SLOT),
            NodeKey::range(file).1,
        );
        self.run(
            "UPDATE sources SET node_count = node_count - (
               SELECT count(*) FROM symbols WHERE key BETWEEN ? AND ?)
             WHERE id = ?",
            (range.0.0, range.1.0, file.0),
        )?;
        self.delete_symbols(range)?;
        self.delete_uses(range)
    }
}

pub(super) fn decode<T: serde::de::DeserializeOwned>(data: &[u8]) -> Result<T> {
    postcard::from_bytes(data).map_err(|_| damaged("a file's contributions cannot be decoded"))
}
