//! Edges into and out of a node, and what they add up to between files.

use std::sync::LazyLock;

use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;

use super::{mask, variant};
use crate::model::{Edge, EdgeKind, FileId, NodeKey, NodeKind, Position, Result, Rule};
use crate::store::Reader;
use crate::store::schema::RUNS;

/// The edges, `contains` aside, that lead from one file to another.
#[derive(Clone, Debug, Serialize)]
pub struct FileLink {
    pub source: String,
    pub target: String,
    /// How many of them a scope, an import or a type proves.
    pub proven: u32,
    pub inferred: u32,
}

/// An edge that leaves its file, with what tells how its target can be named.
pub struct Crossing {
    pub source: NodeKey,
    pub kind: EdgeKind,
    pub at: Option<Position>,
    pub rule: Option<Rule>,
    pub target: NodeKey,
    pub target_kind: NodeKind,
    pub target_is_static: bool,
    pub target_is_qualified: bool,
}

impl Crossing {
    pub fn line(&self) -> Option<u32> {
        self.at.map(|at| at.line)
    }
}

const SELECT: &str = "SELECT l.source, l.target, s.id, t.id, l.kind, l.line, l.col, l.rule, l.via";
const ENDS: &str =
    "CROSS JOIN symbols s ON s.key = l.source CROSS JOIN symbols t ON t.key = l.target";

/// The end of an edge that it is sought by.
#[derive(Clone, Copy)]
enum End {
    Source,
    Target,
}

impl End {
    /// The tables that give the links `l`, the column to search by, and that of the other end.
    fn sql(self) -> (&'static str, &'static str, &'static str) {
        match self {
            End::Source => (RUNS, "r.source", "l.target"),
            End::Target => ("links l", "l.target", "l.source"),
        }
    }
}

fn read_edge(row: &Row) -> rusqlite::Result<Edge> {
    let (line, column): (Option<u32>, Option<u32>) = (row.get(5)?, row.get(6)?);
    Ok(Edge {
        source_key: NodeKey(row.get(0)?),
        target_key: NodeKey(row.get(1)?),
        source: row.get(2)?,
        target: row.get(3)?,
        kind: variant(row, 4, EdgeKind::from_repr)?,
        at: line
            .zip(column)
            .map(|(line, column)| Position { line, column }),
        rule: row.get_ref(7)?.as_str_or_null()?.map(Rule::named),
        via: row.get::<_, Option<i64>>(8)?.map(NodeKey),
    })
}

fn kind_mask(kinds: &[EdgeKind]) -> i64 {
    mask(kinds.iter().map(|&kind| kind as u8))
}

type WantsFile<'w> = &'w mut dyn FnMut(FileId) -> Result<bool>;

/// Whether the link `l` is a call, or leads from a route to its handler.
fn is_call() -> String {
    let (calls, references, route) = (
        EdgeKind::Calls as u8,
        EdgeKind::References as u8,
        NodeKind::Route as u8,
    );
    // Routes are added by linking, which saves looking at the source of any other reference.
    let linked = NodeKey::FIRST_LINKED_SLOT;
    format!(
        "(l.kind = {calls} OR l.kind = {references} AND l.source & {linked} AND (SELECT kind FROM symbols WHERE key = l.source) = {route})"
    )
}

fn others(mut keys: Vec<NodeKey>, own: NodeKey) -> Vec<NodeKey> {
    keys.sort_unstable();
    keys.dedup();
    keys.retain(|&key| key != own);
    keys
}

impl Reader<'_> {
    /// One edge for each site, in the order of the sites. No kinds means all.
    pub fn edges_from(&self, source: NodeKey, kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        let sql = format!(
            "{SELECT} FROM {RUNS} {ENDS}
             CROSS JOIN sources f ON f.id = l.target >> 20 WHERE r.source = ? AND (1 << l.kind) & ?
             ORDER BY l.line, l.col, l.kind, f.path, t.start_line, t.start_column, t.id"
        );
        self.rows(&sql, params![source.0, kind_mask(kinds)], read_edge)
    }

    /// One edge for each site, by the path and position of the site. No kinds means all.
    pub fn edges_to(&self, target: NodeKey, kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        let sql = format!(
            "{SELECT} FROM links l {ENDS}
             CROSS JOIN sources f ON f.id = l.source >> 20
             WHERE l.target = ? AND l.key BETWEEN ? AND ? AND (1 << l.kind) & ?
             ORDER BY f.path, coalesce(l.line, s.start_line), l.col, l.kind, s.start_line, s.start_column, s.id"
        );
        // What contains a node is found by the node's own file.
        let (first, last) = match kinds {
            [EdgeKind::Contains] => NodeKey::range(target.file()),
            _ => (NodeKey(0), NodeKey(i64::MAX)),
        };
        self.rows(
            &sql,
            [target.0, first.0, last.0, kind_mask(kinds)],
            read_edge,
        )
    }

    /// The source and position of each edge to a node that has one, in no order.
    pub fn sites_to(&self, target: NodeKey) -> Result<Vec<(NodeKey, Position)>> {
        let sql = "SELECT source, line, col FROM links WHERE target = ? AND line IS NOT NULL";
        self.rows(sql, [target.0], |row| {
            let (line, column) = (row.get(1)?, row.get(2)?);
            Ok((NodeKey(row.get(0)?), Position { line, column }))
        })
    }

    /// It counts no further than `most`.
    pub fn count_edges_to(
        &self,
        target: NodeKey,
        kinds: &[EdgeKind],
        most: usize,
    ) -> Result<usize> {
        let sql = "SELECT 1 FROM links WHERE target = ? AND (1 << kind) & ?";
        self.count(sql, [target.0, kind_mask(kinds)], most)
    }

    /// The other nodes that a node calls, or a route's handlers: each once, in the files that are
    /// wanted.
    pub fn callee_keys(&self, source: NodeKey, is_wanted: WantsFile) -> Result<Vec<NodeKey>> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!(
                "SELECT l.target FROM {RUNS} WHERE r.source = ? AND {}",
                is_call()
            )
        });
        let mut found = Vec::new();
        for target in self.rows(&SQL, [source.0], |row| row.get(0).map(NodeKey))? {
            found.extend(is_wanted(target.file())?.then_some(target));
        }
        Ok(others(found, source))
    }

    /// Up to so many of the files with an edge to a node. The index alone tells them.
    pub fn files_using(&self, target: NodeKey, most: usize) -> Result<Vec<FileId>> {
        let sql = "SELECT key FROM links WHERE target = ?";
        let mut select = self.connection.prepare_cached(sql)?;
        let (mut rows, mut files) = (select.query([target.0])?, Vec::new());
        while files.len() < most
            && let Some(row) = rows.next()?
        {
            let file = NodeKey(row.get(0)?).file();
            files.extend((files.last() != Some(&file)).then_some(file));
        }
        Ok(files)
    }

    /// The other nodes that call a node, and the routes that it handles: each once, in the files
    /// that are wanted.
    pub fn caller_keys(&self, target: NodeKey, is_wanted: WantsFile) -> Result<Vec<NodeKey>> {
        static SQL: LazyLock<String> =
            LazyLock::new(|| format!("SELECT source FROM links l WHERE key = ? AND {}", is_call()));
        let mut select = self.connection.prepare_cached(&SQL)?;
        let mut found = Vec::new();
        // The index alone tells in which file a call is, so the thousands in tests are never read.
        for key in self.rows(
            "SELECT key FROM links WHERE target = ?",
            [target.0],
            |row| row.get(0).map(NodeKey),
        )? {
            if is_wanted(key.file())? {
                found.extend(
                    select
                        .query_row([key.0], |row| row.get(0).map(NodeKey))
                        .optional()?,
                );
            }
        }
        Ok(others(found, target))
    }

    /// The other files that any edge but `contains` leads to from this one.
    pub fn file_dependencies(&self, path: &str) -> Result<Vec<String>> {
        self.joined_files(path, End::Source)
    }

    /// The other files from which any edge but `contains` leads to this one.
    pub fn file_dependents(&self, path: &str) -> Result<Vec<String>> {
        self.joined_files(path, End::Target)
    }

    fn joined_files(&self, path: &str, end: End) -> Result<Vec<String>> {
        let (links, near, far) = end.sql();
        let sql = format!(
            "SELECT path FROM sources WHERE path <> ?1 AND id IN (
               SELECT {far} >> 20 FROM sources f CROSS JOIN {links}
               WHERE f.path = ?1 AND {near} >= f.id << 20 AND {near} < (f.id + 1) << 20 AND l.kind <> ?2)
             ORDER BY path"
        );
        self.rows(&sql, params![path, EdgeKind::Contains as u8], |row| {
            row.get(0)
        })
    }

    /// The edges, `contains` aside, from a file to any other, in no order.
    pub fn crossings_from(&self, file: FileId) -> Result<Vec<Crossing>> {
        self.crossings(file, End::Source)
    }

    /// The edges, `contains` aside, into a file from any other, in no order.
    pub fn crossings_to(&self, file: FileId) -> Result<Vec<Crossing>> {
        self.crossings(file, End::Target)
    }

    fn crossings(&self, file: FileId, end: End) -> Result<Vec<Crossing>> {
        let (links, near, far) = end.sql();
        let sql = format!(
            "SELECT l.kind, l.line, l.col, l.rule, l.target, t.kind, t.flags & 4 <> 0, t.qualifier <> '', l.source
             FROM {links} CROSS JOIN symbols t ON t.key = l.target
             WHERE {near} BETWEEN ?1 AND ?2 AND +{far} NOT BETWEEN ?1 AND ?2 AND l.kind <> ?3"
        );
        let (first, last) = NodeKey::range(file);
        let arguments = params![first.0, last.0, EdgeKind::Contains as u8];
        self.rows(&sql, arguments, |row| {
            let (line, column): (Option<u32>, Option<u32>) = (row.get(1)?, row.get(2)?);
            Ok(Crossing {
                source: NodeKey(row.get(8)?),
                kind: variant(row, 0, EdgeKind::from_repr)?,
                at: line
                    .zip(column)
                    .map(|(line, column)| Position { line, column }),
                rule: row.get_ref(3)?.as_str_or_null()?.map(Rule::named),
                target: NodeKey(row.get(4)?),
                target_kind: variant(row, 5, NodeKind::from_repr)?,
                target_is_static: row.get(6)?,
                target_is_qualified: row.get(7)?,
            })
        })
    }

    /// The whole graph of files. It reads every edge.
    pub fn file_links(&self) -> Result<Vec<FileLink>> {
        let sql = "SELECT s.path, t.path, l.total - l.inferred, l.inferred FROM (
               SELECT source >> 20 AS near, target >> 20 AS far, count(*) AS total, count(rule) AS inferred
               FROM links WHERE kind <> ? AND near <> far GROUP BY near, far) l
             JOIN sources s ON s.id = l.near JOIN sources t ON t.id = l.far ORDER BY s.path, t.path";
        self.rows(sql, [EdgeKind::Contains as u8], |row| {
            Ok(FileLink {
                source: row.get(0)?,
                target: row.get(1)?,
                proven: row.get(2)?,
                inferred: row.get(3)?,
            })
        })
    }

    /// The ids of the nodes that the most others lead to, `contains` aside, and how many do.
    pub fn most_depended_on(&self, limit: usize) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT s.id, l.dependents FROM (
               SELECT target, count(DISTINCT source) AS dependents FROM links
               WHERE kind <> ? AND source <> target GROUP BY target) l
             JOIN symbols s ON s.key = l.target JOIN sources f ON f.id = s.key >> 20
             ORDER BY l.dependents DESC, f.path, s.start_line, s.start_column, s.id LIMIT ?";
        self.rows(
            sql,
            params![EdgeKind::Contains as u8, super::limit(limit)],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )
    }
}
