//! Walks along edges. All are breadth first and iterative, so neither a cycle nor a long chain is a
//! danger.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::model::{Edge, EdgeKind, Error, ErrorType, Node, NodeKey, NodeKind, Result};
use crate::store::Reader;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[default]
    Outgoing,
    Incoming,
    Both,
}

/// A node, and the edge by which it was reached.
#[derive(Clone, Debug, Serialize)]
pub struct Link {
    pub node: Node,
    pub edge: Edge,
}

/// Both ends of every edge are among the nodes, but for a start that was asked to be left out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subgraph {
    /// The nearest first.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub roots: Vec<String>,
}

impl Subgraph {
    pub fn merge(mut self, other: Subgraph) -> Subgraph {
        let identity = |edge: &Edge| (edge.source_key, edge.target_key, edge.kind, edge.at);
        let nodes: FxHashSet<_> = self.nodes.iter().map(|node| node.key).collect();
        let edges: FxHashSet<_> = self.edges.iter().map(identity).collect();
        self.nodes.extend(
            other
                .nodes
                .into_iter()
                .filter(|node| !nodes.contains(&node.key)),
        );
        self.edges.extend(
            other
                .edges
                .into_iter()
                .filter(|edge| !edges.contains(&identity(edge))),
        );
        self
    }
}

/// An empty list of kinds allows all.
#[derive(Clone, Copy, Debug)]
pub struct Traversal<'t> {
    pub direction: Direction,
    pub max_depth: usize,
    pub edge_kinds: &'t [EdgeKind],
    /// A node of another kind is not entered.
    pub node_kinds: &'t [NodeKind],
    /// The most nodes in the result.
    pub limit: usize,
    pub include_start: bool,
}

impl<'t> Traversal<'t> {
    pub fn along(
        edge_kinds: &'t [EdgeKind],
        direction: Direction,
        max_depth: usize,
    ) -> Traversal<'t> {
        Traversal {
            direction,
            max_depth,
            edge_kinds,
            node_kinds: &[],
            limit: usize::MAX,
            include_start: true,
        }
    }
}

/// A node's edges, each with the key of its other end.
pub fn steps(
    reader: &Reader,
    key: NodeKey,
    direction: Direction,
    kinds: &[EdgeKind],
) -> Result<Vec<(NodeKey, Edge)>> {
    let mut steps = Vec::new();
    if direction != Direction::Incoming {
        steps.extend(
            reader
                .edges_from(key, kinds)?
                .into_iter()
                .map(|edge| (edge.target_key, edge)),
        );
    }
    if direction != Direction::Outgoing {
        steps.extend(
            reader
                .edges_to(key, kinds)?
                .into_iter()
                .map(|edge| (edge.source_key, edge)),
        );
    }
    Ok(steps)
}

/// The node at the end of an edge.
pub fn end(reader: &Reader, key: NodeKey) -> Result<Node> {
    reader.node(key)?.ok_or_else(|| {
        Error::new(
            ErrorType::IndexDamaged,
            "the index has an edge that leads nowhere",
        )
        .with_action("Run `codegraph index --force` to rebuild it.")
    })
}

/// One link for each of a node's edges.
pub fn links(
    reader: &Reader,
    key: NodeKey,
    direction: Direction,
    kinds: &[EdgeKind],
) -> Result<Vec<Link>> {
    let link = |(far, edge)| {
        Ok(Link {
            node: end(reader, far)?,
            edge,
        })
    };
    steps(reader, key, direction, kinds)?
        .into_iter()
        .map(link)
        .collect()
}

pub fn traverse(reader: &Reader, start: Node, traversal: &Traversal) -> Result<Subgraph> {
    let mut graph = Subgraph {
        roots: vec![start.id.clone()],
        ..Subgraph::default()
    };
    // Whether each node that was met is part of the result.
    let mut is_kept = FxHashMap::from_iter([(start.key, true)]);
    let mut taken = FxHashSet::default();
    let mut queue = VecDeque::from([(start.key, 0)]);
    if traversal.include_start && traversal.limit > 0 {
        graph.nodes.push(start);
    }
    while let Some((key, depth)) = queue
        .pop_front()
        .filter(|&(_, depth)| depth < traversal.max_depth)
    {
        for (far, edge) in steps(reader, key, traversal.direction, traversal.edge_kinds)? {
            if !is_kept.contains_key(&far) && graph.nodes.len() < traversal.limit {
                let node = end(reader, far)?;
                let is_wanted =
                    traversal.node_kinds.is_empty() || traversal.node_kinds.contains(&node.kind);
                is_kept.insert(far, is_wanted);
                if is_wanted {
                    graph.nodes.push(node);
                    queue.push_back((far, depth + 1));
                }
            }
            if is_kept.get(&far) == Some(&true)
                && taken.insert((edge.source_key, edge.target_key, edge.kind, edge.at))
            {
                graph.edges.push(edge);
            }
        }
    }
    Ok(graph)
}

/// What a node leads to and what leads to it, without turning round on the way.
fn both_ways(reader: &Reader, start: Node, kinds: &[EdgeKind], depth: usize) -> Result<Subgraph> {
    let incoming = traverse(
        reader,
        start.clone(),
        &Traversal::along(kinds, Direction::Incoming, depth),
    )?;
    Ok(incoming.merge(traverse(
        reader,
        start,
        &Traversal::along(kinds, Direction::Outgoing, depth),
    )?))
}

/// A type's supertypes and subtypes, but not its siblings.
pub fn type_hierarchy(reader: &Reader, start: Node) -> Result<Subgraph> {
    both_ways(
        reader,
        start,
        &[EdgeKind::Extends, EdgeKind::Implements],
        usize::MAX,
    )
}

/// The hops of a shortest path along outgoing edges. It has none from a node to itself.
pub fn shortest_path(
    reader: &Reader,
    from: NodeKey,
    to: NodeKey,
    kinds: &[EdgeKind],
) -> Result<Option<Vec<Link>>> {
    let mut reached_by: FxHashMap<NodeKey, Option<Edge>> = FxHashMap::from_iter([(from, None)]);
    let mut queue = VecDeque::from([from]);
    while !reached_by.contains_key(&to) {
        let Some(key) = queue.pop_front() else {
            return Ok(None);
        };
        for edge in reader.edges_from(key, kinds)? {
            reached_by.entry(edge.target_key).or_insert_with(|| {
                queue.push_back(edge.target_key);
                Some(edge)
            });
        }
    }
    let mut hops = Vec::new();
    let mut key = to;
    while let Some(edge) = reached_by.remove(&key).flatten() {
        key = edge.source_key;
        hops.push(Link {
            node: end(reader, edge.target_key)?,
            edge,
        });
    }
    hops.reverse();
    Ok(Some(hops))
}
