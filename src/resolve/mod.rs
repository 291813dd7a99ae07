//! Facts into edges, by one evaluator that serves every language.
//!
//! Each file is resolved by an evaluator of its own, which notes every name that it looks up. Nothing that it works
//! out is shared with another, so a file's edges do not depend on the order of files or on the number of threads.

mod calls;
mod edges;
mod evaluator;
mod extensions;
mod generics;
mod hierarchy;
mod includes;
mod layout;
mod members;
mod modules;
mod names;
mod output;
mod overloads;
mod parameters;
mod parts;
mod receivers;
mod semantics;
mod value;
mod workspace;

pub use layout::{Layout, Probe};
pub use output::{External, Link, Possible, Resolution};
pub use semantics::{Injection, Located, Overloading, Semantics, Stubs, TypeForm};
pub use workspace::{Unit, Workspace};

use self::evaluator::{Evaluator, Units};
use self::includes::IncludeGraph;
use crate::model::FileId;

/// The stack that a thread needs to extract or resolve the most deeply nested file that is accepted.
pub const STACK_SIZE: usize = 64 << 20;

/// Resolves files against one version of a workspace, from any number of threads.
pub struct Resolver<'w> {
    workspace: &'w dyn Workspace,
    includes: IncludeGraph,
}

impl<'w> Resolver<'w> {
    pub fn new(workspace: &'w dyn Workspace) -> Resolver<'w> {
        Resolver { workspace, includes: IncludeGraph::default() }
    }

    /// Needs a stack of [`STACK_SIZE`].
    pub fn resolve(&self, file: FileId) -> Resolution {
        let Some(unit) = self.workspace.unit(file).filter(|unit| unit.facts.definitions().next().is_some()) else {
            return Resolution::default();
        };
        let (arena, units) = (bumpalo::Bump::new(), Units::default());
        Evaluator::new(self, &arena, &units, units.insert(file, unit)).resolve_file()
    }
}
