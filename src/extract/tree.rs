//! A syntax tree as one flat array. It is copied from tree-sitter's in a single walk, and is cheap
//! to search.

use std::mem::ManuallyDrop;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::query::Query;
use super::scratch::Lease;
use super::{Draft, Grammar, Syntax};

/// An ordinary file of the largest size parses in well under a second. Error recovery can take far
/// longer.
pub const PARSE_TIME_LIMIT: Duration = Duration::from_secs(10);

pub type NodeId = u32;

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: u16,
    /// Its field in its parent, or 0.
    pub field: u16,
    pub is_named: bool,
    pub start: u32,
    pub end: u32,
    /// The index after its last descendant.
    pub after: NodeId,
}

/// Nodes in preorder, without comments or the punctuation that the query never asks about.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    /// In order.
    pub comments: Vec<Range<usize>>,
}

/// A text that has been parsed, and is not yet part of a [`Tree`].
pub struct Parsed(ManuallyDrop<tree_sitter::Tree>, Lease);

/// Takes its time from `time_left`, which all the parses of a file share. Gives nothing once that
/// is used up.
pub fn parse(grammar: &Grammar, text: &str, time_left: &mut Duration) -> Option<Parsed> {
    if time_left.is_zero() {
        return None;
    }
    let lease = Lease::new();
    let mut parser = Parser::new();
    parser
        .set_language(&grammar.parser.into())
        .expect("the grammars are built with a matching tree-sitter");
    let deadline = Instant::now() + *time_left;
    let mut progress = |_: &ParseState| {
        if Instant::now() < deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    drop(parser);
    *time_left = deadline.saturating_duration_since(Instant::now());
    Some(Parsed(ManuallyDrop::new(tree?), lease))
}

impl Drop for Parsed {
    fn drop(&mut self) {
        if !self.1.holds_all() {
            // SAFETY: the tree is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl Parsed {
    pub fn has_errors(&self) -> bool {
        self.0.root_node().has_error()
    }

    /// The byte ranges that the grammar could not read, in order.
    pub fn errors(&self) -> Vec<Range<usize>> {
        let mut errors = Vec::new();
        let mut cursor = self.0.walk();
        loop {
            let node = cursor.node();
            if node.is_error() || node.is_missing() {
                errors.push(node.byte_range());
            } else if node.has_error() && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return errors;
                }
            }
        }
    }

    /// How much was misread. Only the order of two such figures means anything.
    pub fn damage(&self) -> usize {
        self.errors().iter().map(|error| error.len() + 1).sum()
    }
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
        let place = |offset: usize| (within.start + offset.saturating_sub(skipped)).min(within.end);
        let mut cursor = parsed.0.walk();
        let mut open = Vec::new();
        self.nodes.reserve(cursor.node().descendant_count() * 2 / 3);
        loop {
            let node = cursor.node();
            let kind = node.kind_id();
            let class = query.kind_class(kind);
            if class.is_comment {
                // One in a fragment may be known already, from the text around it.
                let comment = place(node.start_byte())..place(node.end_byte());
                let index = self
                    .comments
                    .partition_point(|known| known.end <= comment.start);
                if self
                    .comments
                    .get(index)
                    .is_none_or(|next| comment.end <= next.start)
                {
                    self.comments.insert(index, comment);
                }
            } else if class.is_named || class.is_wanted {
                let field = cursor.field_id().map_or(0, u16::from);
                let (start, end) = (
                    place(node.start_byte()) as u32,
                    place(node.end_byte()) as u32,
                );
                let index = self.nodes.len();
                self.nodes.push(Node {
                    kind,
                    field,
                    is_named: class.is_named,
                    start,
                    end,
                    after: index as u32 + 1,
                });
                if cursor.goto_first_child() {
                    open.push(index);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return root as NodeId;
                };
                cursor.goto_parent();
                self.nodes[parent].after = self.nodes.len() as u32;
            }
        }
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
