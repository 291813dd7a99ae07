//! A tree into facts. Each node is looked up in the language's query, and the form that it has
//! there is built.
//! A node without a pattern means nothing itself, but its children are still read, so no call is
//! lost.

mod bindings;
mod builder;
mod calls;
mod control;
mod decorators;
mod defined;
mod definitions;
mod documented;
mod embedded;
mod expressions;
mod finish;
mod imports;
mod latest;
mod locals;
mod markup;
mod namespaces;
mod parameters;
mod replaced;
mod supertypes;
mod symbols;
mod unread;
mod variables;

use std::ops::Range;

use bumpalo::Bump;
use codegraph_parser::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

use self::builder::Builder;
use self::locals::{LocalId, Locals};
use super::lines::Lines;
use super::query::{Form, Match, Query, Table};
use super::recovery::{self, Piece};
use super::tree::{NodeId, Tree};
use super::{
    Condition, DefId, Draft, Expr, ExprId, Extraction, Flags, NameId, Parameter, Symbol, Syntax,
    Use,
};
use crate::libraries::Defines;
use crate::model::{EdgeKind, Problem, ProblemCode, Severity};

/// Deeper syntax is left out, which bounds the stack. Written code stays far below it; long
/// `else if` chains come nearest.
const NESTING_LIMIT: u32 = 1000;

/// What the place of a node expects of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Value,
    /// The call records the use, so the name does not.
    Callee,
    /// A type, whose mention gives this kind of edge.
    Type(EdgeKind),
}

impl Want {
    const MENTION: Want = Want::Type(EdgeKind::References);
}

/// What is gathered for a definition while its text is read.
struct Frame {
    definition: DefId,
    parameters: Vec<Parameter>,
    type_parameters: Vec<ExprId>,
    supertypes: Vec<ExprId>,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
    /// Names that assignments here do not declare.
    outer_names: Vec<NameId>,
}

struct Lowering<'t> {
    syntax: &'static Syntax,
    query: &'static Query,
    path: &'t str,
    text: &'t str,
    lines: Lines,
    tree: Tree,
    /// The texts of the nodes that stand for something unwritten, and where they are kept.
    spellings: FxHashMap<NodeId, &'t str>,
    arena: &'t Bump,
    out: Builder,
    /// The nodes so far, each with its definition.
    symbols: Vec<(DefId, Symbol)>,
    /// What hidden definitions add to qualified names.
    labels: FxHashMap<DefId, &'t str>,
    /// The variables that are defined so far, by scope.
    assigned: FxHashSet<(DefId, NameId)>,
    /// In a file that `REBINDS`, what each name of its top level was last given.
    latest: FxHashMap<NameId, ExprId>,
    /// The functions and classes that a later one may replace, by scope and name.
    standing: FxHashMap<(DefId, NameId), Vec<replaced::Standing>>,
    locals: Locals,
    frames: Vec<Frame>,
    /// The definition that names are looked up from, and that new definitions go into.
    scope: DefId,
    /// The definition that uses belong to. It differs from `scope` in decorators.
    user: DefId,
    /// Decorators that wait for the definition after them.
    decorators: Vec<Match>,
    /// The flags that the new definitions of one scope are given, as by `export`.
    given: (DefId, Flags),
    condition: Condition,
    /// The stretches that the default build leaves out, each with its condition.
    left_out: Vec<(Range<usize>, NameId)>,
    /// The values that `case` forms match, innermost last, each with the local that holds it.
    subjects: Vec<(ExprId, Option<LocalId>)>,
    /// The calls that models make definitions of, and where the last such one started.
    defines: Vec<&'static Defines>,
    defined_at: Option<usize>,
    /// What the call around this expects of the argument that it lies in.
    expected: Option<Expr>,
    /// Whether strings are kept whole, as those of a GraphQL operation are.
    is_in_document: bool,
    /// Whether new definitions are no nodes.
    is_hiding: bool,
    /// Whether this lies in an argument, with no function between.
    is_argument: bool,
    /// Whether the branch being read has returned, thrown or jumped.
    has_exited: bool,
    depth: u32,
    embedding_depth: u32,
    too_deep_at: Option<usize>,
    parse_steps_left: u64,
}

pub fn lower_file(syntax: &'static Syntax, path: &str, text: &str) -> Extraction {
    let markup = syntax.markup.map(|scan| scan(path, text));
    let arena = Bump::new();
    let mut lowering = Lowering::new(syntax, path, text, &arena);
    let mut problems = Vec::new();
    let mut report = |code, message: String, offset: usize, lines: &Lines| {
        let at = lines.position(offset.min(text.len()));
        let problem = Problem::new(Severity::Warning, code, path, message);
        problems.push(Problem {
            line: Some(at.line),
            column: Some(at.column),
            ..problem
        });
    };
    let code = markup.as_ref().map_or(text, |markup| &markup.scripts);
    let pieces =
        recovery::parse_file(syntax, code, &mut lowering.parse_steps_left).unwrap_or_default();
    let mut is_damaged = false;
    let mut damaged = pieces.iter().filter(|piece| piece.parsed.has_errors());
    if let Some(offset) =
        damaged.find_map(|piece| Some(piece.range.start + piece.parsed.errors().first()?.start))
    {
        is_damaged = true;
        let message = "some of the file could not be parsed; the rest is indexed".to_owned();
        report(ProblemCode::ParseError, message, offset, &lowering.lines);
    }
    for Piece { range, parsed } in pieces {
        let root = lowering.add_parsed(&parsed, 0, range);
        drop(parsed);
        #[cfg(feature = "dev")]
        if super::show::asked("tree").as_deref() == Some(path) {
            super::show::tree(&lowering.tree, root, syntax, text, 0);
        }
        lowering.lower(root, Want::Value);
    }
    if let Some(read) = syntax.read {
        let mut draft = Draft::empty(path, text, lowering.query);
        lowering.tree.comments = read(&mut draft);
        let spell =
            |node, spelling: &str| _ = lowering.spellings.insert(node, arena.alloc_str(spelling));
        let root = lowering.tree.add_draft(&draft, spell);
        lowering.lower(root, Want::Value);
    }
    markup.iter().for_each(|markup| lowering.markup(markup));
    if lowering.parse_steps_left == 0 {
        let message = "parsing took too many steps, so some or all symbols are missing".to_owned();
        report(ProblemCode::LimitExceeded, message, 0, &lowering.lines);
    }
    if let Some(offset) = lowering.too_deep_at {
        let message = format!("syntax nested more than {NESTING_LIMIT} deep is not indexed");
        report(ProblemCode::LimitExceeded, message, offset, &lowering.lines);
    }
    if is_damaged || lowering.parse_steps_left == 0 || lowering.too_deep_at.is_some() {
        lowering.keep_unread_names();
    }
    let comments = std::mem::take(&mut lowering.tree.comments);
    let (symbols, facts) = lowering.finish();
    #[cfg(feature = "dev")]
    if super::show::asked("facts").as_deref() == Some(path) {
        super::show::facts(&facts);
    }
    Extraction {
        symbols,
        facts,
        problems,
        comments,
    }
}

impl Frame {
    fn new(definition: DefId) -> Frame {
        Frame {
            definition,
            parameters: Vec::new(),
            type_parameters: Vec::new(),
            supertypes: Vec::new(),
            returns: Vec::new(),
            yields: Vec::new(),
            outer_names: Vec::new(),
        }
    }
}

impl<'t> Lowering<'t> {
    fn new(syntax: &'static Syntax, path: &'t str, text: &'t str, arena: &'t Bump) -> Lowering<'t> {
        let mut out = Builder::new(syntax, path);
        let written = (syntax.condition_of_file)(path, text).map(|condition| out.name(&condition));
        let condition = Condition {
            written,
            macros: None,
        };
        out.definition(DefId::FILE).condition = condition;
        if (syntax.exports_types)(text) {
            out.definition(DefId::FILE).flags |= Flags::EXPORTED;
        }
        let left_out = (syntax.left_out)(text)
            .into_iter()
            .map(|(range, condition)| (range, out.name(&condition)))
            .collect();
        Lowering {
            syntax,
            query: syntax.query(),
            path,
            text,
            lines: Lines::new(text),
            tree: Tree::default(),
            spellings: FxHashMap::default(),
            arena,
            out,
            symbols: vec![(DefId::FILE, Symbol::of_file(path, text))],
            labels: FxHashMap::default(),
            assigned: FxHashSet::default(),
            latest: FxHashMap::default(),
            standing: FxHashMap::default(),
            locals: Locals::new(),
            frames: vec![Frame::new(DefId::FILE)],
            scope: DefId::FILE,
            user: DefId::FILE,
            decorators: Vec::new(),
            given: (DefId::FILE, Flags::empty()),
            condition,
            left_out,
            subjects: Vec::new(),
            defines: defined::rules_for(syntax.family, text),
            defined_at: None,
            expected: None,
            is_in_document: false,
            is_hiding: false,
            is_argument: false,
            has_exited: false,
            depth: 0,
            embedding_depth: 0,
            too_deep_at: None,
            parse_steps_left: codegraph_parser::STEP_LIMIT,
        }
    }

    fn add_parsed(&mut self, parsed: &Parsed, skipped: usize, within: Range<usize>) -> NodeId {
        let root = self.tree.graft(parsed, self.query, skipped, within);
        let spell =
            |node, spelling: &str| _ = self.spellings.insert(node, self.arena.alloc_str(spelling));
        self.tree
            .reshape(root, self.syntax, self.path, self.text, spell);
        root
    }

    fn find(&self, table: Table, node: NodeId) -> Option<Match> {
        self.query.find(table, &self.tree, self.text, node)
    }

    /// Empty where a rewritten text has put a node's end inside a character.
    fn text_of(&self, node: NodeId) -> &'t str {
        self.spellings
            .get(&node)
            .copied()
            .or_else(|| self.text.get(self.tree.range(node)))
            .unwrap_or_default()
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames
            .last_mut()
            .expect("the file's frame is never popped")
    }

    fn record_use(&mut self, expr: ExprId, kind: EdgeKind, node: NodeId) {
        let at = self.lines.position(self.tree.range(node).start);
        self.out.facts.uses.push(Use {
            expr,
            kind,
            from: self.user,
            at,
        });
    }

    /// Notes syntax that may run a method, where the language has any such.
    fn record_implicit(&mut self, expr: ExprId, node: NodeId) {
        if self.syntax.has_operator_methods {
            self.record_use(expr, EdgeKind::References, node);
        }
    }

    /// The condition that a node needs, if it lies in a stretch that is left out by default.
    fn condition_at(&self, node: NodeId) -> Option<NameId> {
        let Range { start, end } = self.tree.range(node);
        let (stretch, condition) = self.left_out.get(
            self.left_out
                .partition_point(|(stretch, _)| stretch.end <= start),
        )?;
        (stretch.start <= start && end <= stretch.end).then_some(*condition)
    }

    /// Runs a step one level deeper, or gives up on it past the limit.
    fn nested<T>(&mut self, node: NodeId, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= NESTING_LIMIT {
            self.too_deep_at.get_or_insert(self.tree.range(node).start);
            return None;
        }
        let (outer, needed) = (self.condition, self.condition_at(node));
        self.condition.written = needed.or(outer.written);
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        if needed.is_some() {
            self.condition = outer;
        }
        Some(result)
    }

    fn lower(&mut self, node: NodeId, want: Want) -> ExprId {
        let as_type = matches!(want, Want::Type(_))
            .then(|| self.find(Table::Type, node))
            .flatten();
        let is_type_pattern = as_type.is_some();
        let found = as_type.or_else(|| self.find(Table::Code, node));
        self.lower_found(node, found, want, is_type_pattern)
    }

    fn lower_found(
        &mut self,
        node: NodeId,
        found: Option<Match>,
        want: Want,
        is_type_pattern: bool,
    ) -> ExprId {
        self.nested(node, |this| match found {
            Some(found) => this.build(&found, want, is_type_pattern),
            None => {
                // The types inside a type that has no pattern are still mentioned.
                this.children(
                    node,
                    None,
                    if matches!(want, Want::Type(_)) {
                        Want::MENTION
                    } else {
                        Want::Value
                    },
                );
                ExprId::UNKNOWN
            }
        })
        .unwrap_or(ExprId::UNKNOWN)
    }

    fn lower_or_unknown(&mut self, node: Option<NodeId>, want: Want) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.lower(node, want))
    }

    fn build(&mut self, found: &Match, want: Want, is_type_pattern: bool) -> ExprId {
        match found.form {
            Form::Definition | Form::Lambda | Form::Record | Form::Extension | Form::Namespace => {
                let definition = self.definition(found, None);
                let value = self.out.expr(Expr::Definition(definition));
                let is_type = found.form == Form::Record && matches!(want, Want::Type(_));
                return if is_type {
                    self.out.expr(Expr::TypeOf(value))
                } else {
                    value
                };
            }
            Form::Package => self.package(found),
            Form::TypeParameter => self.type_parameter(found),
            Form::Bound => self.bound(found),
            Form::Entry => self.entry(found),
            Form::Supertype => self.supertypes(found),
            Form::Export => return self.export(found),
            Form::Modified => {
                let outer = std::mem::replace(&mut self.given, (self.scope, found.settings.flags));
                self.rest(found);
                self.given = outer;
            }
            Form::Import => return self.import(found),
            Form::Bind | Form::Assign => return self.bind(found),
            Form::Store => return self.store(found),
            Form::Outer => self.outer(found),
            Form::Scope => return self.block(found),
            Form::Block => return self.children(found.node, Some(found), Want::Value),
            Form::Choice => return self.choice(found),
            Form::Case => return self.case(found),
            Form::Return | Form::Yield | Form::Exit => return self.leave(found),
            Form::Narrow | Form::Not | Form::And => return self.test(found).value,

            Form::Assume => return self.assume(found),
            Form::Embedded => return self.embedded(found, want),
            Form::Plain => self.rest(found),
            Form::Ignore | Form::Decorator => {}
            _ => return self.expression(found, want, is_type_pattern),
        }
        ExprId::UNKNOWN
    }

    /// Reads what a match has not captured.
    fn rest(&mut self, found: &Match) {
        self.children(found.node, Some(found), Want::Value);
    }

    /// Reads a node's children in order, passing over what `found` captured. Returns the last one's
    /// value.
    fn children(&mut self, node: NodeId, found: Option<&Match>, want: Want) -> ExprId {
        let (mut last, mut start) = (ExprId::UNKNOWN, node + 1);
        let (condition, mut is_decorated) = (self.condition, false);
        while let Some(child) = self.tree.next_named(node, start) {
            start = self.tree.node(child).after;
            match found.and_then(|found| found.next_captured(child)) {
                Some(captured) if captured == child => continue,
                Some(captured) if captured < start => {
                    self.children(child, found, want);
                    continue;
                }
                _ if want != Want::Value => last = self.lower(child, want),
                _ => match self.find(Table::Code, child) {
                    Some(decorator) if decorator.form == Form::Decorator => {
                        self.await_definition(decorator);
                        is_decorated = true;
                        continue;
                    }
                    pattern => last = self.lower_found(child, pattern, want, false),
                },
            }
            if std::mem::take(&mut is_decorated) {
                self.decorators.clear();
                self.condition = condition;
            }
        }
        if is_decorated {
            self.decorators.clear();
            self.condition = condition;
        }
        last
    }
}
