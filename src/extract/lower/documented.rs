//! The types that doc comments declare, in JSDoc's form (`@param {Cart} cart`) and in PHPDoc's
//! (`@param Cart $cart`).

use super::Lowering;
use super::imports::segments;
use crate::extract::tree::NodeId;
use crate::extract::{DefId, Expr, ExprId, Flags, MIXIN, Role, Space, docs};

/// A type that is nested deeper says nothing.
const DEPTH_LIMIT: u32 = 6;
/// Words that say nothing of a value's members.
const VAGUE: [&str; 9] = [
    "any", "unknown", "mixed", "object", "Object", "Function", "callable", "Closure", "resource",
];
const EMPTY: [&str; 5] = ["null", "undefined", "void", "never", "false"];
const LISTS: [&str; 6] = [
    "array",
    "list",
    "iterable",
    "non-empty-list",
    "non-empty-array",
    "Array",
];

struct Tag<'d> {
    word: &'d str,
    written_type: &'d str,
    /// Without its `$`.
    name: &'d str,
}

fn tags(doc: &str) -> impl Iterator<Item = Tag<'_>> {
    doc.split('@').skip(1).filter_map(|tag| {
        let (word, rest) = tag.split_once(char::is_whitespace)?;
        let rest = rest.trim_start();
        let written = *split(rest, ' ').first()?;
        let name = rest[written.len()..]
            .trim_start()
            .trim_start_matches(['$', '[', '&']);
        Some(Tag {
            word,
            written_type: written
                .strip_prefix('{')
                .and_then(|inner| inner.strip_suffix('}'))
                .unwrap_or(written),
            name: name.split([' ', '\n', '=', ']']).next()?,
        })
    })
}

/// What lies between the separators that no bracket holds, on the first line.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut open = 0;
    let line = text.lines().next().unwrap_or_default();
    line.split(|character| {
        open += i32::from("<({[".contains(character)) - i32::from(">)}]".contains(character));
        open == 0 && character == separator
    })
    .map(str::trim)
    .collect()
}

impl Lowering<'_> {
    fn doc_before(&self, node: NodeId) -> Option<String> {
        self.syntax.documented_list?;
        let start = self.tree.range(node).start;
        if !self.text.is_char_boundary(start) {
            return None;
        }
        docs::comment_before(self.text, &self.tree.comments, start).filter(|doc| doc.contains('@'))
    }

    pub(super) fn is_documented(&self, statement: NodeId) -> bool {
        self.doc_before(statement)
            .is_some_and(|doc| doc.contains("@var") || doc.contains("@type "))
    }

    fn doc_of(&self, id: DefId) -> Option<String> {
        self.syntax.documented_list?;
        let symbol = self.out.facts.definition(id).symbol?;
        self.symbols[symbol as usize].1.docstring.clone()
    }

    /// A parameter's type, by its function's doc if that says more than the code.
    pub(super) fn documented_parameter(
        &mut self,
        function: DefId,
        name: &str,
        written: Option<ExprId>,
    ) -> Option<ExprId> {
        let Some(doc) = self.doc_of(function) else {
            return written;
        };
        let tag =
            tags(&doc).find(|tag| tag.word == "param" && tag.name == name.trim_start_matches('$'));
        tag.and_then(|tag| self.refined(written, tag.written_type))
            .or(written)
    }

    /// A variable's type, by the comment before its statement.
    pub(super) fn documented_variable(
        &mut self,
        statement: NodeId,
        name: &str,
        written: Option<ExprId>,
    ) -> Option<ExprId> {
        let doc = self.doc_before(statement)?;
        let is_for_it = |tag: &Tag| !doc.contains('$') || tag.name == name.trim_start_matches('$');
        let tag = tags(&doc).find(|tag| matches!(tag.word, "var" | "type") && is_for_it(tag))?;
        self.refined(written, tag.written_type)
    }

    /// Gives a function its documented result, and a class its `@property`s.
    pub(super) fn document(&mut self, id: DefId) {
        let Some(doc) = self.doc_of(id) else { return };
        for tag in tags(&doc) {
            let definition = self.out.facts.definition(id);
            match (definition.role, tag.word) {
                (Role::Function, "return" | "returns") => {
                    let (written, is_async) =
                        (definition.declared, definition.flags.contains(Flags::ASYNC));
                    let Some(class) = self.refined(written, tag.written_type) else {
                        continue;
                    };
                    if written.is_some() || self.frame().returns.is_empty() && !is_async {
                        self.out.definition(id).declared = Some(class);
                        continue;
                    }
                    // What it is seen to return may say more than a doc, which nothing checks.
                    let returns = std::mem::take(&mut self.frame().returns);
                    let (returned, typed) =
                        (self.out.either(&returns), self.out.expr(Expr::Typed(class)));
                    let result = self.out.expr(Expr::Fallback(returned, typed));
                    self.frame().returns.push(result);
                }
                (Role::Type, "property" | "property-read" | "mixin") => {
                    let Some(class) = self.refined(None, tag.written_type) else {
                        continue;
                    };
                    let name = self
                        .out
                        .name(if tag.word == "mixin" { MIXIN } else { tag.name });
                    let field =
                        self.out
                            .define(name, Role::Variable, Flags::empty(), id, self.condition);
                    self.out.definition(field).declared = Some(class);
                }
                _ => {}
            }
        }
    }

    /// A documented type, where none is written or it gives the written one its arguments.
    fn refined(&mut self, written: Option<ExprId>, text: &str) -> Option<ExprId> {
        if written.is_some() && !text.contains(['<', '[']) {
            return None;
        }
        self.documented_type(text, 0)
            .filter(|&class| class != ExprId::NOTHING)
    }

    fn documented_type(&mut self, text: &str, depth: u32) -> Option<ExprId> {
        let text = text.trim_matches([' ', '?', '!', '=']);
        if depth > DEPTH_LIMIT || VAGUE.contains(&text) {
            return None;
        }
        if EMPTY.contains(&text) {
            return Some(ExprId::NOTHING);
        }
        if let options @ [_, _, ..] = &split(text, '|')[..] {
            let options = options
                .iter()
                .map(|option| self.documented_type(option, depth + 1))
                .collect::<Option<Vec<_>>>()?;
            return Some(self.out.either(&options));
        }
        let (base, arguments) = match (text.strip_suffix("[]"), text.strip_suffix('>')) {
            (Some(item), _) => ("array", vec![item]),
            (_, Some(generic)) => generic
                .split_once('<')
                .map(|(base, list)| (base.trim_end_matches('.'), split(list, ',')))?,
            _ => return self.documented_name(text),
        };
        let is_list = LISTS.contains(&base);
        let base = if is_list {
            self.builtin(self.syntax.documented_list?)
        } else {
            self.documented_name(base)?
        };
        // Of `array<Key, Item>`, only the items matter.
        let arguments = if is_list {
            &arguments[arguments.len() - 1..]
        } else {
            &arguments[..]
        };
        let arguments: Vec<ExprId> = arguments
            .iter()
            .map(|argument| {
                self.documented_type(argument, depth + 1)
                    .unwrap_or(ExprId::UNKNOWN)
            })
            .collect();
        let arguments = self.out.list(&arguments);
        Some(self.out.expr(Expr::Apply { base, arguments }))
    }

    fn documented_name(&mut self, text: &str) -> Option<ExprId> {
        if matches!(text, "self" | "static" | "this" | "$this") {
            return self.type_around().map(|class| self.receiver(class, true));
        }
        let (mut value, path) = match text
            .strip_prefix("import(")
            .and_then(|rest| rest.split_once(')'))
        {
            Some((module, path)) => (Some(self.module(module.trim_matches(['"', '\'']))), path),
            None => (
                text.starts_with('\\').then(|| self.out.expr(Expr::Root)),
                text,
            ),
        };
        // A class has a capital. `T` and `TItem` are a template's parameters.
        let last = segments(path).last()?;
        let is_parameter = last.len() == 1
            || last
                .strip_prefix('T')
                .is_some_and(|rest| rest.starts_with(char::is_uppercase));
        if is_parameter
            || !last.starts_with(char::is_uppercase)
            || path.contains(|it: char| !it.is_alphanumeric() && !"_.\\".contains(it))
        {
            return None;
        }
        for segment in segments(path) {
            let (name, space, scope) = (self.out.name(segment), Space::Type, self.scope);
            value = Some(self.out.expr(match value {
                Some(object) => Expr::Member {
                    object,
                    name,
                    space,
                },
                None => Expr::Name { name, space, scope },
            }));
        }
        value
    }
}
