use crate::extract::Key;
use crate::model::FileId;

/// The project's paths and manifests: all that finding a module may depend on.
pub struct Layout {}

impl Layout {
    /// Takes every indexed file, and the path and text of every manifest, in any order.
    pub fn new(_files: Vec<(FileId, String)>, _manifests: Vec<(String, String)>) -> Layout {
        Layout {}
    }

    /// The keys that changed when the given paths came or went. `self` is the layout after the change.
    pub fn changed_keys(&self, _added: &[&str], _removed: &[&str]) -> Vec<Key> {
        Vec::new()
    }
}
