//! Uses without a certain target in the project: the possible ones, and those that lead outside.

use rusqlite::{Params, Row};

use super::variant;
use crate::model::{Doubt, EdgeKind, NodeKey, Position, Result};
use crate::store::Reader;

/// A use that may lead to any definition of its name. It is never an edge.
#[derive(Clone, Debug)]
pub struct PossibleUse {
    pub source_key: NodeKey,
    /// The id of the symbol that holds the use.
    pub source: String,
    pub name: String,
    pub kind: EdgeKind,
    pub doubt: Doubt,
    pub at: Position,
    pub file_path: String,
    pub language: String,
    /// Set where only this one of its name can be meant.
    pub target: Option<NodeKey>,
    /// The symbol around the lambda that it would lead through.
    pub via: Option<NodeKey>,
}

fn read_use(row: &Row) -> rusqlite::Result<PossibleUse> {
    Ok(PossibleUse {
        source_key: NodeKey(row.get(0)?),
        source: row.get(1)?,
        name: row.get(2)?,
        kind: variant(row, 3, EdgeKind::from_repr)?,
        doubt: variant(row, 4, Doubt::from_repr)?,
        at: Position {
            line: row.get(5)?,
            column: row.get(6)?,
        },
        file_path: row.get(7)?,
        language: row.get(8)?,
        target: row.get::<_, Option<i64>>(9)?.map(NodeKey),
        via: row.get::<_, Option<i64>>(10)?.map(NodeKey),
    })
}

impl Reader<'_> {
    fn possible_where(&self, condition: &str, params: impl Params) -> Result<Vec<PossibleUse>> {
        let sql = format!(
            "SELECT p.source, s.id, p.name, p.kind, p.doubt, p.line, p.col, f.path, f.language,
               p.target, p.via FROM possible p
             CROSS JOIN symbols s ON s.key = p.source CROSS JOIN sources f ON f.id = p.source >> 20
             WHERE {condition} ORDER BY f.path, p.line, p.col, p.name"
        );
        self.rows(&sql, params, read_use)
    }

    /// Not those through a lambda, since the symbol around that has the use itself.
    pub fn possible_uses_named(&self, name: &str) -> Result<Vec<PossibleUse>> {
        self.possible_where("p.name = ? AND p.via IS NULL", [name])
    }

    /// How many [`Reader::possible_uses_named`] gives. It counts no further than `most`.
    pub fn count_possible_uses(&self, name: &str, most: usize) -> Result<usize> {
        let sql = "SELECT 1 FROM possible WHERE name = ? AND via IS NULL";
        self.count(sql, [name], most)
    }

    pub fn possible_uses_from(&self, source: NodeKey) -> Result<Vec<PossibleUse>> {
        let (first, last) = NodeKey::range(source.file());
        self.possible_where(
            "p.key BETWEEN ? AND ? AND p.source = ?",
            [first.0, last.0, source.0],
        )
    }

    pub fn possible_uses_in_file(&self, path: &str) -> Result<Vec<PossibleUse>> {
        let condition = "p.key >= (SELECT id << 20 FROM sources WHERE path = ?1)
             AND p.key < (SELECT (id + 1) << 20 FROM sources WHERE path = ?1)";
        self.possible_where(condition, [path])
    }

    /// The distinct names that possible uses have, sorted.
    pub fn possible_names(&self) -> Result<Vec<String>> {
        self.rows(
            "SELECT DISTINCT name FROM possible ORDER BY name",
            [],
            |row| row.get(0),
        )
    }
}
