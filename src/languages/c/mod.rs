//! C. Functions and variables are linked by name; types, macros and `static` names are seen through includes.

mod conditions;
mod preprocessor;

use super::{Language, queries};
use crate::extract::{Flags, Grammar, Syntax};
use crate::model::path;
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static C: Language = Language::new("c", &["c", "h"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(tree_sitter_c::LANGUAGE, &[queries!("c/code.scm")]);

static SYNTAX: Syntax = Syntax {
    modifiers: &[("static", Flags::STATIC.union(Flags::INCLUDED))],
    flags_of_file: |file_path| {
        if file_path.ends_with(['c', 'C']) { Flags::GLOBAL } else { Flags::GLOBAL | Flags::INCLUDED }
    },
    condition_of_file: conditions::condition_of_file,
    is_off_by_default: conditions::is_off_by_default,
    mask: Some(preprocessor::mask),
    embeddings: preprocessor::macro_body,
    ..Syntax::new(&GRAMMAR, "c")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics { locate, has_includes: true, ..Semantics::new(&STUBS) };

/// Headers of the standard library whose names projects reuse in folders that are not searched.
const STANDARD: &str = "assert ctype errno fcntl float inttypes limits locale malloc math memory poll pthread sched setjmp signal stdarg \
    stdbool stddef stdint stdio stdlib string strings time unistd wchar";

/// The compiler's search path is unknown, so any file whose path ends as written will do, the nearest first.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let written = specifier.trim_matches(['<', '>']);
    let is_system = written != specifier;
    if let Some(beside) =
        path::join(path::parent(from), written).filter(|_| !is_system).and_then(|beside| probe.file(&beside))
    {
        return Located::File(beside);
    }
    let ending = written.trim_start_matches(['.', '/']);
    let is_standard =
        is_system && STANDARD.split_ascii_whitespace().any(|name| Some(name) == ending.strip_suffix(".h"));
    let roots = probe.files_like(ending).filter_map(|(file, file_path)| {
        let root = file_path
            .strip_suffix(ending)
            .filter(|root| (root.is_empty() || root.ends_with('/')) && file_path != from)?;
        let root = root.trim_end_matches('/');
        // An `include` folder serves the folder that it lies in.
        let served = if path::file_name(root) == "include" { path::parent(root) } else { root };
        let is_around = path::is_within(from, served);
        let distance = path::ancestors(from).position(|folder| path::is_within(served, folder));
        (!is_standard || (is_around && served != root)).then_some(((!is_around, distance), file))
    });
    let mut roots: Vec<_> = roots.collect();
    roots.sort_by_key(|root| root.0);
    match roots[..] {
        [] => Located::External,
        [(best, _), (next, _), ..] if best == next => Located::Unknown,
        [(_, file), ..] => Located::File(file),
    }
}
