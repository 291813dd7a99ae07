//! A syntax tree as one array.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub kind: u16,
    /// Its field in its parent, or 0.
    pub field: u16,
    pub is_named: bool,
    pub start: u32,
    pub end: u32,
    /// The index after its last descendant.
    pub after: u32,
}

/// What becomes of the nodes of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Named,
    /// A keyword or a mark.
    Token,
    /// Only its place.
    Comment,
    /// Nor anything inside it.
    Nothing,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Flat {
    /// In preorder.
    pub nodes: Vec<Node>,
    pub comments: Vec<Range<usize>>,
}

impl Flat {
    /// Gives the index of the new node if it is kept. It has no children until it is closed.
    #[inline]
    pub(crate) fn open(
        &mut self,
        keep: &[Keep],
        kind: u16,
        field: impl FnOnce() -> u16,
        Range { start, end }: Range<u32>,
    ) -> Option<u32> {
        let keep = keep.get(usize::from(kind)).copied().unwrap_or(Keep::Named);
        match keep {
            Keep::Nothing => None,
            Keep::Comment => {
                self.comments.push(start as usize..end as usize);
                None
            }
            Keep::Named | Keep::Token => {
                let index = self.nodes.len() as u32;
                self.nodes.push(Node {
                    kind,
                    field: field(),
                    is_named: keep == Keep::Named,
                    start,
                    end,
                    after: index + 1,
                });
                Some(index)
            }
        }
    }

    /// Makes all that came after the node its descendants.
    #[inline]
    pub(crate) fn close(&mut self, index: u32) {
        self.nodes[index as usize].after = self.nodes.len() as u32;
    }
}
