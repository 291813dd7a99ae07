//! CFML, in tags and in script. A component is its file, and a dotted name is that file's path.

mod reshape;
mod tags;

use super::{Language, queries};
use crate::extract::{Assignments, Flags, Grammar, Receiver, Script, Syntax};
use crate::model::path;
use crate::resolve::{BareMembers, Located, Probe, Semantics, Statics, Stubs};

pub static CFML: Language = Language::new("cfml", &["cfc", "cfm"], &TAGS, &SEMANTICS);
pub static CFSCRIPT: Language = Language::new("cfscript", &["cfs"], &SCRIPT, &SEMANTICS);

/// Its scanner fills the whole buffer, and then leaves out the innermost tags.
static TAG_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_cfml::LANGUAGE_CFML,
    &[queries!("cfml/tags.scm"), queries!("cfml/code.scm")],
)
.with_state_limit(1024);
static SCRIPT_GRAMMAR: Grammar = Grammar::new(
    tree_sitter_cfml::LANGUAGE_CFSCRIPT,
    &[queries!("cfml/script.scm"), queries!("cfml/code.scm")],
);

static TAGS: Syntax = Syntax {
    script: Some(Script {
        syntax: &SCRIPT,
        is_whole: is_script,
    }),
    reshape: Some(tags::reshape),
    ..syntax(&TAG_GRAMMAR)
};
static SCRIPT: Syntax = syntax(&SCRIPT_GRAMMAR);

const fn syntax(grammar: &'static Grammar) -> Syntax {
    Syntax {
        ignores_case: true,
        modifiers: &[
            ("public", Flags::PUBLIC),
            ("remote", Flags::PUBLIC),
            ("package", Flags::INTERNAL),
            // Subtypes see a private method, and may override it.
            ("private", Flags::PROTECTED),
            ("static", Flags::STATIC),
        ],
        receiver: Receiver::Word("this"),
        assignments: Assignments::Followed,
        reshape: Some(reshape::reshape),
        ..Syntax::new(grammar, "cfml")
    }
}

static STUBS: Stubs = Stubs::new(&SCRIPT, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    locate_name: Some(locate),
    is_builtin: |name| {
        FUNCTIONS
            .split_ascii_whitespace()
            .any(|function| function.eq_ignore_ascii_case(name))
    },
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    infers_results: true,
    follows_variables: true,
    constructor: Some("init"),
    ..Semantics::new(&STUBS)
};

/// The commonest functions of the language. Any other may be that of a base or a page which the
/// tree does not hold.
const FUNCTIONS: &str = "len trim left right mid find findNoCase replace reReplace reFind lCase uCase val now throw \
    isNull isDefined isArray isStruct isSimpleValue isNumeric isObject structKeyExists structNew structDelete structAppend \
    structKeyList structIsEmpty arrayNew arrayLen arrayAppend arrayToList listLen listFirst listLast listAppend listFind \
    listFindNoCase listToArray createObject duplicate expandPath getMetadata writeOutput writeDump serializeJSON deserializeJSON";

/// A template starts with a tag or with text, and a script with a comment or a declaration.
fn is_script(text: &str) -> bool {
    let start = text.trim_start();
    let word = start
        .split(|next: char| !next.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_declaration = matches!(
        word.as_str(),
        "component" | "interface" | "import" | "abstract" | "final"
    );
    (is_declaration || start.starts_with("/*") || start.starts_with("//")) && !text.contains("</cf")
}

/// Takes a template's path or a component's dotted name. Either starts beside the file, or at a
/// root somewhere above it.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let is_template = specifier.ends_with(".cfm") || specifier.ends_with(".cfs");
    let relative = if is_template {
        specifier.to_owned()
    } else {
        format!("{}.cfc", specifier.replace('.', "/"))
    };
    let found =
        path::ancestors(from).find_map(|folder| probe.file(&path::join(folder, &relative)?));
    found.map_or(Located::Unknown, Located::File)
}
