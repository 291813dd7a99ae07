//! Lua and Luau.

use super::{Language, queries};
use crate::extract::{Assignments, Closures, Flags, Grammar, Receiver, Syntax};
use crate::model::{FileId, path};
use crate::resolve::{Extensions, Located, Modules, Objects, Probe, Semantics, Stubs, Unpacking};

pub static LUA: Language = Language::new("lua", &["lua"], &LUA_SYNTAX, &SEMANTICS);
pub static LUAU: Language = Language::new("luau", &["luau"], &LUAU_SYNTAX, &SEMANTICS);

static LUA_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_lua::LANGUAGE,
    &[queries!("lua/labels.scm"), queries!("lua/code.scm")],
);
static LUAU_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_luau::LANGUAGE,
    &[queries!("lua/types.scm"), queries!("lua/code.scm")],
);

static LUA_SYNTAX: Syntax = syntax(&LUA_GRAMMAR);
static LUAU_SYNTAX: Syntax = Syntax {
    modifiers: &[("export", Flags::EXPORTED)],
    ..syntax(&LUAU_GRAMMAR)
};

const fn syntax(grammar: &'static Grammar) -> Syntax {
    Syntax {
        receiver: Receiver::Word("self"),
        closures: Closures::SeeLaterLocals,
        assignments: Assignments::Followed,
        names_lambdas: true,
        flags_of_file: |_| Flags::GLOBAL,
        ..Syntax::new(grammar, "lua")
    }
}

static STUBS: Stubs = Stubs::new(&LUA_SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    may_omit_arguments: true,
    string_type: "string",
    locate,
    is_builtin: |name| {
        GLOBALS
            .split_ascii_whitespace()
            .any(|global| global == name)
    },
    modules: Modules::Exporting,
    extensions: Extensions::Apart,
    objects: Objects::Patched,
    infers_results: true,
    follows_variables: true,
    unpacking: Unpacking::FirstTakesAll,
    types_are_values: true,
    ..Semantics::new(&STUBS)
};

const GLOBALS: &str = "string table math os io coroutine debug package utf8 bit32 print error assert type typeof tostring tonumber \
    pairs ipairs next select pcall xpcall rawget rawset rawequal unpack require load setmetatable getmetatable \
    game workspace script task Instance Enum warn vim ngx";

/// Takes a dotted module, a relative path, or a Roblox instance such as `script.Parent.Fares`.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let own = if path::stem(from) == "init" {
        path::parent(from).to_owned()
    } else {
        from[..from.rfind('.').unwrap_or(from.len())].to_owned()
    };
    let is_instance = specifier.starts_with("script")
        && !specifier["script".len()..].starts_with(char::is_alphanumeric);
    let words = specifier
        .split(['.', ':', '(', ')', '[', ']', '"', '\''])
        .map(str::trim);
    let words = words
        .filter(|word| !matches!(*word, "" | "WaitForChild" | "FindFirstChild" | "GetService"));
    let targets = if is_instance {
        let steps: Vec<&str> = words
            .skip(1)
            .map(|word| if word == "Parent" { ".." } else { word })
            .collect();
        vec![path::join(&own, &steps.join("/"))]
    } else if let Some(inner) = specifier.strip_prefix("@self") {
        vec![path::join(&own, inner)]
    } else if specifier.starts_with('.') {
        vec![
            path::join(path::parent(&own), specifier),
            path::join(path::parent(from), specifier),
        ]
    } else {
        // Where the tree is mounted is unknown, so a service's name is left out.
        let first = words.clone().next().unwrap_or_default();
        let is_service =
            first.starts_with('@') || first.ends_with("Storage") || first.ends_with("Service");
        let skipped = if first == "game" {
            2
        } else {
            usize::from(is_service)
        };
        return by_ending(
            probe,
            from,
            &words
                .flat_map(|word| word.split('/'))
                .skip(skipped)
                .collect::<Vec<_>>()
                .join("/"),
        );
    };
    targets
        .into_iter()
        .flatten()
        .find_map(|target| module_at(probe, &target))
        .map_or(Located::Unknown, Located::File)
}

/// The search path is set at run time, so a module is sought under the folders around the file and
/// their usual roots.
fn by_ending(probe: &mut Probe, from: &str, relative: &str) -> Located {
    let roots = path::ancestors(from).flat_map(|folder| {
        ["", "src", "lua", "lib", "src/shared"].map(|root| path::join(folder, root))
    });
    let is_standard = GLOBALS
        .split_ascii_whitespace()
        .any(|global| global == relative);
    if is_standard {
        return Located::External;
    }
    let mut found = roots
        .flatten()
        .filter_map(|root| module_at(probe, &path::join(&root, relative)?));
    found.next().map_or(Located::External, Located::File)
}

fn module_at(probe: &mut Probe, target: &str) -> Option<FileId> {
    let candidates =
        [".luau", ".lua", "/init.luau", "/init.lua"].map(|ending| format!("{target}{ending}"));
    candidates
        .iter()
        .find_map(|candidate| probe.file(candidate.trim_start_matches('/')))
}
