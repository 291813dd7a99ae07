//! Facts into edges, by one evaluator that serves every language.

mod layout;
mod output;
mod workspace;

pub use layout::Layout;
pub use output::{External, Link, Possible, Resolution};
pub use workspace::{Unit, Workspace};

/// How a language's names and types behave.
pub struct Semantics {}

/// Resolves files against one version of a workspace, from any number of threads.
pub struct Resolver<'w> {
    _workspace: &'w dyn Workspace,
}

impl<'w> Resolver<'w> {
    pub fn new(workspace: &'w dyn Workspace) -> Resolver<'w> {
        Resolver { _workspace: workspace }
    }

    /// Needs a stack of [`STACK_SIZE`].
    pub fn resolve(&self, _file: crate::model::FileId) -> Resolution {
        Resolution::default()
    }
}

/// The stack that a thread needs to extract or resolve the most deeply nested file that is accepted.
pub const STACK_SIZE: usize = 64 << 20;
