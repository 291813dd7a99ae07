//! JavaScript and TypeScript, with and without JSX.

mod manifests;
mod modules;
mod repair;

use super::{Language, queries};
use crate::extract::{Flags, Grammar, Operation, Syntax};
use crate::resolve::{Semantics, Stubs};

pub static TYPESCRIPT: Language = Language {
    is_manifest: manifests::is_manifest,
    manifest_includes: manifests::includes,
    ..Language::new("typescript", &["ts", "mts", "cts"], &WITHOUT_JSX, &SEMANTICS)
};
pub static TSX: Language = Language::new("tsx", &["tsx"], &WITH_JSX, &SEMANTICS);
pub static JAVASCRIPT: Language =
    Language::new("javascript", &["js", "mjs", "cjs", "xsjs", "xsjslib"], &WITH_JSX, &SEMANTICS);
pub static JSX: Language = Language::new("jsx", &["jsx"], &WITH_JSX, &SEMANTICS);

pub(super) static PLAIN_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
    &[queries!("javascript/code.scm"), queries!("javascript/angles.scm")],
);
pub(super) static JSX_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_typescript::LANGUAGE_TSX,
    &[queries!("javascript/code.scm"), queries!("javascript/jsx.scm")],
);

static WITHOUT_JSX: Syntax = syntax(&PLAIN_GRAMMAR);
static WITH_JSX: Syntax = syntax(&JSX_GRAMMAR);

pub(super) const fn syntax(grammar: &'static Grammar) -> Syntax {
    Syntax {
        modifiers: &[
            ("async", Flags::ASYNC),
            ("static", Flags::STATIC),
            ("abstract", Flags::ABSTRACT),
            ("get", Flags::GETTER),
            ("set", Flags::SETTER),
            ("public", Flags::PUBLIC),
            ("private", Flags::PRIVATE),
            ("protected", Flags::PROTECTED),
        ],
        this: Some("this"),
        binds_late: true,
        follows_locals: true,
        names_lambdas: true,
        flags_of_name: |name| if name.starts_with('#') { Flags::PRIVATE } else { Flags::empty() },
        repair: Some(repair::repair),
        ..Syntax::new(grammar, "javascript")
    }
}

static STUBS: Stubs = Stubs::new(&WITHOUT_JSX, queries!("javascript/stubs.ts"));

pub(super) static SEMANTICS: Semantics = Semantics {
    stub_modules: &["vue"],
    protocols: &[
        (Operation::Element, &["__element"]),
        (Operation::Item, &["__item"]),
        (Operation::Await, &["__await"]),
        (Operation::Guard, &["__guarded"]),
    ],
    async_type: Some("Promise"),
    generator_type: Some("Generator"),
    conversions: &[("String", &[]), ("number", &[]), ("boolean", &[])],
    locate: modules::locate,
    is_builtin: |name| GLOBALS.split_ascii_whitespace().any(|global| global == name),
    explicit_exports: true,
    has_extensions: true,
    infers_results: true,
    follows_variables: true,
    constructor: Some("constructor"),
    call_member: Some("()"),
    ..Semantics::new(&STUBS)
};

/// The common globals of the language, Node, browsers and test runners. Any other may come from a script of the project.
const GLOBALS: &str = "console process JSON Math Error TypeError RangeError SyntaxError Date RegExp Number Boolean Symbol BigInt \
    Function Reflect Proxy Intl WeakSet Buffer ArrayBuffer DataView Uint8Array Uint16Array Uint32Array Int32Array Float32Array \
    Float64Array URL URLSearchParams TextEncoder TextDecoder AbortController AbortSignal Event EventTarget Request Response Headers \
    Blob FormData Element HTMLElement document navigator location localStorage performance crypto require module \
    setTimeout clearTimeout setInterval clearInterval setImmediate queueMicrotask requestAnimationFrame structuredClone fetch \
    parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent encodeURI decodeURI \
    describe it test expect beforeEach afterEach beforeAll afterAll before after jest vi";
