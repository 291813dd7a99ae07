//! What a language tells extraction: its grammar, its query, and the little that a query cannot
//! say.

use std::ops::Range;
use std::sync::OnceLock;

use codegraph_parser::{Parser, STATE_LIMIT};
use tree_sitter_language::LanguageFn;

use super::Redefinition;
use super::query::Query;
use super::{Assignments, Closures, Draft, Flags, Markup, Receiver, Repair, Signatures, Twig};
use crate::model::resources;

/// A parser and the query that reads its trees. The query is compiled on first use.
pub struct Grammar {
    tables: LanguageFn,
    state_limit: usize,
    parser: OnceLock<Parser>,
    /// The paths of the query's files. An earlier pattern wins.
    sources: &'static [&'static str],
    query: OnceLock<Query>,
}

impl Grammar {
    pub const fn new(tables: LanguageFn, sources: &'static [&'static str]) -> Grammar {
        Grammar {
            tables,
            state_limit: STATE_LIMIT,
            parser: OnceLock::new(),
            sources,
            query: OnceLock::new(),
        }
    }

    /// For a language that no parser is run on. Its query names only the nodes that it makes itself.
    pub const fn unused(sources: &'static [&'static str]) -> Grammar {
        Grammar::new(tree_sitter_lua::LANGUAGE, sources)
    }

    /// For a scanner that can keep more or fewer bytes of state than most, up to 1,024.
    pub const fn with_state_limit(mut self, bytes: usize) -> Grammar {
        assert!(bytes <= 1024);
        self.state_limit = bytes;
        self
    }

    /// Compiles another query than its own, and keeps nothing.
    #[cfg(any(test, feature = "fuzz"))]
    pub fn check_query(&self, source: &'static str) -> Result<(), String> {
        Query::compile(self.parser().language(), &[source], std::iter::empty()).map(drop)
    }

    pub fn parser(&self) -> &Parser {
        self.parser
            .get_or_init(|| Parser::new(self.tables, self.state_limit))
    }
}

/// A word that starts a path without being a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKeyword {
    /// The module that it is written in.
    Here,
    /// The module around that one.
    Parent,
    /// The namespace that holds all others.
    Root,
    /// A module that the language's `locate` finds by this word.
    Located,
}

/// A language's second grammar, for the scripts among its tags.
pub struct Script {
    /// It reads what is `@embedded`.
    pub syntax: &'static Syntax,
    /// Whether a file is one script, without any tag.
    pub is_whole: fn(text: &str) -> bool,
}

/// How a language is read. Start from [`Syntax::new`] and set what differs.
pub struct Syntax {
    pub grammar: &'static Grammar,
    /// Languages of one family see each other's names.
    pub family: &'static str,
    /// Whether a file is given to the grammar. One that is not is still text to search.
    pub is_parsed: fn(text: &str) -> bool,
    pub ignores_case: bool,
    /// A loop or an index may run a method of the project's. Python: `__iter__`, `__getitem__`.
    pub has_operator_methods: bool,
    /// The keywords and decorators that set flags.
    pub modifiers: &'static [(&'static str, Flags)],
    pub path_keywords: &'static [(&'static str, PathKeyword)],
    pub receiver: Receiver,
    pub closures: Closures,
    pub redefinition: Redefinition,
    pub assignments: Assignments,
    pub signatures: Signatures,
    /// A lambda or class takes the name that it is given, as a symbol. JavaScript:
    /// `const add = () => {}`.
    pub names_lambdas: bool,

    /// The flags that a definition has by its name alone.
    pub flags_of_name: fn(name: &str) -> Flags,
    /// The flags of the file itself: `GLOBAL` if every file sees its names, and `HEADER` if it is
    /// a header.
    pub flags_of_file: fn(path: &str) -> Flags,
    /// The build condition that a whole file needs, if that is off by default.
    pub condition_of_file: fn(path: &str, text: &str) -> Option<String>,
    /// The stretches that the default build leaves out, in order and apart, each with its condition.
    /// C: `#ifdef _WIN32`.
    pub left_out: fn(text: &str) -> Vec<Conditional>,
    /// A lambda may have a `this` of its own. Kotlin: `cart.apply { save(this) }`.
    pub lambdas_have_receivers: bool,
    /// Whether a file's types are seen without an include. C++: `export module shop;`.
    pub exports_types: fn(text: &str) -> bool,
    /// Where doc comments declare types, the built-in type of their `Item[]`. PHP: `@var Cart`.
    pub documented_list: Option<&'static str>,
    /// Whether the text of a decorator, or of a macro's definition, holds a build condition that is
    /// off by default.
    pub is_off_by_default: fn(text: &str) -> bool,
    /// For languages whose packages are folders: the one namespace that a package clause opens.
    pub package_of: Option<fn(path: &str, name: &str) -> String>,
    /// What `locate` is asked for a module that is declared here and written elsewhere. It
    /// starts with `=` if the declaration names the file.
    pub module_specifier: fn(enclosing: &[&str], name: &str, decorators: &[&str]) -> String,
    /// The name of an import's node, from what its `@module` captures.
    pub import_name: fn(module: &str) -> &str,
    /// Whether an import is for the type checker alone, by its text and the line under which it is
    /// indented. TypeScript: `import type { Cart }`.
    pub is_type_import: Option<fn(statement: &str, heading: &str) -> bool>,
    /// A file imports every other that it depends on, as a Go file need not for its own package.
    pub imports_all_it_names: bool,
    /// The name that an import binds when it gives none.
    pub default_alias: fn(module: &str) -> &str,
    pub repair: Repair,
    /// Rewrites, at the same length, a file of which only parts are code, before it is parsed.
    pub mask: Option<fn(text: &str) -> String>,
    /// Scans a file that is markup. Its scripts are then parsed in place of its text.
    pub markup: Option<fn(path: &str, text: &str) -> Markup>,
    /// Writes out the code of a file that is a template, or holds one.
    pub translate: fn(path: &str, text: &str) -> Option<super::Translation>,
    pub script: Option<Script>,
    /// The parameter that a lambda has when it declares none.
    pub implicit_parameter: Option<&'static str>,
    /// The name under which other languages of the family see a file's top level, as a type's
    /// static members.
    pub facade: fn(path: &str) -> Option<String>,
    /// Rearranges a node, after those inside it and before the query sees any.
    pub reshape: Option<fn(draft: &mut Draft, twig: Twig)>,
    /// Takes the grammar's place: builds the tree under its root, and gives the comments.
    pub read: Option<Read>,
    /// Ways to read an `@embedded` fragment, best first, each with the number of bytes put before
    /// it.
    pub embeddings: fn(fragment: &str) -> Vec<(usize, String)>,
}

impl Syntax {
    pub const fn new(grammar: &'static Grammar, family: &'static str) -> Syntax {
        Syntax {
            grammar,
            family,
            is_parsed: |_| true,
            ignores_case: false,
            has_operator_methods: false,
            modifiers: &[],
            path_keywords: &[],
            receiver: Receiver::None,
            closures: Closures::SeeEarlierLocals,
            redefinition: Redefinition::Joins,
            assignments: Assignments::Unread,
            signatures: Signatures::Merged,
            names_lambdas: false,

            flags_of_name: |_| Flags::empty(),
            flags_of_file: |_| Flags::empty(),
            condition_of_file: |_, _| None,
            left_out: |_| Vec::new(),
            exports_types: |_| false,
            documented_list: None,
            lambdas_have_receivers: false,
            is_off_by_default: |_| false,
            package_of: None,
            module_specifier: |_, name, _| name.to_owned(),
            default_alias: |module| module.rsplit(['/', '.']).next().unwrap_or(module),
            repair: Repair::None,
            mask: None,

            is_type_import: None,
            imports_all_it_names: false,
            import_name: |module| module.trim_matches(['<', '>']),
            markup: None,
            translate: |_, _| None,
            script: None,
            implicit_parameter: None,
            facade: |_| None,
            reshape: None,
            read: None,
            embeddings: |fragment| vec![(0, fragment.to_owned())],
        }
    }

    /// # Panics
    /// If the query does not fit the grammar, which a test rules out.
    pub(super) fn query(&self) -> &'static Query {
        let Grammar { sources, query, .. } = self.grammar;
        query.get_or_init(|| {
            let keywords = self.modifiers.iter().map(|&(word, _)| word);
            let sources = Vec::from_iter(sources.iter().map(|path| resources::text(path)));
            Query::compile(self.grammar.parser().language(), &sources, keywords).unwrap_or_else(
                |error| panic!("a query of the {} family is wrong: {error}", self.family),
            )
        })
    }
}

/// A stretch of a file, and the condition under which it is built.
type Conditional = (Range<usize>, String);

type Read = fn(draft: &mut Draft) -> Vec<Range<usize>>;
