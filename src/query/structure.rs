//! What lies around one node.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::walk::{self, Direction, Link};
use crate::model::{Edge, EdgeKind, Node, NodeKey, NodeKind, Result};
use crate::store::Reader;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    pub focal: Node,
    pub ancestors: Vec<Node>,
    pub children: Vec<Node>,
    pub incoming_refs: Vec<Link>,
    pub outgoing_refs: Vec<Link>,
    pub types: Vec<Node>,
    /// What its file imports.
    pub imports: Vec<Node>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub incoming_edge_count: usize,
    pub outgoing_edge_count: usize,
    pub call_count: usize,
    pub caller_count: usize,
    pub child_count: usize,
    pub depth: usize,
}

/// The containers, from the nearest to the file.
pub fn ancestors(reader: &Reader, mut key: NodeKey) -> Result<Vec<Node>> {
    let mut seen = FxHashSet::from_iter([key]);
    let mut ancestors = Vec::new();
    loop {
        let mut containers = walk::links(reader, key, Direction::Incoming, &[EdgeKind::Contains])?;
        // A method that is declared away from its type may be held by its file as well.
        containers.sort_by_key(|link| link.node.kind == NodeKind::File);
        let Some(link) = containers
            .into_iter()
            .find(|link| seen.insert(link.node.key))
        else {
            return Ok(ancestors);
        };
        key = link.node.key;
        ancestors.push(link.node);
    }
}

pub fn children(reader: &Reader, key: NodeKey) -> Result<Vec<Node>> {
    targets(reader, key, &[EdgeKind::Contains])
}

fn targets(reader: &Reader, key: NodeKey, kinds: &[EdgeKind]) -> Result<Vec<Node>> {
    reader.nodes(
        reader
            .edges_from(key, kinds)?
            .iter()
            .map(|edge| edge.target_key),
    )
}

pub fn surroundings(reader: &Reader, focal: Node) -> Result<Surroundings> {
    let references = |direction| -> Result<_> {
        let mut links = walk::links(reader, focal.key, direction, &[])?;
        links.retain(|link| link.edge.kind != EdgeKind::Contains);
        Ok(links)
    };
    Ok(Surroundings {
        ancestors: ancestors(reader, focal.key)?,
        children: children(reader, focal.key)?,
        incoming_refs: references(Direction::Incoming)?,
        outgoing_refs: references(Direction::Outgoing)?,
        types: targets(reader, focal.key, &[EdgeKind::TypeOf, EdgeKind::Returns])?,
        imports: targets(
            reader,
            NodeKey::new(focal.key.file(), 0),
            &[EdgeKind::Imports],
        )?,
        focal,
    })
}

pub fn metrics(reader: &Reader, key: NodeKey) -> Result<Metrics> {
    let (incoming, outgoing) = (reader.edges_to(key, &[])?, reader.edges_from(key, &[])?);
    let count = |edges: &[Edge], kind| edges.iter().filter(|edge| edge.kind == kind).count();
    Ok(Metrics {
        incoming_edge_count: incoming.len(),
        outgoing_edge_count: outgoing.len(),
        call_count: count(&outgoing, EdgeKind::Calls),
        caller_count: count(&incoming, EdgeKind::Calls),
        child_count: count(&outgoing, EdgeKind::Contains),
        depth: ancestors(reader, key)?.len(),
    })
}
