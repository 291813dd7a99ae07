//! What the resolver asks of the index.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Layout, Semantics};
use crate::extract::{Facts, Key};
use crate::libraries::Model;
use crate::model::FileId;

/// One version of a project's facts.
pub trait Workspace: Sync {
    fn layout(&self) -> &Layout;

    /// A file's facts. The resolver holds them only while it resolves one file.
    fn unit(&self, file: FileId) -> Option<Arc<Unit>>;

    /// The files that have the key among their [`Facts::published_keys`], in any order.
    fn publishers(&self, key: Key) -> SmallVec<[FileId; 4]>;
}

/// A file, ready to be resolved or looked into.
pub struct Unit {
    pub file: FileId,
    pub semantics: &'static Semantics,
    pub facts: Facts,
    /// The slot of each symbol, in the order of extraction.
    pub slots: Vec<u32>,
    /// Set where the facts are a model's declarations.
    pub(super) model: Option<Arc<Model>>,
}

impl Unit {
    pub fn new(file: FileId, semantics: &'static Semantics, facts: Facts, slots: Vec<u32>) -> Unit {
        Unit {
            file,
            semantics,
            facts,
            slots,
            model: None,
        }
    }

    /// The number of every language's stubs. No file has it.
    pub(super) const STUBS: FileId = FileId(0);
}
