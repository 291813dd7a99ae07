//! The nodes that definitions have, and the text that describes them.

use super::Lowering;
use crate::extract::query::{Match, Part};
use crate::extract::tree::NodeId;
use crate::extract::{DefId, Flags, Role, Symbol, docs};
use crate::model::{NodeKind, Visibility};

impl<'t> Lowering<'t> {
    pub(super) fn symbol(
        &self,
        kind: NodeKind,
        name: &str,
        node: NodeId,
        flags: Flags,
        decorators: &[Match],
    ) -> Symbol {
        let mut bytes = self.tree.range(node);
        bytes.end = bytes.start + self.text_of(node).trim_end().len();
        let starts = [
            Some(bytes.start),
            decorators
                .first()
                .map(|decorator| self.tree.range(decorator.node).start),
        ];
        let is_documented = kind != NodeKind::Import;
        let docstring = starts
            .into_iter()
            .flatten()
            .filter(|&start| is_documented && self.text.is_char_boundary(start));
        let docstring = docstring
            .filter_map(|start| docs::comment_before(self.text, &self.tree.comments, start))
            .next();
        let visibilities = [
            (Flags::PRIVATE, Visibility::Private),
            (Flags::PROTECTED, Visibility::Protected),
            (Flags::INTERNAL, Visibility::Internal),
            (Flags::PUBLIC, Visibility::Public),
        ];
        Symbol {
            docstring,
            decorators: decorators
                .iter()
                .map(|decorator| self.decorator_name(decorator).to_owned())
                .collect(),
            visibility: visibilities
                .into_iter()
                .find(|&(flag, _)| flags.contains(flag))
                .map(|(_, visibility)| visibility),
            is_exported: flags.contains(Flags::EXPORTED),
            is_async: flags.contains(Flags::ASYNC),
            is_static: flags.contains(Flags::STATIC)
                || (flags.contains(Flags::CLASS_RECEIVER) && !flags.contains(Flags::OPEN)),
            is_abstract: flags.contains(Flags::ABSTRACT),
            ..Symbol::new(kind, name, self.lines.span(&bytes), bytes)
        }
    }

    pub(super) fn symbol_of(&mut self, id: DefId) -> Option<&mut Symbol> {
        let index = self.out.facts.definition(id).symbol?;
        Some(&mut self.symbols[index as usize].1)
    }

    /// Fills in a symbol's signature, and what else is known only once it has been read.
    pub(super) fn describe(&mut self, id: DefId, found: &Match) {
        let facts = &self.out.facts;
        let definition = facts.definition(id);
        if definition.symbol.is_none() {
            return;
        }
        let type_parameters = facts
            .list(definition.type_parameters)
            .iter()
            .filter_map(|&parameter| facts.last_name(parameter));
        let type_parameters = type_parameters
            .map(|name| facts.name(name).to_owned())
            .collect();
        let is_function = matches!(definition.role, Role::Function | Role::Macro);
        let declared = found.get(Part::Type);
        let declared_text =
            declared.map(|node| docs::one_line(self.text_of(node).trim_start_matches([':', ' '])));
        let declared_text = declared_text.filter(|text| !text.is_empty());
        let parameters = found.get(Part::Parameters).or(found.get(Part::Parameter));
        let signature = parameters.map(|parameters| {
            let (own, text) = (
                self.tree.range(parameters),
                docs::one_line(self.text_of(parameters)),
            );
            let text = if text.starts_with('(') {
                text
            } else {
                format!("({})", text.trim_matches('|'))
            };
            match (declared.map(|node| self.tree.range(node)), &declared_text) {
                (Some(result), Some(_)) if result.start >= own.end => {
                    docs::one_line(self.text.get(own.start..result.end).unwrap_or_default())
                }
                (_, Some(result)) => format!("{text}: {result}"),
                _ => text,
            }
        });
        let doc = found
            .get(Part::Doc)
            .and_then(|node| docs::dedent(self.text_of(node)));
        let qualifier = found.get(Part::Qualifier).map(|node| self.text_of(node));
        let Some(symbol) = self.symbol_of(id) else {
            return;
        };
        symbol.qualifier.extend(qualifier);
        symbol.type_parameters = type_parameters;
        symbol.docstring = doc.or(symbol.docstring.take());
        if is_function {
            (symbol.signature, symbol.return_type) = (signature, declared_text);
        } else {
            let lead = if symbol.kind == NodeKind::TypeAlias {
                "="
            } else {
                ":"
            };
            symbol.signature = signature.or(declared_text.map(|text| format!("{lead} {text}")));
        }
    }
}
