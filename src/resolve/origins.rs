//! Where a value comes from: the expressions that made it, past those that only passed it on.

use smallvec::{SmallVec, smallvec};

use super::Inspector;
use super::value::{Def, In, Meaning, Site, Value};
use crate::extract::{Expr, Flags, Operation, Role, special};

/// How many variables, branches and calls a value is followed through.
const HOP_LIMIT: usize = 32;
/// How many pieces a string may be joined from.
const PIECE_LIMIT: usize = 32;

/// Stands for the part of a string that is computed.
pub const UNKNOWN_TEXT: &str = "…";

type Sites<'a> = SmallVec<[Site<'a>; 2]>;

impl<'a> Inspector<'_, 'a> {
    /// The expression that made a value, past the variables, imports and project functions that
    /// passed it on. Where it may come from several, this stops.
    pub fn origin(&mut self, site: Site<'a>) -> Site<'a> {
        let only = |site: &Site<'a>| {
            if let [only] = self.sources(*site)[..] {
                Some(only)
            } else {
                None
            }
        };
        std::iter::successors(Some(site), only)
            .take(HOP_LIMIT)
            .last()
            .unwrap_or(site)
    }

    /// Every expression that may have made a value.
    pub fn origins(&mut self, site: Site<'a>) -> Sites<'a> {
        let (mut waiting, mut origins): (Sites, Sites) = (smallvec![site], Sites::new());
        for _ in 0..HOP_LIMIT {
            let Some(site) = waiting.pop() else { break };
            let sources = self.sources(site);
            origins.extend((sources.is_empty() && !origins.contains(&site)).then_some(site));
            waiting.extend(sources.into_iter().rev());
        }
        origins
    }

    /// The expressions that one only passes on.
    pub fn sources(&mut self, site: Site<'a>) -> Sites<'a> {
        if !self.spend(1) {
            return Sites::new();
        }
        match site.expr() {
            Expr::Local(inner)
            | Expr::Labelled(_, inner)
            | Expr::Fallback(inner, _)
            | Expr::Operate(Operation::Await | Operation::Unwrap, inner) => {
                smallvec![site.site(inner)]
            }
            Expr::Either(values) => site.sites(values).collect(),
            Expr::Call { .. } => {
                let function = self.called(site).filter(|def| def.role() == Role::Function);
                function
                    .and_then(|function| self.written_value(function))
                    .into_iter()
                    .collect()
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) => {
                let holders = self.holders(site);
                let values = holders
                    .into_iter()
                    .filter_map(|holder| self.written_value(holder));
                values
                    .filter(|value| value.expr() != Expr::Nothing)
                    .collect()
            }
            _ => Sites::new(),
        }
    }

    /// The variables that a name means, or else the import or export that gives it a value without
    /// a name.
    fn holders(&mut self, site: Site<'a>) -> SmallVec<[Def<'a>; 2]> {
        let is_passing = |def: &Def| matches!(def.role(), Role::Import | Role::Export);
        match (self.meaning(site), site.expr()) {
            (Meaning::Found(found), _) => {
                let is_holder = |def: &Def| {
                    matches!(def.role(), Role::Variable | Role::Variant) || def.is(Flags::GETTER)
                };
                found
                    .candidates
                    .iter()
                    .map(|candidate| candidate.def)
                    .filter(is_holder)
                    .collect()
            }
            (Meaning::Value(Value::Module(module)), _) => {
                self.ask().children(module, special::WHOLE).collect()
            }
            (_, Expr::Name { name, scope, .. }) => {
                let import = site.facts().enclosing(scope).find_map(|id| {
                    self.ask()
                        .children(
                            In {
                                unit: site.unit,
                                id,
                            },
                            site.facts().hash(name),
                        )
                        .find(is_passing)
                });
                import.into_iter().collect()
            }
            (_, Expr::Member { object, name, .. }) => {
                let Value::Module(module) = self.value(site.site(object)) else {
                    return SmallVec::new();
                };
                let export = self
                    .ask()
                    .children(module, site.facts().hash(name))
                    .find(is_passing);
                let is_default = site.facts().name(name) == "default";
                export
                    .or_else(|| {
                        self.ask()
                            .children(module, special::WHOLE)
                            .find(|_| is_default)
                    })
                    .into_iter()
                    .collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The string that an expression is, with [`UNKNOWN_TEXT`] for each part that is computed.
    pub fn text(&mut self, site: Site<'a>) -> Option<String> {
        let (mut text, mut is_known, mut waiting) = (String::new(), false, vec![site]);
        for _ in 0..PIECE_LIMIT {
            let Some(piece) = waiting.pop().map(|piece| self.origin(piece)) else {
                break;
            };
            match piece.expr() {
                Expr::Literal {
                    text: Some(known), ..
                } => {
                    is_known = true;
                    text.push_str(piece.facts().name(known));
                }
                Expr::Sum(left, right) => waiting.extend([piece.site(right), piece.site(left)]),
                Expr::Template { parts, .. } => {
                    waiting.extend(
                        piece
                            .facts()
                            .list(parts)
                            .iter()
                            .rev()
                            .map(|&part| piece.site(part)),
                    );
                    is_known |= parts.is_empty();
                }
                _ if text.ends_with(UNKNOWN_TEXT) => {}
                _ => text.push_str(UNKNOWN_TEXT),
            }
        }
        (is_known && waiting.is_empty()).then_some(text)
    }
}
