use serde::{Deserialize, Serialize};

/// A name within a scope, hashed. Sync compares these to find the files that a change reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u32);

/// What resolution needs to know of a file. The default is that of a file with no content.
#[derive(Default, Serialize, Deserialize)]
pub struct Facts {}

impl Facts {
    /// The keys under which other files can find this one without naming its path. Sorted and distinct.
    pub fn published_keys(&self) -> Vec<Key> {
        Vec::new()
    }

    /// The keys whose meaning differs between two versions of a file. A missing file has the default facts.
    pub fn changed_keys(&self, _other: &Facts) -> Vec<Key> {
        Vec::new()
    }

    /// Roughly the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        0
    }
}
