//! Writes and deletes the rows that one file owns.

use rusqlite::types::ValueRef;
use rusqlite::{OptionalExtension, params, params_from_iter};
use strum::VariantArray;

use super::linking::Offerer;
use super::{FileRow, ResolutionRows, SymbolRow, Writer};
use crate::extract::Key;
use crate::model::{EdgeKind, FileId, NodeKey, Problem, Result, Rule};
use crate::resolve::{Link, Possible};

impl Writer<'_> {
    /// Write files in the order of their ids. The search index starts a new segment whenever keys
    /// go down, and also at any statement that may write several rows, which is why this has no
    /// `INSERT OR REPLACE`.
    pub fn put_file(&self, file: &FileRow, now: i64) -> Result<()> {
        if !self.is_build() {
            self.delete_record(file.id)?;
            if file.unit.is_none() {
                self.delete_resolution(file.id)?;
            }
        }
        let FileRow {
            id,
            path,
            language,
            content_hash,
            modified_at,
            generated,
            ..
        } = file;
        let (size, node_count, errors) = (
            file.size as i64,
            file.symbols.len() as i64,
            json_list(&file.problems),
        );
        self.run(
            "INSERT INTO sources (id, path, language, content_hash, size, modified_at, indexed_at,
               node_count, generated, errors) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id.0,
                path,
                language,
                content_hash,
                size,
                modified_at,
                now,
                node_count,
                generated,
                errors
            ],
        )?;
        if let Some(unit) = &file.unit {
            self.run("INSERT INTO units VALUES (?, ?)", params![id.0, unit.0])?;
        }
        self.insert_symbols(file.id, &file.symbols)?;
        file.symbols.iter().try_for_each(|it| {
            let words = it.words.clone().map(|range| &file.words[range]);
            self.insert_words(NodeKey::new(file.id, it.slot), words)
        })
    }

    /// Its published keys are withdrawn apart.
    pub fn delete_file(&self, file: FileId) -> Result<()> {
        self.delete_record(file)?;
        self.delete_resolution(file)
    }

    /// Adds a problem to a file's record, unless it is there.
    pub fn add_problem(&self, file: FileId, problem: &Problem) -> Result<()> {
        self.run(
            "UPDATE sources SET errors = json_insert(coalesce(errors, '[]'), '$[#]', json(?2))
             WHERE id = ?1 AND NOT instr(coalesce(errors, ''), ?2)",
            params![file.0, serde_json::json!(problem).to_string()],
        )
    }

    /// Takes the problems whose message starts so out of the records of the sorted files.
    pub fn remove_problems(&self, files: &[FileId], start: &str) -> Result<()> {
        let sql = "SELECT id FROM sources WHERE errors IS NOT NULL AND instr(errors, ?)";
        let troubled: Vec<FileId> = self
            .reader()
            .gather(sql, [start], |row| row.get(0).map(FileId))?;
        for file in troubled.iter().filter(|it| files.binary_search(it).is_ok()) {
            self.run(
                "UPDATE sources SET errors = (SELECT nullif(json_group_array(json(value)), '[]')
                   FROM json_each(errors) WHERE instr(value ->> 'message', ?2) <> 1) WHERE id = ?1",
                params![file.0, start],
            )?;
        }
        Ok(())
    }

    pub fn publish(&self, keys: &[(Key, FileId)]) -> Result<()> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR IGNORE INTO published_keys VALUES (?, ?)")?;
        Ok(keys
            .iter()
            .try_for_each(|(key, file)| insert.execute((key, file.0)).map(drop))?)
    }

    pub fn withdraw(&self, keys: &[(Key, FileId)]) -> Result<()> {
        let mut delete = self
            .connection
            .prepare_cached("DELETE FROM published_keys WHERE key = ? AND file = ?")?;
        Ok(keys
            .iter()
            .try_for_each(|(key, file)| delete.execute((key, file.0)).map(drop))?)
    }

    pub fn put_resolution(&self, file: FileId, rows: &ResolutionRows) -> Result<()> {
        let mut select = self
            .connection
            .prepare_cached("SELECT digest FROM resolutions WHERE file = ?")?;
        let stored: Option<i64> = select.query_row([file.0], |row| row.get(0)).optional()?;
        self.run(
            "INSERT OR REPLACE INTO resolutions VALUES (?, ?, ?)",
            params![file.0, rows.digest, rows.lookups],
        )?;
        if stored.is_some() {
            self.run("DELETE FROM barrels WHERE file = ?", [file.0])?;
        }
        if !rows.barrel_lookups.is_empty() {
            self.run(
                "INSERT INTO barrels VALUES (?, ?)",
                (file.0, &rows.barrel_lookups),
            )?;
        }
        if stored == Some(rows.digest) {
            return Ok(());
        }
        if stored.is_some() {
            self.delete_resolved_rows(file)?;
        }
        if stored.is_some() || rows.placed.is_some() {
            self.put_placed(file, rows.placed.as_deref())?;
        }
        if stored.is_some() || !rows.offers.is_empty() {
            self.put_offers(file, Offerer::Rules, &rows.offers)?;
        }
        self.insert_uses(NodeKey::new(file, 0), &rows.links, &rows.possible)?;
        let mut insert = self
            .connection
            .prepare_cached("INSERT OR REPLACE INTO external VALUES (?, ?)")?;
        Ok(rows
            .external
            .iter()
            .try_for_each(|it| insert.execute((it.source.0, &it.paths)).map(drop))?)
    }

    pub(super) fn insert_uses(
        &self,
        first: NodeKey,
        links: &[Link],
        possible: &[Possible],
    ) -> Result<()> {
        self.insert_links(first, links)?;
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO possible VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (key, it) in (first.0..).zip(possible) {
            insert.execute((
                key,
                it.source.0,
                &it.name,
                it.kind as u8,
                it.doubt as u8,
                it.at.line,
                it.at.column,
                it.target.map(|target| target.0),
                it.via.map(|via| via.0),
            ))?;
        }
        Ok(())
    }

    /// Several rows to a statement take half the time, and it is this one thread that resolving
    /// waits for.
    fn insert_links(&self, first: NodeKey, mut links: &[Link]) -> Result<()> {
        let runs = links.chunk_by(|one, other| one.source == other.source);
        let runs = runs
            .flat_map(|run| (0..run.len()).map(move |at| (at == 0).then_some(run.len() as i64)));
        let (mut keys, base) = ((first.0..).zip(runs), NodeKey::new(first.file(), 0).0);
        for count in [32, 4, 1] {
            let batches = links.chunks_exact(count);
            links = batches.remainder();
            // `OR FAIL` spares a journal for each statement. Any failure undoes the whole
            // transaction anyway.
            let sql = format!(
                "INSERT OR FAIL INTO stored_links VALUES {}",
                vec!["(?, ?, ?, ?, ?, ?, ?, ?)"; count].join(",")
            );
            let mut insert = self.connection.prepare_cached(&sql)?;
            for batch in batches {
                let rows = batch.iter().zip(&mut keys).flat_map(|(link, (key, run))| {
                    let (site, far_column) = site_of(link);
                    let number =
                        |number: Option<i64>| number.map_or(ValueRef::Null, ValueRef::Integer);
                    [
                        ValueRef::Integer(key),
                        ValueRef::Integer(link.source.0 - base),
                        ValueRef::Integer(link.target.0 - base),
                        ValueRef::Integer(site),
                        number(run),
                        link.rule.map(Rule::as_str).into(),
                        number(link.via.map(|via| via.0)),
                        number(far_column),
                    ]
                });
                insert.execute(params_from_iter(rows))?;
            }
        }
        Ok(())
    }

    pub(super) fn insert_words(&self, key: NodeKey, [names, about, body]: [&str; 3]) -> Result<()> {
        let sql = "INSERT INTO words (rowid, names, about, body) VALUES (?, ?, ?, ?)";
        self.run(sql, (key.0, names, about, body))
    }

    pub(super) fn insert_symbols(&self, file: FileId, symbols: &[SymbolRow]) -> Result<()> {
        let sql = "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let mut insert = self.connection.prepare_cached(sql)?;
        for SymbolRow {
            slot, id, symbol, ..
        } in symbols
        {
            let key = NodeKey::new(file, *slot).0;
            let flags = u8::from(symbol.is_exported)
                | u8::from(symbol.is_async) << 1
                | u8::from(symbol.is_static) << 2
                | u8::from(symbol.is_abstract) << 3;
            insert.execute(params![
                key,
                id,
                symbol.kind as u8,
                symbol.name,
                symbol.qualifier,
                symbol.span.start_line,
                symbol.span.end_line,
                symbol.span.start_column,
                symbol.span.end_column,
                flags,
                symbol.visibility.map(|visibility| visibility as u8),
                symbol.signature,
                symbol.docstring,
                symbol.return_type,
                json_list(&symbol.decorators),
                json_list(&symbol.type_parameters),
            ])?;
        }
        Ok(())
    }

    fn delete_record(&self, file: FileId) -> Result<()> {
        self.delete_symbols(NodeKey::range(file))?;
        self.forget_linked(file)?;
        self.run("DELETE FROM units WHERE file = ?", [file.0])?;
        self.run("DELETE FROM sources WHERE id = ?", [file.0])
    }

    fn delete_resolution(&self, file: FileId) -> Result<()> {
        self.run("DELETE FROM resolutions WHERE file = ?", [file.0])?;
        self.run("DELETE FROM barrels WHERE file = ?", [file.0])?;
        self.put_placed(file, None)?;
        self.put_offers(file, Offerer::Rules, &[])?;
        self.delete_resolved_rows(file)
    }

    pub(super) fn delete_symbols(&self, (first, last): (NodeKey, NodeKey)) -> Result<()> {
        let sql =
            "DELETE FROM words WHERE rowid IN (SELECT key FROM symbols WHERE key BETWEEN ? AND ?)";
        self.run(sql, [first.0, last.0])?;
        self.run(
            "DELETE FROM symbols WHERE key BETWEEN ? AND ?",
            [first.0, last.0],
        )
    }

    pub(super) fn delete_uses(&self, (first, last): (NodeKey, NodeKey)) -> Result<()> {
        self.run(
            "DELETE FROM stored_links WHERE key BETWEEN ? AND ?",
            [first.0, last.0],
        )?;
        self.run(
            "DELETE FROM possible WHERE key BETWEEN ? AND ?",
            [first.0, last.0],
        )
    }

    fn delete_resolved_rows(&self, file: FileId) -> Result<()> {
        let (first, last) = (
            NodeKey::new(file, 0),
            NodeKey::new(file, NodeKey::FIRST_LINKED_SLOT - 1),
        );
        self.delete_uses((first, last))?;
        self.run(
            "DELETE FROM external WHERE source BETWEEN ? AND ?",
            [first.0, last.0],
        )
    }
}

/// The columns `site` and `far_column`.
fn site_of(link: &Link) -> (i64, Option<i64>) {
    const _: () = assert!(EdgeKind::VARIANTS.len() <= 16);
    let (line, column) = link
        .at
        .map_or((0, 0), |at| (i64::from(at.line) + 1, i64::from(at.column)));
    let site = line << 12 | (column & 255) << 4 | link.kind as i64;
    (site, (column > 255).then_some(column))
}

fn json_list(items: &[impl serde::Serialize]) -> Option<String> {
    (!items.is_empty()).then(|| serde_json::json!(items).to_string())
}
