//! Which folder a project's path leads to. Watches stay with a folder when it moves, and no event
//! tells that one above it was replaced, or that a link on the way now leads elsewhere.

use std::path::{Path, PathBuf};

use crate::index::Indexer;
use crate::model::{Error, Result};
use crate::scan::FolderIdentity;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Anchor {
    /// Without links, as events name it.
    pub root: PathBuf,
    /// Likewise.
    pub index_dir: PathBuf,
    identity: FolderIdentity,
    pub trusts_cookies: bool,
}

impl Anchor {
    pub fn of(indexer: &Indexer) -> Result<Anchor> {
        let real = |path: &Path| {
            dunce::canonicalize(path).map_err(|cause| Error::io("watch", path, cause))
        };
        let root = real(indexer.root())?;
        Ok(Anchor {
            index_dir: real(indexer.index_dir())?,
            identity: FolderIdentity::of(&root)
                .map_err(|cause| Error::io("watch", &root, cause))?,
            trusts_cookies: super::coverage::hears_everything(&root),
            root,
        })
    }
}
