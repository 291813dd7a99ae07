//! Markup with code inside. Components' scripts and expressions are TypeScript; the tags around
//! them are scanned here.

mod components;
mod liquid;

use super::javascript::{SEMANTICS, syntax};
use super::{Language, queries};
use crate::extract::{Grammar, Syntax};
use crate::resolve::{Semantics, Stubs};

pub static VUE: Language = Language::new("vue", &["vue"], &VUE_SYNTAX, &SEMANTICS);
pub static SVELTE: Language = Language::new("svelte", &["svelte"], &SVELTE_SYNTAX, &SEMANTICS);
pub static ASTRO: Language = Language::new("astro", &["astro"], &ASTRO_SYNTAX, &SEMANTICS);
pub static LIQUID: Language = Language {
    has_path: liquid::is_template,
    ..Language::new("liquid", &["liquid"], &LIQUID_SYNTAX, &LIQUID_SEMANTICS)
};

static VUE_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_typescript::LANGUAGE_TSX,
    &[
        queries!("vue/options.scm"),
        queries!("javascript/code.scm"),
        queries!("javascript/jsx.scm"),
    ],
);

static VUE_SYNTAX: Syntax = Syntax {
    markup: Some(components::scan_vue),
    embeddings: as_expression,
    ..syntax(&VUE_GRAMMAR)
};
static SVELTE_SYNTAX: Syntax = Syntax {
    markup: Some(components::scan_svelte),
    embeddings: as_expression,
    ..syntax(&super::javascript::PLAIN_GRAMMAR)
};
static ASTRO_SYNTAX: Syntax = Syntax {
    markup: Some(components::scan_astro),
    embeddings: as_expression,
    ..syntax(&super::javascript::JSX_GRAMMAR)
};
static LIQUID_SYNTAX: Syntax = Syntax {
    markup: Some(liquid::scan),
    ..super::text::syntax("liquid")
};

static LIQUID_STUBS: Stubs = Stubs::new(&LIQUID_SYNTAX, "");
static LIQUID_SEMANTICS: Semantics = Semantics {
    locate: liquid::locate,
    ..Semantics::new(&LIQUID_STUBS)
};

/// `{ a: b }` in markup is an object, and a handler may be several statements.
fn as_expression(code: &str) -> Vec<(usize, String)> {
    vec![(1, format!("({code})")), (0, code.to_owned())]
}
