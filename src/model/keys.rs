//! The integer keys of files and nodes. They are private to one index: programs see text ids.

use serde::{Deserialize, Serialize};

/// A file's number in the index, from 1. It stays while the path does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

/// A file's number and a slot within it, so that a file's nodes are one range of keys.
///
/// A symbol keeps its slot when its file is edited, and so edges into it stay. Slots depend on the
/// history of edits: never order an answer by key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeKey(pub i64);

impl NodeKey {
    pub const SLOT_BITS: u32 = 20;
    /// The slots below are for what extraction and resolution give a file, and the rest for what
    /// linking adds.
    /// A symbol takes at least two bytes, so a file within the size limit cannot run out.
    pub const FIRST_LINKED_SLOT: u32 = 1 << (Self::SLOT_BITS - 1);

    /// Slot 0 is the file's own node.
    pub fn new(file: FileId, slot: u32) -> NodeKey {
        NodeKey(i64::from(file.0) << Self::SLOT_BITS | i64::from(slot))
    }

    pub fn slot(self) -> u32 {
        (self.0 & ((1 << Self::SLOT_BITS) - 1)) as u32
    }

    /// That of the nodes which linking adds to a file, in order. Gives nothing past the last.
    pub fn linked(file: FileId, index: usize) -> Option<NodeKey> {
        let fits = index < Self::FIRST_LINKED_SLOT as usize;
        fits.then(|| NodeKey::new(file, Self::FIRST_LINKED_SLOT + index as u32))
    }

    /// The first and last key that a file can have.
    pub fn range(file: FileId) -> (NodeKey, NodeKey) {
        (
            NodeKey::new(file, 0),
            NodeKey::new(file, (1 << Self::SLOT_BITS) - 1),
        )
    }

    pub fn file(self) -> FileId {
        FileId((self.0 >> Self::SLOT_BITS) as u32)
    }
}
