//! Objective-C. A class is its `@interface`; implementations and categories extend it. Methods go
//! by their selectors.

mod macros;
mod repair;
mod reshape;

use super::c::{self, annotations, preprocessor};
use super::{Language, queries};
use crate::extract::{Grammar, Operation, Receiver, Repair, Syntax};
use crate::model::Rule;
use crate::resolve::{BareMembers, Bridge, Extensions, ImplicitCalls, Semantics, Stubs};

pub static OBJC: Language = Language {
    claims,
    ..Language::new("objc", &["m", "mm"], &SYNTAX, &SEMANTICS)
};

static GRAMMAR: Grammar = Grammar::new(
    tree_sitter_objc::LANGUAGE,
    &[queries!("objc/code.scm"), queries!("c/code.scm")],
);

static SYNTAX: Syntax = Syntax {
    receiver: Receiver::Word("self"),
    mask: Some(|text| annotations::mask(&macros::expand(&preprocessor::mask_conditionals(text)))),
    repair: Repair::AfterErrors(repair::repair),
    reshape: Some(reshape::reshape),
    ..c::syntax(&GRAMMAR)
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("objc/stubs.m"));

static SEMANTICS: Semantics = Semantics {
    root_type: Some("NSObject"),
    string_type: "NSString",
    protocols: &[
        (Operation::Element, &["nextObject"]),
        (Operation::Offset, &["subscript"]),
    ],
    locate: c::locate,
    bridge: Some(Bridge {
        family: "swift",
        rule: Rule::SwiftObjcBridge,
    }),
    has_includes: true,
    extensions: Extensions::Merged,
    has_prototypes: true,
    implicit_calls: ImplicitCalls::Members,
    bare_members: BareMembers::Fields,
    ..Semantics::new(&STUBS)
};

fn claims(file_path: &str, text: &str) -> bool {
    let is_own = |line: &str| {
        ["@interface", "@protocol", "@class", "@import", "#import"]
            .iter()
            .any(|word| line.trim_start().starts_with(word))
    };
    c::is_shared_header(file_path) && text.lines().any(is_own)
}
