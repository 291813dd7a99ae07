//! Classes that two families of languages share, as Swift and Objective-C do.

use super::evaluator::Evaluator;
use super::names::Defs;
use super::value::{Def, Meaning, Name, Value};
use super::{Link, Unit};
use crate::extract::{Flags, Role, Scope, Space};

/// The root namespace of the family that a file's language has a bridge to.
fn far_root(unit: &Unit) -> Option<Scope> {
    unit.semantics
        .bridge
        .as_ref()
        .map(|bridge| Scope::root_of(bridge.family))
}

impl<'a> Evaluator<'a> {
    /// A class of the other family, for a name that the file's own family lacks.
    pub(super) fn across_bridge(
        &mut self,
        unit: &'a Unit,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        if unit.file == Unit::STUBS {
            return None;
        }
        let root = far_root(unit)?;
        // A class that both sides can use descends from their common root, and so has a supertype.
        let crosses = |def: &Def| {
            def.role() == Role::Type
                && far_root(def.unit) == Some(unit.facts.root())
                && (def.is(Flags::CONTRACT) || !def.get().supertypes.is_empty())
        };
        let defs: Defs = self
            .published(root.entry(name.hash))
            .iter()
            .copied()
            .filter(crosses)
            .collect();
        self.nearest(unit, defs, space)
    }

    /// Where the other family publishes its extensions of a value's class.
    pub(super) fn extensions_across(&self, value: Value<'a>) -> Option<Scope> {
        let Value::Instance(class, _) = value else {
            return None;
        };
        if class.is_stub() {
            return None;
        }
        far_root(class.unit).map(|root| root.extensions(class.name().hash))
    }

    /// No import proves an edge that crosses, so it is an inferred one.
    pub(super) fn mark_bridged(&self, links: &mut [Link]) {
        let Some(bridge) = &self.home.semantics.bridge else {
            return;
        };
        let is_far = |unit: &Unit| unit.facts.root() != self.home.facts.root();
        for link in links.iter_mut().filter(|link| link.rule.is_none()) {
            link.rule = self
                .unit(link.target.file())
                .is_some_and(is_far)
                .then_some(bridge.rule);
        }
    }
}
