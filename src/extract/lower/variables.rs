//! The variables and fields that are definitions, and not locals.

use super::bindings::{Binding, Lazy, Source};
use super::decorators::Modifiers;
use super::definitions::{Header, Naming, role_of};
use super::{Lowering, Want};
use crate::extract::query::{Form, Match, Options, Part, Table};
use crate::extract::{DefId, Expr, ExprId, Flags, NameId, Role, Space, docs};
use crate::model::EdgeKind;

/// A variable's value is part of its signature only when it is this short.
const SHOWN_VALUE_LIMIT: usize = 80;

impl<'t> Lowering<'t> {
    /// A name outside any function. It is a function or a class if that is what it is given.
    pub(super) fn define_variable(
        &mut self,
        name: &'t str,
        binding: &Binding,
        mut modifiers: Modifiers,
        source: &mut Source,
    ) -> DefId {
        let Binding {
            statement, node, ..
        } = *binding;
        if !modifiers.flags.contains(Flags::HIDDEN)
            && let Some(value) = self.nameable(source)
        {
            let declared = self.force_type(source);
            let id = self.definition(
                &value,
                Some(Naming {
                    name,
                    node,
                    modifiers,
                }),
            );
            self.out.definition(id).context =
                declared.map(|declared| self.out.expr(Expr::Typed(declared)));
            source.value = Lazy::Done(self.out.expr(Expr::Definition(id)));
            return id;
        }
        let (holder_id, holder) = (self.scope, self.out.facts.definition(self.scope));
        if holder.role == Role::Record
            && self.out.facts.definition(holder.parent).role != Role::Alias
            && !self.is_wrapped_function(source)
        {
            modifiers.flags |= Flags::HIDDEN;
        }
        let kind = statement.settings.kind;
        let written_value = if let Lazy::Node(node) = source.value {
            Some(node)
        } else {
            None
        };
        let id = self.define(Header {
            name,
            role: kind.map_or(Role::Variable, role_of),
            kind,
            node,
            modifiers,
        });
        let was_argument = self.is_argument;
        self.inside(id, |this| {
            this.is_argument = was_argument;
            let (declared, value) = (this.force_type(source), this.force_value(source));
            // An accessor gives the field of its name, after the pattern's prefix.
            let value = value.or_else(|| {
                let (name, object) = (
                    this.out
                        .name(&format!("{}{name}", statement.settings.name?)),
                    this.out.expr(Expr::This(holder_id)),
                );
                Some(this.out.expr(Expr::Member {
                    object,
                    name,
                    space: Space::Value,
                }))
            });
            let definition = this.out.definition(id);
            (definition.declared, definition.value) = (declared, value);
        });
        if self.out.facts.definition(id).symbol.is_some() {
            let declared = source
                .written_type
                .map(|node| format!(": {}", self.text_of(node).trim_start_matches([':', ' '])));
            let value = written_value
                .map(|node| self.text_of(node))
                .filter(|text| text.len() <= SHOWN_VALUE_LIMIT);
            let signature = declared
                .or(value.map(|text| format!("= {text}")))
                .map(|text| docs::one_line(&text));
            self.symbol_of(id)
                .into_iter()
                .for_each(|symbol| symbol.signature.clone_from(&signature));
        }
        id
    }

    /// Whether a value outside any function is a call around a lambda, as each procedure of a
    /// router is: `renew: procedure.mutation(async () => …)`. Its calls are then its own.
    fn is_wrapped_function(&self, source: &Source) -> bool {
        let is_lambda = |node| {
            self.find(Table::Code, node)
                .is_some_and(|it| it.form == Form::Lambda)
        };
        match source.value {
            Lazy::Node(node) if self.locals.function() == DefId::FILE => {
                self.find(Table::Code, node).is_some_and(|call| {
                    call.form == Form::Call && call.all(Part::Argument).any(is_lambda)
                })
            }
            _ => false,
        }
    }

    /// The lambda or class that a source is, where the language lets it take a name.
    pub(super) fn nameable(&self, source: &Source) -> Option<Match> {
        let Lazy::Node(node) = source.value else {
            return None;
        };
        let found = self
            .syntax
            .names_lambdas
            .then(|| self.find(Table::Code, node))
            .flatten()?;
        matches!(found.form, Form::Lambda | Form::Definition).then_some(found)
    }

    /// An assignment to `object.name`. On the receiver it gives a field its value, and a function
    /// becomes a method.
    pub(super) fn bind_member(&mut self, found: &Match, source: &mut Source, binding: &Binding) {
        let (object_node, Some(name_node)) = (found.get(Part::Object), found.get(Part::Name))
        else {
            return;
        };
        let root = self.out.name(object_node.map_or("", |node| {
            self.text_of(node).split('.').next().unwrap_or_default()
        }));
        let is_definition = |this: &mut Self, local| {
            let value = this.locals.read(local, &mut this.out);
            this.out
                .facts
                .defined(value)
                .is_some_and(|definition| definition.name == root)
        };
        let is_named = found.has(Options::ADDS_MEMBER)
            && self
                .locals
                .find(root)
                .is_none_or(|local| is_definition(self, local));
        // Inside a function, only a method is taken to last.
        let lasts = self.nameable(source).is_some() || self.locals.function() == DefId::FILE;
        if is_named
            && lasts
            && let Some(object_node) = object_node
        {
            let outer_scope = self.scope;
            self.scope = self.extension_for(object_node, None);
            let mut flags = found.settings.flags & Flags::STATIC;
            flags.set(Flags::HIDDEN, self.nameable(source).is_none());
            self.define_variable(
                self.name_text(name_node),
                binding,
                Modifiers {
                    flags,
                    decorators: Vec::new(),
                },
                source,
            );
            self.scope = outer_scope;
            return;
        }
        let value = self.force(source).0;
        let (object, name) = (
            self.object(found).unwrap_or(ExprId::UNKNOWN),
            self.out.name(self.name_text(name_node)),
        );
        let member = self.out.expr(Expr::Member {
            object,
            name,
            space: Space::Value,
        });
        self.record_use(member, EdgeKind::References, name_node);
        self.record_store(member, value, name_node);
        match self.out.facts.expr(object) {
            Expr::This(owner) => self.assign_to(owner, name, Flags::empty(), source),
            Expr::TypeOf(inner) => {
                if let Expr::This(owner) = self.out.facts.expr(inner) {
                    self.assign_to(owner, name, Flags::STATIC, source);
                }
            }
            _ => {}
        }
    }

    /// One more value for a variable or a field that is declared elsewhere, or nowhere.
    pub(super) fn assign_to(
        &mut self,
        owner: DefId,
        name: NameId,
        flags: Flags,
        source: &mut Source,
    ) {
        let (declared, value) = (self.force_type(source), self.force_value(source));
        let id = self.out.define(
            name,
            Role::Variable,
            flags | Flags::ASSIGNED,
            owner,
            self.condition,
        );
        let definition = self.out.definition(id);
        (definition.declared, definition.value) = (declared, value);
    }

    /// A key and value of a record.
    pub(super) fn entry(&mut self, found: &Match) {
        let name = found
            .get(Part::Name)
            .map_or("", |node| self.name_text(node));
        let mut source = Source::written(None, found.get(Part::Value));
        if found.get(Part::Value).is_none() {
            // A shorthand is its own value.
            source.value = Lazy::Done(self.name(found, Want::Value, false));
        }
        self.define_variable(
            name,
            &Binding::local(found),
            Modifiers::default(),
            &mut source,
        );
    }
}
