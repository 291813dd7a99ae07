//! What the markup around a file's scripts defines and uses.

use std::ops::Range;

use super::definitions::Header;
use super::locals::{BlockKind, Declaration};
use super::{Lowering, Want};
use crate::extract::{
    DefId, Expr, ExprId, Flags, List, Markup, MarkupItem, NameId, Operation, Role, Space, special,
};
use crate::model::{EdgeKind, NodeKind};

/// The export under which a query puts the object whose members the markup sees, as a Vue
/// component's options.
const OPTIONS: &str = "<options>";

impl<'t> Lowering<'t> {
    pub(super) fn markup(&mut self, markup: &'t Markup) {
        let Some(name) = &markup.component else {
            return self.markup_items(markup);
        };
        let default = self.out.name("default");
        let export = self.out.define(
            default,
            Role::Export,
            Flags::empty(),
            DefId::FILE,
            self.condition,
        );
        self.scope = export;
        let component = self.define_at(
            name,
            Role::Function,
            NodeKind::Component,
            0..self.text.len(),
            Flags::EXPORTED,
        );
        self.out.definition(export).value = Some(self.out.expr(Expr::Definition(component)));

        let (options, any) = (self.out.name(OPTIONS), self.out.name(special::ANY_TEXT));
        if self
            .out
            .facts
            .definitions()
            .any(|(_, definition)| definition.name == options)
        {
            let (object, space) = (self.out.expr(Expr::Definition(DefId::FILE)), Space::Value);
            let wildcard =
                self.out
                    .define(any, Role::Import, Flags::empty(), component, self.condition);
            self.out.definition(wildcard).value = Some(self.out.expr(Expr::Member {
                object,
                name: options,
                space,
            }));
        }
        self.inside(component, |this| {
            this.locals.open(BlockKind::Function, component);
            this.markup_items(markup);
            this.locals.close(&mut this.out);
        });
    }

    fn markup_items(&mut self, markup: &'t Markup) {
        let mut last = ExprId::UNKNOWN;
        for (range, item) in &markup.items {
            match item {
                MarkupItem::Code => {
                    let node = self.tree.leaf(range.clone());
                    let Some(root) = self.graft(node) else {
                        continue;
                    };
                    let expression = self
                        .only_child(root)
                        .and_then(|statement| self.only_child(statement));
                    let is_whole = expression.is_some_and(|inner| self.tree.range(inner) == *range);
                    let code = if is_whole {
                        expression.unwrap_or(root)
                    } else {
                        root
                    };
                    last = self.optional(|this| this.lower(code, Want::Value));
                }
                MarkupItem::Awaited { name, member } => {
                    let mut value = self.out.expr(Expr::Operate(Operation::Await, last));
                    if let Some(member) = member {
                        let name = self.out.name(member);
                        value = self.out.expr(Expr::Member {
                            object: value,
                            name,
                            space: Space::Value,
                        });
                    }
                    let name = self.out.name(name);
                    self.locals.declare(name, value, None, Declaration::FIXED);
                }
                MarkupItem::Tag(name) => {
                    let mut names = name
                        .split('.')
                        .map(|name| self.out.name(name))
                        .collect::<Vec<_>>()
                        .into_iter();
                    let Some(name) = names.next() else { continue };
                    let first = match self
                        .locals
                        .find(name)
                        .map(|local| self.locals.read(local, &mut self.out))
                    {
                        Some(ExprId::UNKNOWN) => continue,
                        Some(value) => self.out.expr(Expr::Local(value)),
                        None => self.out.expr(Expr::Name {
                            name,
                            space: Space::Callee,
                            scope: self.scope,
                        }),
                    };
                    let callee = names.fold(first, |object, name| {
                        self.out.expr(Expr::Member {
                            object,
                            name,
                            space: Space::Callee,
                        })
                    });
                    let (call, node) = (
                        self.out.unique(Expr::Call {
                            callee,
                            arguments: List::default(),
                        }),
                        self.tree.leaf(range.clone()),
                    );
                    self.record_use(call, EdgeKind::Calls, node);
                }
                MarkupItem::Local(name) => {
                    let name = self.out.name(name);
                    self.locals
                        .declare(name, ExprId::UNKNOWN, None, Declaration::FIXED);
                }
                MarkupItem::Include { name, specifier } => {
                    self.define_at(
                        name,
                        Role::Statement,
                        NodeKind::Import,
                        range.clone(),
                        Flags::empty(),
                    );
                    let (module, node) = (self.module(specifier), self.tree.leaf(range.clone()));
                    self.record_use(module, EdgeKind::Imports, node);
                }
                MarkupItem::Settings(settings) => self.settings(settings, range.clone()),
                MarkupItem::Symbol(kind, name) => {
                    _ = self.define_at(name, Role::Variable, *kind, range.clone(), Flags::empty())
                }
            }
        }
    }

    /// They become the arguments of a call that has no callee, and so can have no edge of its own.
    fn settings(&mut self, settings: &[(&str, String)], range: Range<usize>) {
        let labelled = |(label, text): &(&str, String)| {
            let (label, text) = (self.out.name(label), Some(self.out.name(text)));
            let value = self.out.expr(Expr::Literal {
                of: NameId::EMPTY,
                text,
            });
            self.out.expr(Expr::Labelled(label, value))
        };
        let arguments: Vec<ExprId> = settings.iter().map(labelled).collect();
        let arguments = self.out.list(&arguments);
        let (call, node) = (
            self.out.unique(Expr::Call {
                callee: ExprId::UNKNOWN,
                arguments,
            }),
            self.tree.leaf(range),
        );
        self.record_use(call, EdgeKind::Calls, node);
    }

    fn define_at(
        &mut self,
        name: &'t str,
        role: Role,
        kind: NodeKind,
        range: Range<usize>,
        flags: Flags,
    ) -> DefId {
        let (node, modifiers) = (
            self.tree.leaf(range),
            super::decorators::Modifiers {
                flags,
                decorators: Vec::new(),
            },
        );
        self.define(Header {
            name,
            role,
            kind: Some(kind),
            node,
            modifiers,
        })
    }
}
