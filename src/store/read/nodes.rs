//! Nodes by key, id, name, file and kind.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rusqlite::{Params, Row, params};

use super::{json_list, list, mask, optional_variant, variant};
use crate::model::{EdgeKind, Node, NodeKey, NodeKind, Result, Span, Visibility};
use crate::store::Reader;

/// The symbol is `s` and its file `f`.
const SELECT: &str = "SELECT s.key, s.id, s.kind, s.name, s.qualifier, f.path, f.language, s.start_line, s.end_line,
    s.start_column, s.end_column, s.flags, s.visibility, s.signature, s.docstring, s.return_type, s.decorators,
    s.type_parameters, f.indexed_at";
const FROM: &str = "FROM symbols s CROSS JOIN sources f ON f.id = s.key >> 20";

/// SQLite would take longer, as it copies each whole row to sort it.
fn sorted(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_unstable_by(|one, other| place(one).cmp(&place(other)));
    nodes
}

/// A file comes before its symbols, and a container before what it holds.
fn place(node: &Node) -> impl Ord {
    let Span {
        start_line,
        start_column,
        end_line,
        end_column,
    } = node.span;
    let (start, end) = ((start_line, start_column), Reverse((end_line, end_column)));
    (
        &node.file_path,
        node.kind != NodeKind::File,
        start,
        end,
        &node.id,
    )
}

fn read_node(row: &Row) -> rusqlite::Result<Node> {
    let name: String = row.get(3)?;
    let flags: u8 = row.get(11)?;
    Ok(Node {
        key: NodeKey(row.get(0)?),
        id: row.get(1)?,
        kind: variant(row, 2, NodeKind::from_repr)?,
        qualified_name: [row.get_ref(4)?.as_str()?, &name].concat(),
        name,
        file_path: row.get(5)?,
        language: row.get(6)?,
        span: Span {
            start_line: row.get(7)?,
            end_line: row.get(8)?,
            start_column: row.get(9)?,
            end_column: row.get(10)?,
        },
        is_exported: flags & 1 != 0,
        is_async: flags & 2 != 0,
        is_static: flags & 4 != 0,
        is_abstract: flags & 8 != 0,
        visibility: optional_variant(row, 12, Visibility::from_repr)?,
        signature: row.get(13)?,
        docstring: row.get(14)?,
        return_type: row.get(15)?,
        decorators: json_list(row, 16)?,
        type_parameters: json_list(row, 17)?,
        updated_at: row.get(18)?,
    })
}

fn kind_mask(kinds: &[NodeKind]) -> i64 {
    mask(kinds.iter().map(|&kind| kind as u8))
}

impl Reader<'_> {
    /// The nodes that meet a condition on the symbol `s` and its file `f`.
    pub(super) fn nodes_where(&self, condition: &str, params: impl Params) -> Result<Vec<Node>> {
        let sql = format!("{SELECT} {FROM} WHERE {condition}");
        self.rows(&sql, params, read_node).map(sorted)
    }

    pub fn node(&self, key: NodeKey) -> Result<Option<Node>> {
        static SQL: LazyLock<String> = LazyLock::new(|| format!("{SELECT} {FROM} WHERE s.key = ?"));
        self.row(&SQL, [key.0], read_node)
    }

    pub fn node_by_id(&self, id: &str) -> Result<Option<Node>> {
        Ok(self.nodes_where("s.id = ?", [id])?.pop())
    }

    /// Each node once. Unknown keys are left out.
    pub fn nodes(&self, keys: impl IntoIterator<Item = NodeKey>) -> Result<Vec<Node>> {
        self.nodes_where(
            "s.key IN (SELECT value FROM json_each(?))",
            [list(keys.into_iter().map(|key| key.0))],
        )
    }

    /// The same, which is quicker for many.
    pub fn unsorted_nodes(&self, keys: impl IntoIterator<Item = NodeKey>) -> Result<Vec<Node>> {
        let sql = format!("{SELECT} {FROM} WHERE s.key IN (SELECT value FROM json_each(?))");
        self.rows(&sql, [list(keys.into_iter().map(|key| key.0))], read_node)
    }

    pub fn nodes_by_ids(&self, ids: &[String]) -> Result<Vec<Node>> {
        self.nodes_where("s.id IN (SELECT value FROM json_each(?))", [list(ids)])
    }

    /// Exact, in letter case too.
    pub fn nodes_named(&self, name: &str) -> Result<Vec<Node>> {
        self.nodes_where("s.name = ?", [name])
    }

    /// In no order. The index alone tells them.
    pub fn keys_named(&self, name: &str) -> Result<Vec<NodeKey>> {
        let sql = "SELECT key FROM symbols WHERE name = ?";
        self.rows(sql, [name], |row| row.get(0).map(NodeKey))
    }

    pub fn nodes_by_qualified_name(&self, qualified_name: &str) -> Result<Vec<Node>> {
        // Only names are indexed, and a name may itself hold a separator, as that of an import or a
        // route does.
        let after_separators = qualified_name
            .match_indices([':', '/'])
            .map(|(at, _)| &qualified_name[at + 1..]);
        let names = list(after_separators.take(256).chain([qualified_name]));
        let condition = "s.name IN (SELECT value FROM json_each(?)) AND s.qualifier || s.name = ?";
        self.nodes_where(condition, params![names, qualified_name])
    }

    /// The nodes whose name starts with the text, in the same letter case.
    pub fn nodes_with_name_prefix(&self, prefix: &str) -> Result<Vec<Node>> {
        self.nodes_where("s.name >= ?1 AND s.name < ?1 || char(1114111)", [prefix])
    }

    /// The keys of the nodes whose name starts with the text in any letter case, in no order. It
    /// follows only the spellings that some name has, a letter at a time.
    pub fn keys_with_name_start(&self, text: &str) -> Result<Vec<NodeKey>> {
        let sql = "SELECT key FROM symbols WHERE name >= ?1 AND name < ?1 || char(1114111)";
        let mut select = self.connection.prepare_cached(sql)?;
        let mut spellings = vec![String::new()];
        for letter in text.chars() {
            let mut cases = vec![
                letter.to_string(),
                letter.to_lowercase().collect(),
                letter.to_uppercase().collect(),
            ];
            cases.sort_unstable();
            cases.dedup();
            for start in std::mem::take(&mut spellings) {
                for spelling in cases.iter().map(|case| format!("{start}{case}")) {
                    spellings.extend(select.exists([&spelling])?.then_some(spelling));
                }
            }
        }
        let keys = spellings
            .iter()
            .map(|spelling| self.rows(sql, [spelling], |row| row.get(0).map(NodeKey)));
        Ok(keys.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The keys of the nodes whose name passes a test, in no order. It reads every name.
    pub fn keys_whose_name(&self, mut passes: impl FnMut(&str) -> bool) -> Result<Vec<NodeKey>> {
        let mut statement = self
            .connection
            .prepare_cached("SELECT key, name FROM symbols")?;
        let mut rows = statement.query([])?;
        let mut keys = Vec::new();
        while let Some(row) = rows.next()? {
            if passes(row.get_ref(1)?.as_str().map_err(rusqlite::Error::from)?) {
                keys.push(NodeKey(row.get(0)?));
            }
        }
        Ok(keys)
    }

    /// All of a file's nodes, its own first.
    pub fn nodes_in_file(&self, path: &str) -> Result<Vec<Node>> {
        self.nodes_of_kinds_in_file(path, &[])
    }

    /// No kinds means all.
    pub fn nodes_of_kinds_in_file(&self, path: &str, kinds: &[NodeKind]) -> Result<Vec<Node>> {
        let from = "FROM sources f CROSS JOIN symbols s ON s.key >= f.id << 20 AND s.key < (f.id + 1) << 20";
        let sql = format!("{SELECT} {from} WHERE f.path = ? AND (1 << s.kind) & ?");
        self.rows(&sql, params![path, kind_mask(kinds)], read_node)
            .map(sorted)
    }

    /// No kinds means all.
    pub fn nodes_of_kinds(&self, kinds: &[NodeKind]) -> Result<Vec<Node>> {
        self.nodes_where("(1 << s.kind) & ?", [kind_mask(kinds)])
    }

    /// The nodes that no edge but `contains` leads to. No kinds means all.
    pub fn unreferenced_nodes(&self, kinds: &[NodeKind]) -> Result<Vec<Node>> {
        let condition = "(1 << s.kind) & ? AND NOT EXISTS (SELECT 1 FROM links WHERE target = s.key AND kind <> ?)";
        self.nodes_where(
            condition,
            params![kind_mask(kinds), EdgeKind::Contains as u8],
        )
    }
}
