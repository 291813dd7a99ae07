//! Tree-sitter's own parser, which reads on past syntax errors.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::scanner::Guarded;
use crate::scratch::Lease;
use crate::{BYTES_PER_STEP, Flat, Keep};

/// It reports after this many actions.
const STEPS_PER_REPORT: u64 = 100;
/// The text is handed over in parts of this size, so that reading it again is seen.
const CHUNK_SIZE: usize = 512;

pub struct Tree(ManuallyDrop<tree_sitter::Tree>, Lease);

pub fn parse(grammar: &Guarded, text: &str, steps_left: &mut u64) -> Option<Tree> {
    if *steps_left == 0 {
        return None;
    }
    let lease = Lease::new();
    let mut parser = Parser::new();
    parser
        .set_language(grammar.language())
        .expect("the grammars are built with a matching tree-sitter");
    let (reports, read_bytes, allocated_before) = (Cell::new(0), Cell::new(0), lease.allocated());
    let steps = || {
        reports.get() * STEPS_PER_REPORT
            + (read_bytes.get() + lease.allocated() - allocated_before) / BYTES_PER_STEP
    };
    let mut progress = |_: &ParseState| {
        reports.update(|count| count + 1);
        if steps() < *steps_left {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |offset: usize, _| {
        let rest = text.as_bytes().get(offset..).unwrap_or_default();
        let chunk = &rest[..rest.len().min(CHUNK_SIZE)];
        read_bytes.update(|count| count + chunk.len() as u64);
        chunk
    };
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    drop(parser);
    *steps_left = steps_left.saturating_sub(steps());
    Some(Tree(ManuallyDrop::new(tree?), lease))
}

impl Drop for Tree {
    fn drop(&mut self) {
        if !self.1.holds_all() {
            // SAFETY: the tree is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl Tree {
    pub fn has_errors(&self) -> bool {
        self.0.root_node().has_error()
    }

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

    pub fn flatten(&self, keep: &[Keep], out: &mut Flat) {
        let mut cursor = self.0.walk();
        let mut open = Vec::new();
        out.nodes.reserve(cursor.node().descendant_count() * 2 / 3);
        loop {
            let node = cursor.node();
            let field = || cursor.field_id().map_or(0, u16::from);
            let bytes = node.start_byte() as u32..node.end_byte() as u32;
            if let Some(index) = out.open(keep, node.kind_id(), field, bytes)
                && cursor.goto_first_child()
            {
                open.push(index);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return;
                };
                cursor.goto_parent();
                out.close(parent);
            }
        }
    }
}
