//! Facts into edges, by one evaluator that serves every language.
//!
//! Each file is resolved by an evaluator of its own, which notes every name that it looks up.
//! They share only results that do not depend on who asks, so a file's edges do not depend on the
//! order of files or on the number of threads.

mod audit;
mod barrels;
mod bridge;
mod calls;
mod contenders;
mod crowds;
mod declared;
mod edges;
mod evaluator;
mod expressions;
mod extensions;
mod fit;
mod generated;
mod generics;
mod hierarchy;
mod hints;
mod includes;
mod inspector;
mod layout;
mod libraries;
mod members;
mod modules;
mod names;
mod namesakes;
mod operations;
mod origins;
mod output;
mod overloads;
mod parameters;
mod parts;
mod passing;
mod policies;
mod published;
mod readings;
mod receivers;
mod results;
mod semantics;
mod shared;
#[cfg(feature = "dev")]
mod show;
mod spellings;
mod supertypes;
mod value;
mod visibility;
mod workspace;

pub use audit::{Judged, Placing};
pub use evaluator::STEP_LIMIT;
pub use includes::IncludeGraph;
pub use inspector::Inspector;
pub use layout::{Layout, Probe};
pub use libraries::Libraries;
pub use origins::UNKNOWN_TEXT;
pub use output::{External, Link, Possible, Resolution};
pub use passing::Called;
pub use policies::{
    Arguments, AsyncResult, BareMembers, Contracts, ExtensionMethods, Extensions, FieldsAndMethods,
    ImplicitCalls, Modules, Namespaces, Objects, Overloading, Overriding, Statics, Unpacking,
};
pub use readings::{ByName, Digests, Readings};
pub use semantics::{Bridge, ImpliedImport, Injection, Located, Reach, Semantics, Stubs, TypeForm};
pub use value::{Def, Meaning, Site, Value};
pub use workspace::{Unit, Workspace};

use self::barrels::Barrel;
use self::evaluator::{Evaluator, Units};
use self::hierarchy::ListedContract;
use self::shared::Shared;
use crate::extract::{DefId, Hash, Key};
use crate::model::FileId;

/// The stack that a thread needs to extract or resolve the most deeply nested file that is
/// accepted.
pub const STACK_SIZE: usize = 64 << 20;

/// Resolves files against one version of a workspace, from any number of threads.
pub struct Resolver<'w> {
    workspace: &'w dyn Workspace,
    includes: &'w IncludeGraph,
    libraries: &'w Libraries,
    barrels: Shared<(FileId, DefId), Barrel>,
    /// By the entry that they are published under.
    contracts: Shared<Hash, Vec<ListedContract>>,
    /// Where each file's specifiers lead, and what that rests on.
    modules: Shared<(FileId, Hash), (Located, Vec<Key>)>,
}

impl<'w> Resolver<'w> {
    pub fn new(
        workspace: &'w dyn Workspace,
        includes: &'w IncludeGraph,
        libraries: &'w Libraries,
    ) -> Resolver<'w> {
        Resolver {
            workspace,
            includes,
            libraries,
            barrels: Shared::new(),
            contracts: Shared::new(),
            modules: Shared::new(),
        }
    }

    /// Needs a stack of [`STACK_SIZE`]. `rules` may ask the same evaluator more, and amend what it
    /// found.
    pub fn resolve<T: Default>(
        &self,
        file: FileId,
        rules: impl for<'e> FnOnce(Inspector<'e, '_>, &'e mut Resolution) -> T,
    ) -> (Resolution, T) {
        let Some(unit) = self
            .workspace
            .unit(file)
            .filter(|unit| unit.facts.definitions().next().is_some())
        else {
            return Default::default();
        };
        let (arena, units) = (bumpalo::Bump::new(), Units::default());
        let mut evaluator = Evaluator::new(self, &arena, &units, units.insert(file, unit));
        let mut resolution = evaluator.resolve_file();
        #[cfg(feature = "dev")]
        evaluator.show_why();
        let output = rules(Inspector::new(&mut evaluator), &mut resolution);
        resolution.links.sort_unstable();
        resolution.links.dedup();
        resolution.is_cut_short = evaluator.steps == STEP_LIMIT;
        resolution.barrel_lookups = evaluator.barrel_lookups();
        resolution.lookups = evaluator.lookups;
        resolution.lookups.sort_unstable();
        resolution.lookups.dedup();
        (resolution, output)
    }
}
