//! C#. Namespaces nest and any file adds to them, so no `using` needs a path.

mod reshape;

use super::builds;
use super::{Language, blank, queries};
use crate::extract::{Flags, Grammar, Operation, Receiver, Syntax};
use crate::resolve::{
    BareMembers, ExtensionMethods, Namespaces, Overloading, Overriding, Semantics, Statics, Stubs,
};

pub static CSHARP: Language = Language {
    is_manifest: builds::dotnet::is_manifest,
    ..Language::new("csharp", &["cs"], &SYNTAX, &SEMANTICS)
};

static GRAMMAR: Grammar = Grammar::new(
    tree_sitter_c_sharp::LANGUAGE,
    &[queries!("csharp/code.scm")],
);

static SYNTAX: Syntax = Syntax {
    modifiers: &[
        ("public", Flags::PUBLIC.union(Flags::EXPORTED)),
        ("protected", Flags::PROTECTED),
        ("private", Flags::PRIVATE),
        ("internal", Flags::INTERNAL),
        ("static", Flags::STATIC),
        ("abstract", Flags::ABSTRACT),
        ("async", Flags::ASYNC),
        ("partial", Flags::PARTIAL),
    ],
    receiver: Receiver::Word("this"),
    flags_of_file: |_| Flags::GLOBAL,
    mask: Some(mask),
    reshape: Some(reshape::reshape),
    has_operator_methods: true,
    ..Syntax::new(&GRAMMAR, "dotnet")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("csharp/stubs.cs"));

static SEMANTICS: Semantics = Semantics {
    root_type: Some("object"),
    string_type: "string",
    protocols: &[
        (Operation::Element, &["GetEnumerator", "get_Current"]),
        (Operation::Item, &["this[]"]),
        (Operation::Await, &["GetResult"]),
    ],
    conversions: &[
        (
            "byte",
            &[
                "short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal",
            ],
        ),
        (
            "short",
            &["int", "long", "nint", "float", "double", "decimal"],
        ),
        ("char", &["int", "uint", "long", "ulong", "float", "double"]),
        (
            "int",
            &[
                "Int32", "nint", "long", "uint", "ulong", "nuint", "float", "double", "decimal",
                "short", "byte",
            ],
        ),
        (
            "uint",
            &[
                "UInt32", "nuint", "long", "ulong", "float", "double", "decimal",
            ],
        ),
        ("long", &["Int64", "float", "double", "decimal"]),
        ("ulong", &["UInt64", "float", "double", "decimal"]),
        ("float", &["Single", "double"]),
        ("double", &["Double"]),
        ("bool", &["Boolean"]),
    ],
    is_builtin: |_| false,
    reach: builds::dotnet::reach,
    implied_imports: builds::dotnet::implied_imports,
    types_differ_by_arity: true,
    namespaces: Namespaces::Nested,
    extension_methods: ExtensionMethods::InScope,
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    overloading: Overloading::BestFit,
    overriding: Overriding::ByParameters,
    conversion_member: Some("<convert>"),
    constructor: Some("<init>"),
    class_type: Some("Type"),
    ..Semantics::new(&STUBS)
};

/// Every branch of an `#if` is code, unless the branches are parts of one declaration: then only
/// the first is.
fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    // For each open `#if`: how many braces were open at its start, and whether this branch is left
    // out.
    let mut groups: Vec<(i32, bool)> = Vec::new();
    let (mut start, mut open, mut is_finished) = (0, 0, true);
    for line in text.split_inclusive('\n') {
        let code = line.split("//").next().unwrap_or_default().trim();
        let is_left_out = groups.last().is_some_and(|group| group.1);
        let directive = code.strip_prefix('#').map(str::trim_start);
        match directive {
            Some(word) if word.starts_with("if") => groups.push((open, is_left_out)),
            Some(word) if word.starts_with("el") => groups
                .last_mut()
                .into_iter()
                .for_each(|group| group.1 |= group.0 != open || !is_finished),
            Some(word) if word.starts_with("endif") => _ = groups.pop(),
            None if !is_left_out && !code.is_empty() => {
                open += code.matches('{').count() as i32 - code.matches('}').count() as i32;
                is_finished = code.ends_with([';', '{', '}', ']', ',']);
            }
            _ => {}
        }
        let known = [
            "if", "el", "end", "region", "pragma", "nullable", "define", "undef", "warning",
            "error", "line",
        ];
        if is_left_out
            || directive.is_some_and(|word| known.iter().any(|known| word.starts_with(known)))
        {
            blank(&mut bytes[start..start + line.len()]);
        }
        start += line.len();
    }
    String::from_utf8(bytes).expect("whole lines were replaced")
}
