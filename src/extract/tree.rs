//! A file's syntax as one flat array, which is cheap to search. Each text that is parsed for the
//! file is grafted onto it.

use std::ops::Range;

pub use codegraph_parser::Node;
use codegraph_parser::{Flat, Parsed};

use super::query::Query;
use super::{Draft, Syntax};

pub type NodeId = u32;

/// Nodes in preorder, without comments or the punctuation that the query never asks about.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    /// In order.
    pub comments: Vec<Range<usize>>,
}

impl Tree {
    /// Adds a parsed text whose byte `skipped` is the first of `within` in the file. Returns its
    /// root.
    pub fn graft(
        &mut self,
        parsed: &Parsed,
        query: &Query,
        skipped: usize,
        within: Range<usize>,
    ) -> NodeId {
        let root = self.nodes.len();
        let mut flat = Flat {
            nodes: std::mem::take(&mut self.nodes),
            comments: Vec::new(),
        };
        parsed.flatten(query.keep(), &mut flat);
        self.nodes = flat.nodes;
        let place = |offset: usize| (within.start + offset.saturating_sub(skipped)).min(within.end);
        for node in &mut self.nodes[root..] {
            node.start = place(node.start as usize) as u32;
            node.end = place(node.end as usize) as u32;
        }
        for comment in flat.comments {
            // One in a fragment may be known already, from the text around it.
            let comment = place(comment.start)..place(comment.end);
            let index = self
                .comments
                .partition_point(|known| known.end <= comment.start);
            let next = self.comments.get(index);
            if next.is_none_or(|next| comment.end <= next.start) {
                self.comments.insert(index, comment);
            }
        }
        root as NodeId
    }

    /// Adds a node that stands for a range of text that was not parsed.
    pub fn leaf(&mut self, range: Range<usize>) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node {
            kind: 0,
            field: 0,
            is_named: true,
            start: range.start as u32,
            end: range.end as u32,
            after: id + 1,
        });
        id
    }

    /// Lets the language rearrange what was grafted last. Reports each node that it gives a text of
    /// its own.
    pub fn reshape(
        &mut self,
        root: NodeId,
        syntax: &Syntax,
        path: &str,
        text: &str,
        spell: impl FnMut(NodeId, &str),
    ) {
        let Some(reshape) = syntax.reshape else {
            return;
        };
        let parsed = self.nodes.split_off(root as usize);
        let mut draft = Draft::new(path, text, syntax.query(), &parsed, root);
        (0..parsed.len() as u32)
            .rev()
            .for_each(|twig| reshape(&mut draft, twig));
        draft.flatten(&mut self.nodes, spell);
    }

    /// Adds a tree that a language has built itself. Returns its root.
    pub fn add_draft(&mut self, draft: &Draft, spell: impl FnMut(NodeId, &str)) -> NodeId {
        let root = self.nodes.len() as NodeId;
        draft.flatten(&mut self.nodes, spell);
        root
    }

    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().map(|node| node.start as usize)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let next = self
            .comments
            .partition_point(|comment| comment.end <= offset);
        self.comments
            .get(next)
            .is_some_and(|comment| comment.start <= offset)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn range(&self, id: NodeId) -> Range<usize> {
        let node = self.node(id);
        node.start as usize..node.end as usize
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let after = self.node(id).after;
        let inside = move |child: NodeId| (child < after).then_some(child);
        std::iter::successors(inside(id + 1), move |&child| inside(self.node(child).after))
    }

    /// The first named child of `parent` from `start` on. Unlike an iterator, it borrows nothing
    /// between calls.
    pub fn next_named(&self, parent: NodeId, mut start: NodeId) -> Option<NodeId> {
        while start < self.node(parent).after {
            if self.node(start).is_named {
                return Some(start);
            }
            start = self.node(start).after;
        }
        None
    }
}
