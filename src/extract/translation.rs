//! Templates whose code does not stand in an order or a form that a grammar reads. Their language
//! writes it out as a program of the host language, and what is extracted from that is put back at
//! the template's own places.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::{
    DefId, Expr, ExprId, Extraction, Facts, List, NameId, Role, Symbol, Syntax, Use, lower,
};
use crate::model::{EdgeKind, Position};

/// Labelled strings that only the rules for frameworks read, such as a link's target.
pub struct Mark {
    pub at: usize,
    /// A byte of the class that it belongs to, if it belongs to one.
    pub owner: usize,
    pub settings: Vec<(&'static str, String)>,
}

/// Where a stretch of the program comes from. What the template does not spell has no length there.
#[derive(Clone, Copy)]
struct Anchor {
    written: usize,
    source: usize,
    len: usize,
}

#[derive(Default)]
pub struct Translation {
    /// What reads the program, if not the syntax that made it.
    pub host: Option<&'static Syntax>,
    pub marks: Vec<Mark>,
    code: String,
    anchors: Vec<Anchor>,
    /// From here on, the program's definitions are only scaffolding, and are no nodes.
    hidden_from: Option<usize>,
}

impl Translation {
    pub fn copy(&mut self, text: &str, range: Range<usize>) {
        let code = text.get(range.clone()).unwrap_or_default();
        self.add(code, range.start, code.len());
    }

    /// Adds code that stands for what is at a place of the template.
    pub fn write(&mut self, code: &str, at: usize) {
        self.add(code, at, 0);
    }

    fn add(&mut self, code: &str, source: usize, len: usize) {
        self.anchors.push(Anchor {
            written: self.code.len(),
            source,
            len,
        });
        self.code.push_str(code);
    }

    pub fn append(&mut self, other: Translation) {
        let moved = |it: Anchor| Anchor {
            written: it.written + self.code.len(),
            ..it
        };
        self.anchors.extend(other.anchors.into_iter().map(moved));
        self.code.push_str(&other.code);
        self.marks.extend(other.marks);
    }

    pub fn hide_the_rest(&mut self) {
        self.hidden_from = Some(self.code.len());
    }

    pub fn mark(&mut self, at: usize, settings: Vec<(&'static str, String)>) {
        self.marks.push(Mark {
            at,
            owner: at,
            settings,
        });
    }

    fn source_of(&self, offset: usize, is_end: bool) -> usize {
        let next = self
            .anchors
            .partition_point(|it| it.written + usize::from(is_end) <= offset);
        let anchor = next.checked_sub(1).map(|index| self.anchors[index]);
        anchor.map_or(0, |it| it.source + (offset - it.written).min(it.len))
    }

    fn source_range(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.source_of(range.start, false);
        start..self.source_of(range.end, true).max(start)
    }

    pub(super) fn extract(&self, syntax: &'static Syntax, path: &str, text: &str) -> Extraction {
        let mut out = lower::lower_file(self.host.unwrap_or(syntax), path, &self.code);
        let (written, lines) = (Lines::new(&self.code), Lines::new(text));
        let place = |at: Position| lines.position(self.source_of(written.offset(at), false));
        self.hide(&mut out);
        for symbol in &mut out.symbols[1..] {
            symbol.bytes = self.source_range(&symbol.bytes);
            symbol.span = lines.span(&symbol.bytes);
        }
        let Symbol { span, bytes, .. } = Symbol::of_file(path, text);
        (out.symbols[0].span, out.symbols[0].bytes) = (span, bytes);
        out.facts
            .uses
            .iter_mut()
            .for_each(|it| it.at = place(it.at));
        out.facts
            .unread
            .iter_mut()
            .for_each(|it| it.at = place(it.at));
        for problem in &mut out.problems {
            if let (Some(line), Some(column)) = (problem.line, problem.column) {
                let at = place(Position { line, column });
                (problem.line, problem.column) = (Some(at.line), Some(at.column));
            }
        }
        out.comments
            .iter_mut()
            .for_each(|it| *it = self.source_range(it));
        out.comments.sort_unstable_by_key(|it| it.start);
        self.add_marks(&mut out, &lines);
        out
    }

    fn hide(&self, out: &mut Extraction) {
        let is_hidden = |it: &Symbol| {
            self.hidden_from
                .is_some_and(|start| it.bytes.start >= start)
        };
        let Some(kept) = out.symbols[1..].iter().position(is_hidden).map(|it| it + 1) else {
            return;
        };
        out.symbols.truncate(kept);
        out.facts.symbol_marks.truncate(kept);
        for definition in &mut out.facts.definitions {
            definition.symbol.take_if(|symbol| *symbol as usize >= kept);
        }
    }

    /// Each becomes the arguments of a call that has no callee, and so can have no edge of its own.
    fn add_marks(&self, Extraction { symbols, facts, .. }: &mut Extraction, lines: &Lines) {
        let classes = facts.definitions().filter(|(_, it)| it.role == Role::Type);
        let classes = Vec::from_iter(
            classes.filter_map(|(id, it)| Some((id, &symbols[it.symbol? as usize].bytes))),
        );
        let mut names = FxHashMap::default();
        for mark in &self.marks {
            let mut arguments = Vec::new();
            for (label, text) in &mark.settings {
                let [label, text] = [*label, text]
                    .map(|it| *names.entry(it).or_insert_with(|| add_name(facts, it)));
                let value = add_expr(
                    facts,
                    Expr::Literal {
                        of: NameId::EMPTY,
                        text: Some(text),
                    },
                );
                arguments.push(add_expr(facts, Expr::Labelled(label, value)));
            }
            let arguments = List::append(&mut facts.lists, arguments);
            let expr = add_expr(
                facts,
                Expr::Call {
                    callee: ExprId::UNKNOWN,
                    arguments,
                },
            );
            let before = classes.partition_point(|(_, bytes)| bytes.start <= mark.owner);
            let owner = classes[..before]
                .iter()
                .rev()
                .find(|(_, bytes)| bytes.contains(&mark.owner));
            let from = owner.map_or(DefId::FILE, |&(id, _)| id);
            facts.uses.push(Use {
                expr,
                kind: EdgeKind::Calls,
                from,
                at: lines.position(mark.at),
            });
        }
        // They may have been built from fewer names.
        (facts.tables, facts.identities) = Default::default();
    }
}

fn add_name(facts: &mut Facts, text: &str) -> NameId {
    facts.name_text.push_str(text);
    facts.name_ends.push(facts.name_text.len() as u32);
    NameId::new(facts.name_ends.len() - 1)
}

fn add_expr(facts: &mut Facts, expr: Expr) -> ExprId {
    facts.exprs.push(expr);
    ExprId::new(facts.exprs.len() - 1)
}
