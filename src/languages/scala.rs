//! Scala. It shares Java's packages, so each calls the other.

use super::builds;
use super::{Language, queries};
use crate::extract::{Flags, Grammar, Operation, PathKeyword, Receiver, Syntax};
use crate::resolve::{
    BareMembers, Extensions, Namespaces, Overloading, Overriding, Semantics, Statics, Stubs,
};

pub static SCALA: Language = Language::new("scala", &["scala", "sc"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(tree_sitter_scala::LANGUAGE, &[queries!("scala/code.scm")]);

static SYNTAX: Syntax = Syntax {
    modifiers: &[
        ("protected", Flags::PROTECTED),
        ("private", Flags::PRIVATE),
        ("abstract", Flags::ABSTRACT),
    ],
    path_keywords: &[("_root_", PathKeyword::Root)],
    receiver: Receiver::Word("this"),
    flags_of_name: |_| Flags::EXPORTED,
    flags_of_file: |_| Flags::GLOBAL,
    ..Syntax::new(&GRAMMAR, "jvm")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("scala/stubs.scala"));

static SEMANTICS: Semantics = Semantics {
    stub_modules: &["scala"],
    root_type: Some("Any"),
    protocols: &[(Operation::Element, &["element"])],
    conversions: &[
        ("Int", &["int", "Long", "long", "Double", "BigInt"]),
        ("Double", &["double"]),
        ("Boolean", &["boolean"]),
        ("String", &["CharSequence"]),
    ],
    is_builtin: |name| ["println", "print", "require", "assert"].contains(&name),
    reach: builds::jvm::reach,
    namespaces: Namespaces::Nested,
    extensions: Extensions::Apart,
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    infers_results: true,
    call_constructs: true,
    overloading: Overloading::BestFit,
    overriding: Overriding::ByParameters,
    constructor: Some("<init>"),
    call_member: Some("apply"),
    ..Semantics::new(&STUBS)
};
