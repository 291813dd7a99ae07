//! How much the index holds.

use std::collections::BTreeMap;

use serde::Serialize;

use super::variant;
use crate::model::{EdgeKind, NodeKind, Result};
use crate::store::{Reader, damaged};

/// The maps hold no zeros.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub node_count: u32,
    pub edge_count: u32,
    pub file_count: u32,
    pub nodes_by_kind: BTreeMap<NodeKind, u32>,
    pub edges_by_kind: BTreeMap<EdgeKind, u32>,
    pub files_by_language: BTreeMap<String, u32>,
}

impl Reader<'_> {
    /// It reads every node and edge.
    pub fn stats(&self) -> Result<Stats> {
        let nodes_by_kind = self.count_by_kind("symbols", NodeKind::from_repr)?;
        let edges_by_kind = self.count_by_kind("links", EdgeKind::from_repr)?;
        let sql = "SELECT language, count(*) FROM sources GROUP BY language";
        let files_by_language =
            BTreeMap::from_iter(self.rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?);
        Ok(Stats {
            node_count: nodes_by_kind.values().sum(),
            edge_count: edges_by_kind.values().sum(),
            file_count: files_by_language.values().sum(),
            nodes_by_kind,
            edges_by_kind,
            files_by_language,
        })
    }

    /// Reads every page, and fails with `INDEX_DAMAGED` unless all are sound.
    pub fn verify(&self) -> Result<()> {
        let verdict: Option<String> =
            self.row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict.as_deref() == Some("ok") {
            Ok(())
        } else {
            Err(damaged("its file is damaged"))
        }
    }

    /// Counted here, as `GROUP BY` would sort the whole table first.
    fn count_by_kind<K: Ord>(
        &self,
        table: &str,
        from_repr: fn(u8) -> Option<K>,
    ) -> Result<BTreeMap<K, u32>> {
        let mut counts = BTreeMap::new();
        self.rows(&format!("SELECT kind FROM {table}"), [], |row| {
            *counts.entry(variant(row, 0, from_repr)?).or_default() += 1;
            Ok(())
        })?;
        Ok(counts)
    }
}
