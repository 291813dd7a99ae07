//! What can be settled only when the whole file has been read.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Lowering;
use crate::extract::{DefId, Expr, Facts, Flags, NameId, Role, Signatures, Symbol};

impl Lowering<'_> {
    pub(super) fn finish(mut self) -> (Vec<Symbol>, Facts) {
        self.mark_exports();
        self.merge_signatures();
        let Lowering {
            out,
            symbols,
            labels,
            ..
        } = self;
        let mut facts = out.facts;
        facts.definitions[0].symbol = Some(0);

        let mut ranks: FxHashMap<u64, u64> = FxHashMap::default();
        let mut finished: Vec<Symbol> = Vec::with_capacity(symbols.len());
        for (id, mut symbol) in symbols {
            if id != DefId::FILE {
                let definition = facts.definition(id);
                let parent = facts.symbol_around(definition.parent);
                let hidden = facts
                    .enclosing(definition.parent)
                    .take_while(|&id| facts.definition(id).symbol.is_none());
                let labels: Vec<&str> = hidden.filter_map(|id| labels.get(&id).copied()).collect();
                if definition.role != Role::Statement {
                    if parent != 0
                        && let Some(parent) = finished.get(parent as usize)
                    {
                        symbol.qualifier = format!("{}{}::", parent.qualifier, parent.name);
                    }
                    symbol
                        .qualifier
                        .extend(labels.into_iter().rev().flat_map(|label| [label, "::"]));
                }
                symbol.parent = Some(parent);
            }
            let named = [symbol.kind.as_str(), &symbol.qualifier, &symbol.name];
            let hash = named.into_iter().fold(facts.path_hash, |seed, part| {
                xxh3_64_with_seed(part.as_bytes(), seed)
            });
            let rank = ranks.entry(hash).and_modify(|rank| *rank += 1).or_default();
            symbol.identity = xxh3_64_with_seed(&rank.to_le_bytes(), hash);
            facts.symbol_marks.push(symbol.identity as u32);
            finished.push(symbol);
        }
        facts.shrink();
        (finished, facts)
    }

    /// Marks the symbols that are exported by name, away from where they are declared.
    fn mark_exports(&mut self) {
        let facts = &self.out.facts;
        let exports = || {
            facts
                .definitions()
                .filter(|(_, definition)| definition.role == Role::Export)
                .filter_map(|(_, export)| export.value)
        };
        let records: FxHashSet<DefId> = exports()
            .filter_map(|value| {
                if let Expr::Definition(id) = facts.expr(value) {
                    Some(id)
                } else {
                    None
                }
            })
            .collect();
        let is_listed = |parent: DefId| {
            records.contains(&parent) && facts.definition(parent).role == Role::Record
        };
        let listed = facts
            .definitions()
            .filter(|(_, definition)| is_listed(definition.parent))
            .filter_map(|(_, entry)| entry.value);
        let names: FxHashSet<NameId> = exports()
            .chain(listed)
            .filter_map(|value| {
                if let Expr::Name { name, .. } = facts.expr(value) {
                    Some(name)
                } else {
                    None
                }
            })
            .collect();
        for (id, symbol) in &mut self.symbols[1..] {
            let definition = facts.definition(*id);
            let is_named = definition.parent == DefId::FILE
                && definition.role != Role::Statement
                && names.contains(&definition.name);
            symbol.is_exported |= is_named || is_listed(definition.parent);
        }
    }

    /// Makes the signatures of a function and its body one symbol, and numbers the symbols that
    /// remain.
    fn merge_signatures(&mut self) {
        let definitions = &mut self.out.facts.definitions;
        let mut bodies: FxHashMap<(DefId, NameId), usize> = FxHashMap::default();
        let mut merged_into = vec![None; self.symbols.len()];
        for index in (1..self.symbols.len()).rev() {
            let definition = &definitions[self.symbols[index].0.index()];
            let key = (definition.parent, definition.name);
            if definition.role == Role::Function
                && (self.syntax.signatures == Signatures::Apart
                    || !definition.flags.contains(Flags::SIGNATURE))
            {
                bodies.insert(key, index);
            } else if definition.role == Role::Function
                && let Some(&body) = bodies.get(&key)
            {
                merged_into[index] = Some(body);
                let doc = self.symbols[index].1.docstring.take();
                let body = &mut self.symbols[body].1;
                body.docstring = body.docstring.take().or(doc);
            }
        }
        let mut count = 0;
        let numbers: Vec<u32> = merged_into
            .iter()
            .map(|into| (count, count += u32::from(into.is_none())).0)
            .collect();
        for (index, (id, _)) in self.symbols.iter().enumerate() {
            definitions[id.index()].symbol = Some(numbers[merged_into[index].unwrap_or(index)]);
        }
        let mut is_merged = merged_into.iter().map(Option::is_some);
        self.symbols.retain(|_| is_merged.next() == Some(false));
    }
}
