//! What stands before a declaration: keywords, decorators, annotations and attributes.

use super::{Lowering, Want};
use crate::extract::query::{Form, Match, Part, Table};
use crate::extract::tree::NodeId;
use crate::extract::{DefId, Expr, ExprId, Flags};
use crate::model::EdgeKind;

#[derive(Default)]
pub struct Modifiers {
    pub flags: Flags,
    pub decorators: Vec<Match>,
}

impl<'t> Lowering<'t> {
    /// Keeps a decorator for the definition that follows it.
    pub(super) fn await_definition(&mut self, decorator: Match) {
        let text = self.text_of(decorator.node);
        if (self.syntax.is_off_by_default)(text) {
            self.condition.written = Some(self.out.name(text));
        }
        self.decorators.push(decorator);
    }

    /// The pattern's flags, the keywords among the node's children, and what `@modifier` and
    /// `@decorator` capture.
    pub(super) fn modifiers(&mut self, found: &Match, takes_waiting: bool) -> Modifiers {
        let decorators = if takes_waiting {
            std::mem::take(&mut self.decorators)
        } else {
            Vec::new()
        };
        let mut modifiers = Modifiers {
            flags: found.settings.flags,
            decorators,
        };
        for token in self
            .tree
            .children(found.node)
            .filter(|&child| !self.tree.node(child).is_named)
        {
            modifiers.flags |= self.flags_of(self.text_of(token));
        }
        for node in found.all(Part::Modifier).chain(found.all(Part::Decorator)) {
            self.read_modifier(node, &mut modifiers);
        }
        for decorator in &modifiers.decorators {
            modifiers.flags |= self.flags_of(
                self.decorator_name(decorator)
                    .rsplit('.')
                    .next()
                    .unwrap_or_default(),
            );
        }
        modifiers
    }

    fn read_modifier(&self, node: NodeId, modifiers: &mut Modifiers) {
        match self.find(Table::Code, node) {
            Some(decorator) if decorator.form == Form::Decorator => {
                modifiers.decorators.push(decorator)
            }
            _ if self.tree.node(node).after == node + 1 => {
                modifiers.flags |= self.flags_of(self.text_of(node))
            }
            _ => self
                .tree
                .children(node)
                .for_each(|child| self.read_modifier(child, modifiers)),
        }
    }

    fn flags_of(&self, word: &str) -> Flags {
        let is_word = |known: &str| {
            known == word || (self.syntax.ignores_case && known.eq_ignore_ascii_case(word))
        };
        self.syntax
            .modifiers
            .iter()
            .find(|(known, _)| is_word(known))
            .map_or(Flags::empty(), |&(_, flags)| flags)
    }

    /// A decorator as written, without its punctuation or arguments.
    pub(super) fn decorator_name(&self, decorator: &Match) -> &'t str {
        let text = self
            .text_of(decorator.node)
            .trim_start_matches(['@', '#', '[']);
        text.split(['(', ']', '=', '\n'])
            .next()
            .unwrap_or_default()
            .trim()
    }

    /// Reads a definition's decorators. Their names are those of the scope around it, but the uses
    /// are its own.
    pub(super) fn decorate(&mut self, id: DefId, decorators: &[Match]) {
        let outer_user = std::mem::replace(&mut self.user, id);
        let calls: Vec<ExprId> = decorators
            .iter()
            .map(|decorator| self.decorator(decorator))
            .collect();
        self.out.definition(id).decorators = self.out.list(&calls);
        self.user = outer_user;
    }

    /// Every decorator becomes a call. One that is an expression runs, so it is recorded as a call
    /// too.
    fn decorator(&mut self, found: &Match) -> ExprId {
        let call = match found.get(Part::Value) {
            Some(node) => {
                let value = self.lower(node, Want::Callee);
                if matches!(self.out.facts.expr(value), Expr::Call { .. }) {
                    value
                } else {
                    let call = self.out.unique(Expr::Call {
                        callee: value,
                        arguments: Default::default(),
                    });
                    self.record_use(call, EdgeKind::Calls, node);
                    call
                }
            }
            None => {
                let (callee, call) = (self.callee(found), self.out.unique(Expr::Unknown));
                let arguments = self.arguments(found, call);
                self.out.replace(call, Expr::Call { callee, arguments });
                call
            }
        };
        if let Expr::Call { callee, .. } = self.out.facts.expr(call) {
            self.record_use(callee, EdgeKind::Decorates, found.node);
        }
        call
    }
}
