//! What a type inherits, and which type an extension is for.

use super::{Lowering, Want};
use crate::extract::query::{Match, Options, Part};
use crate::extract::tree::NodeId;
use crate::extract::{DefId, Expr, Flags, NameId, Role, special};
use crate::model::EdgeKind;

impl<'t> Lowering<'t> {
    pub(super) fn supertypes(&mut self, found: &Match) {
        for (part, node) in found.captures() {
            let want = match part {
                Part::Extends => Want::Type(EdgeKind::Extends),
                Part::Implements => Want::Type(EdgeKind::Implements),
                Part::Underlying => Want::MENTION,
                _ => continue,
            };
            let mut supertype = self.lower(node, want);
            if found.get(Part::TypeArgument).is_some() && part == Part::Extends {
                let arguments = self.values(found, Part::TypeArgument, Want::MENTION);
                let arguments = self.out.list(&arguments);
                supertype = self.out.expr(Expr::Apply {
                    base: supertype,
                    arguments,
                });
            }
            let supertypes = &mut self.frame().supertypes;
            supertypes.insert(
                if found.has(Options::SEARCHED_FIRST) {
                    0
                } else {
                    supertypes.len()
                },
                supertype,
            );
            if found.has(Options::EMBEDDED_FIELD)
                && let Some(name) = self.out.facts.last_name(supertype)
            {
                let field = self.out.define(
                    name,
                    Role::Variable,
                    Flags::empty(),
                    self.scope,
                    self.condition,
                );
                self.out.definition(field).declared = Some(supertype);
            }
        }
    }

    /// An extension for one member that names its own type. The member's type parameters are the
    /// type's.
    pub(super) fn extension_for(&mut self, owner: NodeId, member: Option<&Match>) -> DefId {
        let id = self.out.define(
            NameId::EMPTY,
            Role::Extension,
            Flags::empty(),
            self.scope,
            self.condition,
        );
        self.inside(id, |this| {
            member
                .into_iter()
                .for_each(|member| this.type_parameters(member));
            this.extend(id, owner);
        });
        id
    }

    /// Says which type an extension is for. That is no use of the type, so no edge is made for it.
    pub(super) fn extend(&mut self, id: DefId, owner: NodeId) {
        let uses = self.out.facts.uses.len();
        let target = self.lower(owner, Want::MENTION);
        self.out.facts.uses.truncate(uses);
        let facts = &self.out.facts;
        let name = facts.last_name(target).unwrap_or(NameId::EMPTY);
        let frame = self
            .frames
            .last()
            .map_or(&[][..], |frame| &frame.type_parameters);
        let is_for_any = frame
            .iter()
            .any(|&parameter| facts.last_name(parameter) == Some(name));
        let written = self.text_of(owner);
        let label = written.find(facts.name(name)).map_or(written, |start| {
            &written[start..start + facts.name(name).len()]
        });
        self.labels
            .insert(id, if label.is_empty() { written } else { label });
        let name = if is_for_any {
            self.out.name(special::ANY_TEXT)
        } else {
            name
        };
        let definition = self.out.definition(id);
        (definition.name, definition.declared) = (name, Some(target));
    }
}
