//! Erlang. A module is a namespace, and a function is looked up by its name and arity, as in
//! `start/2`.

mod reshape;

use super::{Language, c, queries};
use crate::extract::{Flags, Grammar, Syntax};
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static ERLANG: Language = Language {
    has_path: |file_path| file_path.ends_with(".app.src"),
    ..Language::new(
        "erlang",
        &["erl", "hrl", "escript", "app"],
        &SYNTAX,
        &SEMANTICS,
    )
};

static GRAMMAR: Grammar =
    Grammar::new(tree_sitter_erlang::LANGUAGE, &[queries!("erlang/code.scm")]);

static SYNTAX: Syntax = Syntax {
    modifiers: &[("export", Flags::EXPORTED)],
    reshape: Some(reshape::reshape),
    ..Syntax::new(&GRAMMAR, "erlang")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    ..Semantics::new(&STUBS)
};

/// Takes a behaviour, whose file has its name, or a header. The path of a library's header starts
/// with its application.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let file = if specifier.contains('.') {
        specifier.to_owned()
    } else {
        format!("{specifier}.erl")
    };
    // An application that is the whole tree has no folder of its name.
    let own = file
        .split_once('/')
        .filter(|(application, _)| probe.file(&format!("src/{application}.app.src")).is_some());
    own.and_then(|(_, inner)| probe.file(inner))
        .map_or_else(|| c::locate(probe, from, &file), Located::File)
}
