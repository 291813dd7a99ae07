//! C++. It shares C's includes and linkage, and adds namespaces, classes and templates. CUDA and
//! Metal are read as C++.

mod kernels;
mod modules;
mod reshape;

use std::sync::LazyLock;

use regex::Regex;

use super::c::{self, annotations, preprocessor};
use super::{Language, directives, queries};
use crate::extract::{Flags, Grammar, Operation, Receiver, Repair, Syntax};
use crate::resolve::{
    BareMembers, Extensions, Namespaces, Overloading, Overriding, Semantics, Statics, Stubs,
};

pub static CPP: Language = Language {
    claims,
    ..Language::new(
        "cpp",
        &[
            "cpp", "cc", "cxx", "hpp", "hxx", "hh", "ipp", "tpp", "inl", "cu", "cuh", "metal",
            "cppm", "ixx", "ccm", "cxxm",
        ],
        &SYNTAX,
        &SEMANTICS,
    )
};

static GRAMMAR: Grammar = Grammar::new(
    tree_sitter_cpp::LANGUAGE,
    &[queries!("cpp/code.scm"), queries!("c/code.scm")],
);

static SYNTAX: Syntax = Syntax {
    modifiers: &[
        c::STATIC,
        ("const", Flags::CONSTANT),
        ("public", Flags::PUBLIC),
        ("protected", Flags::PROTECTED),
        ("private", Flags::PRIVATE),
    ],
    receiver: Receiver::Word("this"),
    mask: Some(|text| {
        annotations::mask(&preprocessor::mask_conditionals(&modules::mask(
            &kernels::mask(text),
        )))
    }),
    reshape: Some(reshape::reshape),
    repair: Repair::AfterErrors(|text| super::without(text, &UNKNOWN)),
    exports_types: modules::is_interface,
    left_out: |text| {
        directives::left_out(text, |name| {
            name == "__cplusplus"
                || name.starts_with("__cpp_")
                || c::conditions::is_predefined(name)
        })
    },
    ..c::syntax(&GRAMMAR)
};

/// What the grammar lacks: an explicit object parameter, as in `grow(this Crate& self)`.
static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| super::pattern(r"\(\s*(this) +[A-Za-z_]"));

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("cpp/stubs.hpp"));

const NUMBERS: &[&str] = &[
    "size_t", "long", "int64_t", "uint64_t", "uint32_t", "int32_t", "int", "double", "float",
    "char", "bool",
];

/// A pointer stands for what it holds, so a `char` may be a string too.
const CHARACTER: &[&str] = &[
    "cstring",
    "string",
    "string_view",
    "int",
    "size_t",
    "long",
    "uint32_t",
    "uint8_t",
    "bool",
];

static SEMANTICS: Semantics = Semantics {
    stub_modules: &["std"],
    string_type: "string",
    protocols: &[
        (Operation::Element, &["begin", "operator*"]),
        (Operation::Target, &["operator->"]),
        (Operation::Target, &["operator*"]),
        (Operation::Offset, &["operator[]"]),
    ],
    conversions: &[
        ("int", NUMBERS),
        ("size_t", NUMBERS),
        ("uint32_t", NUMBERS),
        ("uint64_t", NUMBERS),
        ("double", NUMBERS),
        ("bool", NUMBERS),
        ("char", CHARACTER),
        ("cstring", &["string", "string_view", "char", "bool"]),
    ],
    locate: c::locate,
    // A function may be found through its arguments' namespaces, which are not searched.
    is_builtin: |_| false,
    namespaces: Namespaces::Nested,
    has_includes: true,
    extensions: Extensions::Merged,
    has_prototypes: true,
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    call_constructs: true,
    overloading: Overloading::BestOwn,
    has_partial_type_arguments: true,
    overriding: Overriding::ByParameters,
    conversion_member: Some("<init>"),
    constructor: Some("<init>"),
    call_member: Some("operator()"),
    ..Semantics::new(&STUBS)
};

/// A `.h` file is C++ if it has a declaration that C has not.
fn claims(file_path: &str, text: &str) -> bool {
    if !c::is_shared_header(file_path)
        || !["class", "namespace", "template", "::", "virtual"]
            .iter()
            .any(|word| text.contains(word))
    {
        return false;
    }
    let tokens = annotations::Tokens::new(text);
    let is_name = |index: usize| {
        tokens
            .get(index)
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
    };
    (0..tokens.ranges.len()).any(|index| match tokens.get(index) {
        "class" | "virtual" => is_name(index + 1),
        "namespace" => is_name(index + 1) || tokens.get(index + 1) == "{",
        "template" => tokens.get(index + 1) == "<",
        "::" => is_name(index.wrapping_sub(1)) && is_name(index + 1),
        _ => false,
    })
}
