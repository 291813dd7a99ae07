//! A language's query: patterns in tree-sitter's notation that say what syntax means.
//!
//! They are matched here, top down on the flat tree, and not by tree-sitter: its queries take up to
//! 600 ms to compile, and cost half as much again as parsing to run. The first pattern that fits a
//! node wins. The children in a pattern may come in any order unless `.` anchors them, and `*` and
//! `+` take every child that fits.

mod matcher;
mod options;
mod parser;
mod vocabulary;

use codegraph_parser::Keep;
pub use matcher::Match;
pub use options::Options;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tree_sitter::Language;
pub use vocabulary::{Form, Part, Table};

use super::{Flags, Operation, Space};
use crate::model::NodeKind;

pub struct Query {
    patterns: Vec<Pattern>,
    /// For each kind of node, and each table, the patterns to try.
    by_kind: Vec<[SmallVec<[u16; 4]>; Table::COUNT]>,
    /// A token is kept if a pattern or a modifier mentions it.
    keep: Vec<Keep>,
    kind_names: Vec<String>,
    /// Of the named kinds.
    kind_ids: FxHashMap<String, u16>,
    field_names: Vec<String>,
}

pub struct Pattern {
    root: Step,
    table: Table,
    pub form: Form,
    pub settings: Settings,
}

/// What a pattern says with `#set!`.
#[derive(Default)]
pub struct Settings {
    pub flags: Flags,
    pub options: Options,
    pub kind: Option<NodeKind>,
    /// The name to use in place of a written one.
    pub name: Option<&'static str>,
    /// A built-in type.
    pub builtin: Option<&'static str>,
    pub operation: Option<Operation>,
    pub space: Option<Space>,
}

struct Step {
    shape: Shape,
    /// 0 for any.
    field: u16,
    is_optional: bool,
    is_repeated: bool,
    /// No named node may come between it and the step before, or the parent's start.
    is_anchored: bool,
    /// No named node may follow it.
    is_last: bool,
    captures: SmallVec<[&'static str; 1]>,
    parts: SmallVec<[Part; 2]>,
    tests: Vec<Test>,
}

enum Shape {
    /// With no kind, any named node.
    Node {
        kind: Option<u16>,
        children: Vec<Step>,
        absent_fields: Vec<u16>,
    },
    Alternatives(Vec<Step>),
}

/// A predicate on a node's text.
#[derive(Clone)]
struct Test {
    check: Check,
    words: Vec<&'static str>,
    is_negated: bool,
}

#[derive(Clone, Copy)]
enum Check {
    Equal,
    Prefix,
    Suffix,
    /// Starts with a quote.
    Quoted,
    /// Starts with a capital letter, underscores aside.
    Capital,
}

impl Query {
    /// `keywords` are tokens to keep in the tree even if no pattern mentions them.
    pub fn compile<'k>(
        language: &Language,
        sources: &[&'static str],
        keywords: impl Iterator<Item = &'k str>,
    ) -> Result<Query, String> {
        let kinds = 0..language.node_kind_count() as u16;
        let keep = |kind: u16| {
            let name = language.node_kind_for_id(kind).unwrap_or_default();
            match language.node_kind_is_named(kind) {
                true if name.to_ascii_lowercase().ends_with("comment") => Keep::Comment,
                true => Keep::Named,
                false => Keep::Nothing,
            }
        };
        let kind_name = |kind| {
            language
                .node_kind_for_id(kind)
                .unwrap_or_default()
                .to_owned()
        };
        let field_name = |field| {
            language
                .field_name_for_id(field)
                .unwrap_or_default()
                .to_owned()
        };
        let named = kinds
            .clone()
            .filter(|&kind| language.node_kind_is_named(kind))
            .map(kind_name);
        let mut query = Query {
            kind_names: kinds.clone().map(kind_name).collect(),
            kind_ids: named
                .map(|name| (language.id_for_node_kind(&name, true), name))
                .map(|(id, name)| (name, id))
                .collect(),
            field_names: (0..=language.field_count() as u16)
                .map(field_name)
                .collect(),
            patterns: Vec::new(),
            by_kind: kinds.clone().map(|_| Default::default()).collect(),
            keep: kinds.map(keep).collect(),
        };
        let mut made = Vec::new();
        for source in sources {
            query
                .patterns
                .extend(parser::parse(language, source, &mut made)?);
        }
        for name in made {
            query
                .kind_ids
                .insert(name.to_owned(), query.kind_names.len() as u16);
            query.kind_names.push(name.to_owned());
            query.by_kind.push(Default::default());
            query.keep.push(Keep::Named);
        }
        let mut wanted: Vec<u16> = keywords
            .map(|keyword| language.id_for_node_kind(keyword, false))
            .collect();
        for (index, pattern) in query.patterns.iter().enumerate() {
            pattern.root.all_kinds(&mut wanted);
            for kind in pattern
                .root
                .own_kinds()
                .ok_or("a pattern's root must name its kinds")?
            {
                let tables = query
                    .by_kind
                    .get_mut(usize::from(kind))
                    .ok_or("ERROR cannot be a pattern's root")?;
                tables[pattern.table as usize].push(index as u16);
            }
        }
        for kind in wanted {
            if let Some(keep @ Keep::Nothing) = query.keep.get_mut(usize::from(kind)) {
                *keep = Keep::Token;
            }
        }
        Ok(query)
    }

    pub fn kind_name(&self, kind: u16) -> &str {
        self.kind_names
            .get(usize::from(kind))
            .map_or("ERROR", String::as_str)
    }

    pub fn field_name(&self, field: u16) -> &str {
        &self.field_names[usize::from(field)]
    }

    /// # Panics
    /// If the grammar has no such named node.
    pub fn kind_id(&self, name: &str) -> u16 {
        *self
            .kind_ids
            .get(name)
            .unwrap_or_else(|| panic!("the grammar has no node `{name}`"))
    }

    /// # Panics
    /// If the grammar has no such field. The empty name is that of none.
    pub fn field_id(&self, name: &str) -> u16 {
        let field = self.field_names.iter().position(|known| known == name);
        field.unwrap_or_else(|| panic!("the grammar has no field `{name}`")) as u16
    }

    /// What a tree keeps of each kind.
    pub fn keep(&self) -> &[Keep] {
        &self.keep
    }
}

impl Step {
    fn own_kinds(&self) -> Option<Vec<u16>> {
        match &self.shape {
            Shape::Node { kind, .. } => Some(vec![(*kind)?]),
            Shape::Alternatives(steps) => Some(
                steps
                    .iter()
                    .map(Step::own_kinds)
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
        }
    }

    fn all_kinds(&self, kinds: &mut Vec<u16>) {
        let (Shape::Node {
            children: steps, ..
        }
        | Shape::Alternatives(steps)) = &self.shape;
        if let Shape::Node {
            kind: Some(kind), ..
        } = self.shape
        {
            kinds.push(kind);
        }
        steps.iter().for_each(|step| step.all_kinds(kinds));
    }
}
