//! Bash. A script sees the functions and variables of the files that it sources.

use rustc_hash::FxHashSet;

use super::{Language, queries};
use crate::extract::{Draft, Grammar, Syntax, Twig};
use crate::model::path;
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static BASH: Language = Language::new("bash", &["sh", "bash"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar = Grammar::new(tree_sitter_bash::LANGUAGE, &[queries!("bash/code.scm")]);

static SYNTAX: Syntax = Syntax {
    import_name: |written| known_ending(written).unwrap_or(written),
    reshape: Some(reshape),
    ..Syntax::new(&GRAMMAR, "bash")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    is_builtin: |name| name.contains('/') || COMMANDS.split_ascii_whitespace().any(|command| command == name),
    ..Semantics::new(&STUBS)
};

/// The shell's own commands and the commonest programs. Any other may be a function of the script that sourced this one.
const COMMANDS: &str = ": alias break builtin cd command continue echo eval exec exit false getopts hash kill let mapfile \
    popd printf pushd pwd read return set shift shopt test trap true type ulimit umask wait \
    awk basename cat chmod cp curl cut date dirname env find git grep head ln ls mkdir mktemp mv readlink rm sed sleep sort \
    sudo tail tar tee touch tr uname wc which xargs";

/// The part of a path that follows its last expansion.
fn known_ending(written: &str) -> Option<&str> {
    let Some(expansion) = written.rfind(['$', ')', '}', '`']) else { return Some(written) };
    written[expansion..].split_once('/').map(|(_, rest)| rest)
}

/// Where a path starts is seldom known, so it is tried from each folder above the script.
fn locate(probe: &mut Probe, from: &str, written: &str) -> Located {
    let written = written.replace(['"', '\''], "");
    if ["/", "~", "$HOME", "${HOME"].iter().any(|outside| written.starts_with(outside)) {
        return Located::External;
    }
    let rest = known_ending(&written);
    let found = path::ancestors(from).find_map(|folder| probe.file(&path::join(folder, rest?)?));
    found.map_or(Located::External, Located::File)
}

/// A variable is looked up with its `$`, so that no command is taken for one.
fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "variable_name" => draft.spell(twig, &format!("${}", draft.text(twig))),
        // The action of a `trap` is the code between its quotes.
        "raw_string" if draft.text(twig).len() >= 2 => {
            draft.set_range(twig, draft.range(twig).start + 1..draft.range(twig).end - 1)
        }
        "program" => define_variables(draft, twig),
        _ => {}
    }
}

/// The first assignment to a name outside any function defines it, and gets that name as its `variable`.
fn define_variables(draft: &mut Draft, program: Twig) {
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![program]);
    while let Some(twig) = waiting.pop() {
        match draft.kind(twig) {
            "function_definition" | "command" | "subshell" => {}
            "variable_assignment" => {
                let name = draft.get(twig, "name").filter(|&name| draft.kind(name) == "variable_name");
                if let Some(name) = name.filter(|&name| seen.insert(draft.text(name))) {
                    let plain = draft.leaf("word", draft.range(name));
                    draft.push(twig, "variable", plain);
                }
            }
            _ => waiting.extend(draft.named_children(twig).into_iter().rev()),
        }
    }
}
