//! What a file's stored facts say of how its code is written, where no edge shows it.

use super::survey::Definition;
use std::ops::RangeInclusive;

use crate::extract::{DefId, Expr, ExprId, Facts, Flags};
use crate::model::{EdgeKind, FileId, NodeKey, Position, Result};
use crate::store::Reader;

pub struct Written {
    file: FileId,
    facts: Facts,
    /// For each of the file's symbols, the slot of its node.
    slots: Vec<u32>,
}

impl Written {
    /// Nothing for a file that was not read.
    pub fn load(reader: &Reader, file: FileId) -> Result<Option<Written>> {
        let Some((blob, _)) = reader.stored_unit(file)? else {
            return Ok(None);
        };
        let (facts, slots) = blob.decode()?;
        Ok(Some(Written { file, facts, slots }))
    }

    fn node(&self, symbol: u32) -> Option<NodeKey> {
        Some(NodeKey::new(self.file, *self.slots.get(symbol as usize)?))
    }

    fn id_of(&self, key: NodeKey) -> Option<DefId> {
        let mut definitions = self.facts.definitions();
        let found =
            definitions.find(|(_, it)| it.symbol.and_then(|symbol| self.node(symbol)) == Some(key));
        found.map(|(id, _)| id)
    }

    pub fn flags(&self, key: NodeKey) -> Flags {
        self.id_of(key)
            .map_or(Flags::empty(), |id| self.facts.definition(id).flags)
    }

    /// How many arguments a function takes.
    pub fn argument_counts(&self, function: NodeKey) -> Option<RangeInclusive<usize>> {
        let parameters = self.facts.parameters(self.id_of(function)?);
        let count = |flags| {
            parameters
                .iter()
                .filter(|it| it.flags.intersects(flags))
                .count()
        };
        let open = count(Flags::VARIADIC | Flags::LABELS);
        let least = parameters.len() - count(Flags::OPTIONAL | Flags::VARIADIC | Flags::LABELS);
        Some(
            least..=if open > 0 {
                usize::MAX
            } else {
                parameters.len()
            },
        )
    }

    /// Whether the call at a place is made on the receiver of the method around it.
    pub fn calls_on_this(&self, at: Position, name: &str) -> bool {
        let is_named = |expr| {
            self.facts
                .last_name(expr)
                .is_some_and(|it| self.facts.name(it) == name)
        };
        let mut here = self
            .facts
            .uses()
            .iter()
            .filter(|used| used.at == at && is_named(used.expr));
        here.any(|used| self.is_own_receiver(used.expr))
    }

    /// A bare name has the receiver that the language implies.
    fn is_own_receiver(&self, call: ExprId) -> bool {
        let receiver = self.receiver(call);
        let is_bare =
            matches!(self.facts.expr(call), Expr::Call { callee, .. } if callee == receiver);
        is_bare || matches!(self.facts.expr(receiver), Expr::This(_))
    }

    /// How many supertypes a type declares, in the project or outside it.
    pub fn supertype_count(&self, class: NodeKey) -> usize {
        self.facts
            .definitions()
            .filter(|(_, found)| found.symbol.and_then(|symbol| self.node(symbol)) == Some(class))
            .map(|(_, found)| self.facts.list(found.supertypes).len())
            .sum()
    }

    /// Whether a type's first line passes a value, as Python's `class Plugin(metaclass=Registry)` does.
    pub fn has_value_in_heading(&self, class: &Definition) -> bool {
        let mut uses = self.facts.uses().iter();
        uses.any(|used| used.kind == EdgeKind::References && used.at.line == class.line())
    }

    /// Whether the call at a place is made on `super`, or on a type of this name, as in C++'s
    /// `Store::save()`.
    pub fn calls_on_base(&self, at: Position, base_name: Option<&str>) -> bool {
        let mut here = self.facts.uses().iter().filter(|used| used.at == at);
        here.any(|used| {
            let receiver = self.receiver(used.expr);
            match self.facts.expr(receiver) {
                Expr::Super(_) => true,
                Expr::Call { .. } | Expr::New { .. } => false,
                _ => self
                    .facts
                    .last_name(receiver)
                    .is_some_and(|name| Some(self.facts.name(name)) == base_name),
            }
        })
    }

    /// What a call is made on, or else what it calls.
    fn receiver(&self, mut expr: ExprId) -> ExprId {
        if let Expr::Call { callee, .. } = self.facts.expr(expr) {
            expr = callee;
        }
        if let Expr::Apply { base, .. } = self.facts.expr(expr) {
            expr = base;
        }
        match self.facts.expr(expr) {
            Expr::Member { object, .. } => object,
            _ => expr,
        }
    }
}
