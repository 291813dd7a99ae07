//! What files contribute to linking, and the rows that it gives back to them.

use super::{LinkedRows, Writer, damaged};
use crate::frameworks::Contributor;
use crate::model::{FileId, NodeKey, Result};

impl Writer<'_> {
    /// The contributions of all files by path, each with the digest of its linked rows. It gives
    /// none if linking would change nothing.
    pub fn contributions_to_link(&self) -> Result<(Vec<Contributor>, Vec<Option<i64>>)> {
        let mut all = (Vec::new(), Vec::new());
        if !self.needs_linking.take() {
            return Ok(all);
        }
        let sql = "SELECT file, path, data, linked FROM contributions CROSS JOIN sources ON id = file ORDER BY path";
        let mut select = self.connection.prepare_cached(sql)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let contributions = postcard::from_bytes(&row.get::<_, Vec<u8>>(2)?)
                .map_err(|_| damaged("a file's contributions cannot be decoded"))?;
            all.0.push(Contributor {
                file: FileId(row.get(0)?),
                path: row.get(1)?,
                contributions,
            });
            all.1.push(row.get(3)?);
        }
        Ok(all)
    }

    /// Says whether the rows differ from the stored ones.
    pub fn put_linked(&self, file: FileId, rows: &LinkedRows, stored: Option<i64>) -> Result<bool> {
        let digest = rows.digest();
        if stored == Some(digest) {
            return Ok(false);
        }
        if !self.is_build() {
            self.delete_linked(file)?;
        }
        self.insert_symbols(file, &rows.symbols, &rows.words)?;
        self.insert_uses(
            NodeKey::new(file, NodeKey::FIRST_LINKED_SLOT),
            &rows.links,
            &rows.possible,
        )?;
        self.run(
            "UPDATE sources SET node_count = node_count + ? WHERE id = ?",
            (rows.symbols.len() as i64, file.0),
        )?;
        self.run(
            "UPDATE contributions SET linked = ? WHERE file = ?",
            (digest, file.0),
        )?;
        Ok(true)
    }

    pub(super) fn put_contributions(&self, file: FileId, data: Option<&[u8]>) -> Result<()> {
        match data {
            Some(data) => self.run(
                "INSERT INTO contributions VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE SET data = ?2 WHERE data <> ?2",
                (file.0, data),
            )?,
            None => self.run("DELETE FROM contributions WHERE file = ?", [file.0])?,
        }
        if self.note_changes() && data.is_none() {
            self.delete_linked(file)?;
        }
        Ok(())
    }

    /// A file's linked symbols go with its others, so they have to be written again.
    pub(super) fn forget_linked(&self, file: FileId) -> Result<()> {
        self.run(
            "UPDATE contributions SET linked = NULL WHERE file = ?",
            [file.0],
        )?;
        self.note_changes();
        Ok(())
    }

    /// Says whether the last statement changed a row.
    fn note_changes(&self) -> bool {
        let has_changed = self.connection.changes() > 0;
        self.needs_linking.update(|needs| needs || has_changed);
        has_changed
    }

    fn delete_linked(&self, file: FileId) -> Result<()> {
        let range = (
            NodeKey::new(file, NodeKey::FIRST_LINKED_SLOT),
            NodeKey::range(file).1,
        );
        self.run(
            "UPDATE sources SET node_count = node_count - (SELECT count(*) FROM symbols WHERE key BETWEEN ? AND ?)
             WHERE id = ?",
            (range.0.0, range.1.0, file.0),
        )?;
        self.delete_symbols(range)?;
        self.delete_uses(range)
    }
}
