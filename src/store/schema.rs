//! Creates the tables, their indexes, and the views that other programs read.

use std::fmt::Display;

use rusqlite::Connection;
use strum::VariantArray;

use super::FORMAT;
use crate::model::{Edge, EdgeKind, NodeKey, NodeKind, Result, Rule, Visibility};

// The SQL spells the mask that gives a file's first key.
const _: () = assert!(-1 << NodeKey::SLOT_BITS == -1048576);

pub(super) const SYMBOL_INDEXES: &str = "
    CREATE UNIQUE INDEX IF NOT EXISTS symbols_by_id ON symbols (id);
    CREATE INDEX IF NOT EXISTS symbols_by_name ON symbols (name);";

pub(super) const LINK_INDEXES: [&str; 2] = [
    "CREATE INDEX links_by_target ON stored_links (CAST((key & -1048576) + target_offset AS INTEGER))",
    "CREATE INDEX possible_by_name ON possible (name) WHERE via IS NULL",
];

/// The links `l`, each with the first of its run as `r`. Only `r.source` can be searched by.
pub(super) const RUNS: &str = "links r CROSS JOIN links l
    ON r.run IS NOT NULL AND l.key BETWEEN r.key AND r.key + r.run - 1";

/// Everything but the indexes whose rows come in no order, which a bulk load builds last.
pub(super) fn create(connection: &Connection) -> Result<()> {
    connection.pragma_update(None, "user_version", FORMAT)?;
    connection.execute_batch(include_str!("schema.sql"))?;
    Ok(connection.execute_batch(&views())?)
}

/// Each view is a plain join, which SQLite flattens into the reader's query, so that it can use the
/// indexes. The `+` and the likelihoods tell it that a run is the way from a source to its edges.
fn views() -> String {
    let node_kind = case(
        "s.kind",
        NodeKind::VARIANTS.iter().map(|&kind| (kind as u8, kind)),
    );
    let visibility = case(
        "s.visibility",
        Visibility::VARIANTS.iter().map(|&it| (it as u8, it)),
    );
    let edge_kind = case(
        "l.kind",
        EdgeKind::VARIANTS.iter().map(|&kind| (kind as u8, kind)),
    );
    let by_rule = |field| {
        let inferred =
            edge_field(Some(Rule::Named("RULE")), field).replace("RULE", "' || l.rule || '");
        format!(
            "iif(l.rule IS NULL, '{}', '{inferred}')",
            edge_field(None, field)
        )
    };
    let (metadata, provenance) = (by_rule("metadata"), by_rule("provenance"));
    let (slot_bits, contains) = (NodeKey::SLOT_BITS, EdgeKind::Contains as u8);
    format!(
        "CREATE VIEW nodes AS
         SELECT s.id AS id, {node_kind} AS kind, s.name AS name, s.qualifier || s.name AS qualified_name,
           f.path AS file_path, f.language AS language, s.start_line AS start_line, s.end_line AS end_line,
           s.start_column AS start_column, s.end_column AS end_column, s.docstring AS docstring,
           s.signature AS signature, {visibility} AS visibility, s.flags & 1 AS is_exported,
           s.flags >> 1 & 1 AS is_async, s.flags >> 2 & 1 AS is_static, s.flags >> 3 & 1 AS is_abstract,
           s.decorators AS decorators, s.type_parameters AS type_parameters, s.return_type AS return_type,
           f.indexed_at AS updated_at
         FROM symbols s JOIN sources f
           ON f.id = s.key >> {slot_bits} AND s.key BETWEEN f.id << {slot_bits} AND (f.id + 1 << {slot_bits}) - 1;

         CREATE VIEW edges AS
         SELECT l.key AS id, s.id AS source, t.id AS target, {edge_kind} AS kind,
           CASE WHEN l.kind <> {contains} THEN {metadata} END AS metadata, l.line AS line, l.col AS col,
           {provenance} AS provenance
         FROM links l JOIN links r
           ON r.source = +l.source AND r.run IS NOT NULL
             AND likelihood(l.key >= r.key, 0.002) AND likelihood(l.key < r.key + r.run, 0.002)
         JOIN symbols s ON s.key = r.source JOIN symbols t ON t.key = l.target;

         CREATE VIEW files AS
         SELECT path, content_hash, language, size, modified_at, indexed_at, node_count, errors, generated
         FROM sources;"
    )
}

/// Turns stored numbers into their text.
fn case(column: &str, arms: impl Iterator<Item = (u8, impl Display)>) -> String {
    let arms: String = arms
        .map(|(number, text)| format!(" WHEN {number} THEN '{text}'"))
        .collect();
    format!("CASE {column}{arms} END")
}

/// A field as the library gives it, so that the two cannot differ.
fn edge_field(rule: Option<Rule>, field: &str) -> String {
    let (source, target, key) = (String::new(), String::new(), NodeKey(0));
    let edge = Edge {
        source_key: key,
        target_key: key,
        source,
        target,
        kind: EdgeKind::Calls,
        at: None,
        rule,
        via: None,
    };
    let value = &serde_json::json!(edge)[field];
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
