//! Nix. A file is one value. A `let` and a `rec` set are scopes whose names all see each other.

use super::{Language, queries};
use crate::extract::{Draft, Grammar, Syntax, Twig, Twigs};
use crate::model::path;
use crate::resolve::{Located, Modules, Probe, Semantics, Stubs};

pub static NIX: Language = Language::new("nix", &["nix"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(tree_sitter_nix::LANGUAGE, &[queries!("nix/code.scm")]);

static SYNTAX: Syntax = Syntax {
    reshape: Some(reshape),
    ..Syntax::new(&GRAMMAR, "nix")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    is_builtin: |name| {
        GLOBALS
            .split_ascii_whitespace()
            .any(|global| global == name)
    },
    modules: Modules::Exporting,
    infers_results: true,
    follows_variables: true,
    ..Semantics::new(&STUBS)
};

/// Any other name that nothing binds comes from a `with`.
const GLOBALS: &str = "builtins import abort throw map toString baseNameOf dirOf derivation isNull removeAttrs placeholder \
    fetchTarball fetchGit fetchTree fromTOML true false null";

fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    if specifier.starts_with(['<', '/', '~']) {
        return Located::External;
    }
    let candidates = [specifier.to_owned(), format!("{specifier}/default.nix")];
    let found = candidates
        .iter()
        .find_map(|candidate| probe.file(&path::join(path::parent(from), candidate)?));
    found.map_or(Located::Unknown, Located::File)
}

fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "function_expression" => gather_parameters(draft, twig),
        "select_expression" => nest_members(draft, twig),
        // In a scope of definitions, `inherit name` would only hide the name that it means.
        "let_expression" | "rec_attrset_expression" => {
            if let Some(bindings) = draft.child(twig, "binding_set") {
                draft.retain(bindings, |draft, binding| draft.kind(binding) != "inherit");
            }
        }
        // An inherited name is an `ellipses`, or an `attrpath` when it comes from a set.
        "inherit" | "inherit_from" => {
            let kind = if draft.kind(twig) == "inherit" {
                "ellipses"
            } else {
                "attrpath"
            };
            let names = draft
                .get(twig, "attrs")
                .map(|list| draft.named_children(list))
                .unwrap_or_default();
            names
                .into_iter()
                .for_each(|name| draft.set_kind(name, kind));
        }
        // A module's `imports` may name folders. A `uri_expression` with a fragment stands for a
        // path that is imported.
        "binding"
            if draft
                .get(twig, "attrpath")
                .is_some_and(|name| draft.text(name) == "imports") =>
        {
            for item in draft
                .get(twig, "expression")
                .map(|list| draft.named_children(list))
                .unwrap_or_default()
            {
                if draft.kind(item) == "path_expression" && draft.named_children(item).len() == 1 {
                    draft.set_kind(item, "uri_expression");
                }
            }
        }
        _ => {}
    }
}

/// Puts a function's parameters in one `formals`, whose text takes in those of the functions
/// curried after it.
fn gather_parameters(draft: &mut Draft, twig: Twig) {
    let Some(body) = draft.get(twig, "body") else {
        return;
    };
    let written: Twigs = draft
        .named_children(twig)
        .into_iter()
        .filter(|&child| child != body)
        .collect();
    let curried = if draft.kind(body) == "function_expression" {
        draft.get(body, "formals")
    } else {
        None
    };
    let Some(last) = curried.or(written.last().copied()) else {
        return;
    };
    let list = draft.leaf("formals", draft.range(twig).start..draft.range(last).end);
    let parameters = written
        .into_iter()
        .flat_map(|child| match draft.kind(child) {
            "formals" => draft.named_children(child),
            _ => Twigs::from_slice(&[child]),
        });
    draft.set_children(list, parameters.collect::<Twigs>());
    let list = draft.in_field("formals", list);
    draft.set_children(twig, [list, body]);
}

/// `a.b.c` becomes `(a.b).c`.
fn nest_members(draft: &mut Draft, twig: Twig) {
    let (Some(mut value), Some(names)) =
        (draft.get(twig, "expression"), draft.get(twig, "attrpath"))
    else {
        return;
    };
    for name in draft.named_children(names) {
        value = draft.node(
            "select_expression",
            &[("expression", value), ("attr", name)],
        );
    }
    draft
        .get(twig, "default")
        .into_iter()
        .for_each(|default| draft.push(value, "default", default));
    draft.replace(twig, value);
}
