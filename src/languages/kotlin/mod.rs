//! Kotlin. It shares Java's packages, so each calls the other.

mod mask;

use super::builds;
use super::{Language, queries};
use crate::extract::{Flags, Grammar, Operation, Receiver, Syntax};
use crate::model::path;
use crate::resolve::FieldsAndMethods;
use crate::resolve::{
    Arguments, BareMembers, Contracts, Extensions, Namespaces, Overloading, Overriding, Semantics,
    Statics, Stubs,
};

pub static KOTLIN: Language = Language::new("kotlin", &["kt", "kts"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(
    tree_sitter_kotlin_sg::LANGUAGE,
    &[queries!("kotlin/code.scm")],
);

static SYNTAX: Syntax = Syntax {
    modifiers: &[
        ("public", Flags::PUBLIC),
        ("protected", Flags::PROTECTED),
        ("private", Flags::PRIVATE),
        ("internal", Flags::INTERNAL),
        ("abstract", Flags::ABSTRACT),
        ("suspend", Flags::ASYNC),
        ("const", Flags::CONSTANT),
        ("vararg", Flags::VARIADIC),
        ("expect", Flags::EXPECTED),
        ("actual", Flags::ACTUAL),
    ],
    receiver: Receiver::Word("this"),
    implicit_parameter: Some("it"),
    lambdas_have_receivers: true,
    flags_of_name: |_| Flags::EXPORTED,
    flags_of_file: |_| Flags::GLOBAL,
    facade: |file_path| Some(format!("{}Kt", path::stem(file_path))),
    mask: Some(mask::mask),
    has_operator_methods: true,
    ..Syntax::new(&GRAMMAR, "jvm")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("kotlin/stubs.kt"));

static SEMANTICS: Semantics = Semantics {
    stub_modules: &["kotlin", "java.lang", "java.util"],
    root_type: Some("Any"),
    protocols: &[
        (Operation::Element, &["element"]),
        (Operation::Element, &["iterator", "next"]),
        (Operation::Item, &["get"]),
        (Operation::Unwrap, &["getValue"]),
    ],
    conversions: &[
        ("Int", &["int", "Long", "long", "Number", "Integer"]),
        ("Long", &["long", "Number"]),
        ("Float", &["float", "Number"]),
        ("Double", &["double", "Number"]),
        ("Boolean", &["boolean"]),
        ("String", &["CharSequence", "Comparable", "Serializable"]),
    ],
    is_builtin: |name| {
        BUILTINS
            .split_ascii_whitespace()
            .any(|builtin| builtin == name)
    },
    reach: builds::jvm::reach,
    namespaces: Namespaces::Flat,
    extensions: Extensions::Apart,
    bare_members: BareMembers::AllAndLambdaReceivers,
    statics: Statics::Mixed,
    fields_and_methods: FieldsAndMethods::FieldFirst,
    arguments: Arguments::TrailingLambda,
    infers_results: true,
    call_constructs: true,
    contracts: Contracts::Functional,
    overloading: Overloading::BestFit,
    has_bean_accessors: true,
    overriding: Overriding::ByParameters,
    constructor: Some("<init>"),
    call_member: Some("invoke"),
    class_type: Some("KClass"),
    ..Semantics::new(&STUBS)
};

const BUILTINS: &str = "println print require check error assert TODO run repeat synchronized runCatching emptyMap emptySet \
    buildString buildList Exception RuntimeException IllegalArgumentException IllegalStateException";
