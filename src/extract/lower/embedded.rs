//! Code that the grammar leaves as text or tokens: a macro's arguments, or a type written as a
//! string.

use codegraph_parser::Parsed;

use super::{Lowering, Want};
use crate::extract::query::{Match, Options, Part};
use crate::extract::tree::NodeId;
use crate::extract::{Expr, ExprId, Flags, List, Syntax};
use crate::model::EdgeKind;

/// Each level parses its text again, so this bounds the cost at a multiple of the file's size.
const EMBEDDING_LIMIT: u32 = 8;

impl Lowering<'_> {
    /// Its value is that of the code only where the pattern says so, since a macro may give
    /// anything.
    pub(super) fn embedded(&mut self, found: &Match, want: Want) -> ExprId {
        let outer_condition = self.condition;
        if found.get(Part::Name).is_some() {
            let callee = self.callee(found);
            let call = self.out.unique(Expr::Call {
                callee,
                arguments: List::default(),
            });
            self.record_use(call, EdgeKind::Calls, found.node);
            if !self.locals.are_open(false) {
                let macros: Vec<ExprId> =
                    self.condition.macros.into_iter().chain([callee]).collect();
                let macros = self.out.list(&macros);
                self.condition.macros = Some(self.out.unique(Expr::Both(macros)));
            }
        }
        let settings = found.settings;
        let has_value = found.has(Options::VALUED) || settings.operation.is_some();
        let mut value = ExprId::UNKNOWN;
        let was_hiding = self.is_hiding;
        self.is_hiding |= settings.flags.contains(Flags::HIDDEN);
        let outer_syntax = self.syntax;
        self.read_as(
            outer_syntax
                .script
                .as_ref()
                .map_or(outer_syntax, |script| script.syntax),
        );
        for code in found.all(Part::Code) {
            let Some(root) = self.graft(code) else {
                continue;
            };
            let statement = self.only_child(root);
            self.embedding_depth += 1;
            match statement.and_then(|statement| self.only_child(statement)) {
                Some(expression) if has_value => value = self.lower(expression, want),
                _ => _ = self.optional(|this| this.children(root, None, Want::Value)),
            }
            self.embedding_depth -= 1;
        }
        self.read_as(outer_syntax);
        (self.condition, self.is_hiding) = (outer_condition, was_hiding);
        match settings.builtin {
            Some(builtin) if has_value => {
                let spread = self.out.expr(Expr::Spread(value));
                let (of, items) = (self.out.name(builtin), self.out.list(&[spread]));
                self.out.unique(Expr::Collection { of, items })
            }
            _ => self
                .builtin_value(found)
                .unwrap_or_else(|| self.operated(found, value)),
        }
    }

    fn read_as(&mut self, syntax: &'static Syntax) {
        (self.syntax, self.query) = (syntax, syntax.query());
    }

    /// Parses a node's text in the way that reads best, and adds it to the tree.
    pub(super) fn graft(&mut self, code: NodeId) -> Option<NodeId> {
        if self.embedding_depth >= EMBEDDING_LIMIT {
            return None;
        }
        let mut best: Option<(usize, usize, Parsed)> = None;
        for (skipped, text) in (self.syntax.embeddings)(self.text_of(code)) {
            let parsed = self
                .syntax
                .grammar
                .parser()
                .parse(&text, &mut self.parse_steps_left)?;
            let damage = parsed.damage();
            if best.as_ref().is_none_or(|best| damage < best.0) {
                best = Some((damage, skipped, parsed));
            }
            if damage == 0 {
                break;
            }
        }
        let (_, skipped, parsed) = best?;
        Some(self.add_parsed(&parsed, skipped, self.tree.range(code)))
    }

    pub(super) fn only_child(&self, node: NodeId) -> Option<NodeId> {
        let child = self.tree.next_named(node, node + 1)?;
        self.tree
            .next_named(node, self.tree.node(child).after)
            .is_none()
            .then_some(child)
    }
}
