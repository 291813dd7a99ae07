//! What resolving one file gives.

use crate::extract::Key;
use crate::model::{Doubt, EdgeKind, NodeKey, Position, Rule};

#[derive(Default)]
pub struct Resolution {
    /// Every edge that the file owns, `contains` included. An edge's source may lie in another
    /// file.
    pub links: Vec<Link>,
    pub possible: Vec<Possible>,
    /// At most one for each symbol.
    pub external: Vec<External>,
    /// Everything that was looked up, found or not. The result holds until one of these changes.
    /// Sorted and distinct.
    pub lookups: Vec<Key>,
    /// The evaluator ran out of steps, so none of this can be trusted.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Link {
    pub source: NodeKey,
    pub at: Option<Position>,
    pub kind: EdgeKind,
    pub target: NodeKey,
    pub rule: Option<Rule>,
}

/// A use that may lead into the project, but has no certain target.
#[derive(Clone, Debug, Hash)]
pub struct Possible {
    pub source: NodeKey,
    pub name: String,
    pub kind: EdgeKind,
    pub doubt: Doubt,
    pub at: Position,
}

/// What a symbol calls in dependencies and built-ins.
#[derive(Clone, Debug, Hash)]
pub struct External {
    pub source: NodeKey,
    /// Distinct paths such as `express.Router`, one a line.
    pub paths: String,
}
