//! Definitions that a library makes of calls, as its model says: Rails's `has_many :loans`, or
//! Expo's `Function("scan") { … }`.

use super::decorators::Modifiers;
use super::definitions::{Header, role_of};
use super::{Lowering, Want};
use crate::extract::query::{Form, Match, Part, Table};
use crate::extract::{DefId, Expr, ExprId, Flags, List, Role, Space};
use crate::libraries::{self, Defines};
use crate::model::{EdgeKind, NodeKind};

/// The rules that hold in a file.
pub fn rules_for(family: &str, text: &str) -> Vec<&'static Defines> {
    let is_imported = |rule: &&Defines| {
        rule.imports.is_empty() || rule.imports.iter().any(|import| text.contains(import))
    };
    let models = libraries::built_in(family).iter();
    models
        .flat_map(|model| &model.defines)
        .filter(is_imported)
        .collect()
}

/// The symbol or string that a text starts with, and what follows it.
fn leading_name(text: &str) -> Option<(&str, &str)> {
    let text = text
        .trim_start_matches([' ', '(', ',', '\n'])
        .strip_prefix([':', '"', '\''])?;
    let is_name = |letter: char| letter.is_alphanumeric() || "_?!".contains(letter);
    let (name, rest) = text.split_at(text.find(|letter| !is_name(letter)).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (name, rest.trim_start_matches(['"', '\''])))
}

impl<'t> Lowering<'t> {
    /// Reads a call as a definition, if a rule says that it is one.
    pub(super) fn defining_call(&mut self, found: &Match) -> Option<ExprId> {
        let (text, start) = (self.text_of(found.node), self.tree.range(found.node).start);
        // Of a chain of calls, the outermost stands for the definition.
        if self.defines.is_empty() || self.defined_at == Some(start) {
            return None;
        }
        let (word, rest) = text.split_at(text.find([' ', '('])?);
        let rule = *self
            .defines
            .iter()
            .find(|rule| rule.calls.iter().any(|call| call == word))?;
        // Without an import to go by, only a class's body tells the library's word from another.
        if rule.imports.is_empty() && self.out.facts.definition(self.scope).role != Role::Type {
            return None;
        }
        let Some(kind) = rule.kind else {
            return self.more_members(found);
        };
        if let Some(label) = &rule.forwards_to {
            return self.forwarders(found, kind, rest, label);
        }
        let id = self.define_called(leading_name(rest)?.0, kind, found);
        self.defined_at = Some(start);
        self.inside(id, |this| {
            let call = this.call(found);
            this.out.definition(id).value = Some(call);
        });
        Some(ExprId::UNKNOWN)
    }

    fn define_called(&mut self, name: &'t str, kind: NodeKind, found: &Match) -> DefId {
        let role = role_of(kind);
        let flags = if role == Role::Variable {
            Flags::CALLED_TO_READ
        } else {
            Flags::empty()
        };
        let modifiers = Modifiers {
            flags,
            decorators: Vec::new(),
        };
        let id = self.define(Header {
            name,
            role,
            kind: Some(kind),
            node: found.node,
            modifiers,
        });
        // Inside a function it is an export, which the code around it cannot call by that name.
        if !self.out.facts.definition(self.scope).role.has_members() {
            self.out.definition(id).name = self.out.name("<exported>");
        }
        id
    }

    fn more_members(&mut self, found: &Match) -> Option<ExprId> {
        let block = found.all(Part::Argument).last()?;
        if self.find(Table::Code, block)?.form != Form::Lambda {
            return None;
        }
        self.children(block, None, Want::Value);
        Some(ExprId::UNKNOWN)
    }

    /// `delegate :title, :isbn, to: :book`. With further options the names may differ.
    fn forwarders(
        &mut self,
        found: &Match,
        kind: NodeKind,
        arguments: &'t str,
        label: &str,
    ) -> Option<ExprId> {
        let (mut names, mut rest) = (Vec::new(), arguments);
        while let Some((name, after)) = leading_name(rest) {
            names.push(name);
            rest = after;
        }
        let (holder, _) = leading_name(rest.split_once(&format!("{label}:"))?.1)?;
        let (class, is_prefixed) = (self.scope, rest.contains("prefix:"));
        for name in names {
            let own = if is_prefixed {
                self.arena.alloc_str(&format!("{holder}_{name}"))
            } else {
                name
            };
            let id = self.define_called(own, kind, found);
            self.inside(id, |this| {
                let mut value = this.out.expr(Expr::This(class));
                for member in [holder, name] {
                    let (object, name) = (value, this.out.name(member));
                    let callee = this.out.expr(Expr::Member {
                        object,
                        name,
                        space: Space::Callee,
                    });
                    value = this.out.unique(Expr::Call {
                        callee,
                        arguments: List::default(),
                    });
                    this.record_use(value, EdgeKind::Calls, found.node);
                }
                this.out.definition(id).value = Some(value);
            });
        }
        Some(ExprId::UNKNOWN)
    }
}
