//! R. A file sees what it sources, and the `R` folder of its package.

use super::{Language, queries};
use crate::extract::{Assignments, Closures, Draft, Flags, Grammar, Receiver, Syntax, Twig, Twigs};
use crate::model::path;
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static R: Language = Language::new("r", &["r"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(tree_sitter_r::LANGUAGE, &[queries!("r/code.scm")]);

static SYNTAX: Syntax = Syntax {
    receiver: Receiver::Word("self"),
    closures: Closures::SeeLaterLocals,
    assignments: Assignments::Followed,
    names_lambdas: true,
    flags_of_file: |_| Flags::GLOBAL,
    reshape: Some(reshape),
    ..Syntax::new(&GRAMMAR, "r")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    sees_globals,
    is_builtin: |name| {
        BASE.split_ascii_whitespace()
            .any(|function| function == name)
    },
    infers_results: true,
    follows_variables: true,
    call_constructs: true,
    constructor: Some("initialize"),
    ..Semantics::new(&STUBS)
};

/// The commonest functions of the language. Any other may come from a script that was run before
/// this one.
const BASE: &str = "c list length names paste paste0 sprintf print cat stop warning message is.null is.na nchar seq seq_len \
    seq_along rep lapply sapply vapply unlist do.call tryCatch on.exit inherits identical all any sum min max mean which \
    nrow ncol matrix data.frame as.character as.integer as.numeric grepl sub gsub file.path structure class switch UseMethod";

/// A package's code is seen from anywhere in the package, and the helpers of its tests from beside
/// them.
fn sees_globals(_: &mut Probe, from: &str, declaring: &str) -> bool {
    let folder = path::parent(declaring);
    match path::file_name(folder) {
        "R" => path::is_within(from, path::parent(folder)),
        "testthat" => {
            path::is_within(from, folder)
                && ["helper", "setup"]
                    .iter()
                    .any(|start| path::file_name(declaring).starts_with(start))
        }
        _ => false,
    }
}

/// The working folder is unknown, so a file is tried from each folder above. A package's name leads
/// to none.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let found =
        path::ancestors(from).find_map(|folder| probe.file(&path::join(folder, specifier)?));
    found.map_or(Located::External, Located::File)
}

fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "identifier" if draft.text(twig).starts_with('`') => {
            draft.spell(twig, draft.text(twig).trim_matches('`'))
        }
        "extract_operator" => {
            let is_receiver = |&object: &Twig| matches!(draft.text(object), "private" | ".self");
            draft
                .get(twig, "lhs")
                .filter(is_receiver)
                .into_iter()
                .for_each(|object| draft.spell(object, "self"));
        }
        "arguments" => draft.retain(twig, |draft, child| draft.kind(child) == "argument"),
        "call" => _ = class(draft, twig),
        // A class goes by the name that it is given.
        "binary_operator" if draft.child(twig, "<-").or(draft.child(twig, "=")).is_some() => {
            let class = draft
                .get(twig, "rhs")
                .filter(|&value| draft.kind(value) == "repeat_statement");
            if let Some((name, class)) = draft.get(twig, "lhs").zip(class) {
                draft.retain(class, |draft, child| draft.field(child) != "name");
                draft.push(class, "name", name);
                draft.set_range(class, draft.range(twig));
                draft.replace(twig, class);
            }
        }
        _ => {}
    }
}

/// Makes a call that declares a class a `repeat_statement` with a `name`, its base in `rhs`, and a
/// `parameter` for each member.
fn class(draft: &mut Draft, call: Twig) -> Option<()> {
    let function = draft
        .text(draft.get(call, "function")?)
        .rsplit(':')
        .next()?;
    if !matches!(function, "R6Class" | "setRefClass" | "setClass") {
        return None;
    }
    let list = draft.get(call, "arguments")?;
    let mut parts: Vec<(&str, Twig)> = Vec::new();
    for (index, argument) in draft.children(list).into_iter().enumerate() {
        let Some(value) = draft.get(argument, "value") else {
            continue;
        };
        let content = draft
            .get(value, "content")
            .map(|content| draft.leaf("identifier", draft.range(content)));
        match draft
            .get(argument, "name")
            .map_or("", |name| draft.text(name))
        {
            "" | "classname" | "Class" if index == 0 => {
                parts.extend(content.map(|name| ("name", name)))
            }
            "inherit" | "contains" => parts.push(("rhs", content.unwrap_or(value))),
            "public" | "private" | "active" | "methods" | "fields" | "slots" => {
                let members: Twigs = draft
                    .get(value, "arguments")
                    .map(|list| draft.children(list))
                    .unwrap_or_default();
                members
                    .iter()
                    .for_each(|&member| draft.set_kind(member, "parameter"));
                parts.extend(members.into_iter().map(|member| ("", member)));
            }
            _ => parts.push(("", argument)),
        }
    }
    let class = draft.node("repeat_statement", &parts);
    draft.set_range(class, draft.range(call));
    draft.push(class, "function", draft.get(call, "function")?);
    draft.replace(call, class);
    Some(())
}
