//! Calls and constructions.

use super::expressions::Exprs;
use super::{Lowering, Want};
use crate::extract::query::{Form, Match, Options, Part, Table};
use crate::extract::{Expr, ExprId, List, NameId, Role, Space, Use};
use crate::model::EdgeKind;

impl<'t> Lowering<'t> {
    /// `stream[kClose]()` calls the method that was declared as `[kClose]`. Any other index picks
    /// an item.
    pub(super) fn keyed_callee(&mut self, found: &Match) -> ExprId {
        let base = self.lower_or_unknown(found.get(Part::Value), Want::Value);
        let Some(node) = found.get(Part::Argument) else {
            return ExprId::UNKNOWN;
        };
        let key = self.lower(node, Want::Value);
        let head = if let Expr::Member { object, .. } = self.out.facts.expr(key) {
            object
        } else {
            key
        };
        let expr = match self.out.facts.expr(head) {
            Expr::Name { .. } => {
                let name = self.out.name(&format!("[{}]", self.text_of(node)));
                Expr::Member {
                    object: base,
                    name,
                    space: Space::Callee,
                }
            }
            _ => Expr::Apply {
                base,
                arguments: self.out.list(&[key]),
            },
        };
        self.out.expr(expr)
    }

    /// What a call or a decorator names: an expression, a type, or a `@name` with or without an
    /// object.
    pub(super) fn callee(&mut self, found: &Match) -> ExprId {
        let uses = self.out.facts.uses.len();
        // C#: the class of `new()` is filled in where a type is expected of it.
        if found.has(Options::EXPECTED) {
            return self.out.unique(Expr::Nothing);
        }
        let mut callee = if let Some(node) = found.get(Part::Callee) {
            self.lower(node, Want::Callee)
        } else if let Some(node) = found.get(Part::Type) {
            let class = self.lower(node, Want::Type(EdgeKind::Instantiates));
            // The call stands for the mention of its own type; those of the type's arguments stay.
            let mut is_head = true;
            for mention in self.out.facts.uses.split_off(uses) {
                if mention.kind != EdgeKind::Instantiates || !std::mem::take(&mut is_head) {
                    self.out.facts.uses.push(Use {
                        kind: EdgeKind::References,
                        ..mention
                    });
                }
            }
            class
        } else {
            let (object, mut name) = (self.object(found), self.captured_name(found, Part::Name));
            // A bare `super` calls the method that it is written in.
            if name == NameId::EMPTY {
                let facts = &self.out.facts;
                let mut around = facts.enclosing(self.scope).map(|id| facts.definition(id));
                name = around
                    .find(|around| around.role == Role::Function && around.name != name)
                    .map_or(name, |method| method.name);
            }
            let space = found.settings.space.unwrap_or(Space::Callee);
            self.out.expr(match object {
                Some(class) if found.form == Form::New => self.out.facts.expr(class),
                Some(object) => Expr::Member {
                    object,
                    name,
                    space,
                },
                None => Expr::Name {
                    name,
                    space,
                    scope: self.scope,
                },
            })
        };
        let arguments = self.list(found, Part::TypeArgument, Want::MENTION);
        if !arguments.is_empty() {
            callee = self.out.expr(Expr::Apply {
                base: callee,
                arguments,
            });
        }
        callee
    }

    pub(super) fn arguments(&mut self, found: &Match, call: ExprId) -> List {
        let was_argument = std::mem::replace(&mut self.is_argument, true);
        let was_in_document =
            std::mem::replace(&mut self.is_in_document, found.has(Options::DOCUMENT));
        let outer = self.expected;
        let mut arguments = Exprs::new();
        for (index, node) in (0..).zip(found.all(Part::Argument)) {
            self.expected = Some(Expr::Expected { call, index });
            arguments.push(self.lower(node, Want::Value));
        }
        self.expected = outer;
        self.is_in_document = was_in_document;
        self.is_argument = was_argument;
        for (index, &argument) in arguments.iter().enumerate() {
            self.out.expect(
                argument,
                Expr::Expected {
                    call,
                    index: index as u32,
                },
            );
        }
        self.out.list(&arguments)
    }

    pub(super) fn call(&mut self, found: &Match) -> ExprId {
        let callee = self.callee(found);
        let call = self.out.unique(Expr::Unknown);
        let arguments = self.arguments(found, call);
        let expr = if found.form == Form::New {
            Expr::New {
                class: callee,
                arguments,
                has_body: found.get(Part::Body).is_some(),
            }
        } else {
            Expr::Call { callee, arguments }
        };
        self.out.replace(call, expr);
        self.record_use(call, EdgeKind::Calls, found.node);
        // C#: each item of `new Rules { rule => … }` is passed to a method of the new object.
        for node in found.all(Part::Item) {
            let (name, item) = (
                self.captured_name(found, Part::Name),
                self.lower(node, Want::Value),
            );
            let (callee, arguments) = (
                self.out.expr(Expr::Member {
                    object: call,
                    name,
                    space: Space::Callee,
                }),
                self.out.list(&[item]),
            );
            let call = self.out.unique(Expr::Call { callee, arguments });
            self.out.expect(item, Expr::Expected { call, index: 0 });
        }
        self.rest(found);
        // A construction with a body makes an object of an unnamed subtype.
        let Some(body) = found
            .get(Part::Body)
            .and_then(|body| self.find(Table::Type, body))
        else {
            return match found.get(Part::Callee) {
                Some(_) => self.operated(found, call),
                None => call,
            };
        };
        let record = self.definition(&body, None);
        self.out.definition(record).supertypes = self.out.list(&[callee]);
        self.out.expr(Expr::Definition(record))
    }
}
