//! Dart.

use rustc_hash::FxHashMap;

use super::{Language, queries};
use crate::extract::{Flags, Grammar, Operation, Receiver, Syntax};
use crate::model::path;
use crate::resolve::{BareMembers, Extensions, Located, Modules, Probe, Semantics, Statics, Stubs};

pub static DART: Language = Language {
    is_manifest: |name| name == "pubspec.yaml",
    ..Language::new("dart", &["dart"], &SYNTAX, &SEMANTICS)
};

static GRAMMAR: Grammar = Grammar::new(tree_sitter_dart::LANGUAGE, &[queries!("dart/code.scm")]);

static SYNTAX: Syntax = Syntax {
    modifiers: &[
        ("static", Flags::STATIC),
        ("abstract", Flags::ABSTRACT),
        ("const", Flags::CONSTANT),
    ],
    receiver: Receiver::Word("this"),
    flags_of_name: |name| {
        if name.starts_with('_') {
            Flags::empty()
        } else {
            Flags::EXPORTED
        }
    },
    ..Syntax::new(&GRAMMAR, "dart")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("dart/stubs.dart"));

static SEMANTICS: Semantics = Semantics {
    root_type: Some("Object"),
    protocols: &[
        (Operation::Element, &["element"]),
        (Operation::Item, &["item"]),
        (Operation::Await, &["awaited"]),
    ],
    locate,
    modules: Modules::Exporting,
    extensions: Extensions::Apart,
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    call_constructs: true,
    constructor: Some("<init>"),
    call_member: Some("call"),
    ..Semantics::new(&STUBS)
};

/// The folders of the packages of each name.
struct Packages(FxHashMap<String, Vec<String>>);

fn read_packages(manifests: &[(String, String)]) -> Packages {
    let mut packages: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for (file_path, text) in manifests
        .iter()
        .filter(|(file_path, _)| path::file_name(file_path) == "pubspec.yaml")
    {
        if let Some(name) = text
            .lines()
            .find_map(|line| line.strip_prefix("name:")?.split_whitespace().next())
        {
            packages
                .entry(name.trim_matches(['"', '\'']).to_owned())
                .or_default()
                .push(path::parent(file_path).to_owned());
        }
    }
    Packages(packages)
}

fn locate(probe: &mut Probe, from: &str, uri: &str) -> Located {
    let target = match uri
        .strip_prefix("package:")
        .and_then(|rest| rest.split_once('/'))
    {
        Some((name, inner)) => {
            let packages = probe.manifests(read_packages);
            let folders = packages.0.get(name).into_iter().flatten();
            let Some(folder) = folders.min_by_key(|folder| !path::is_within(from, folder)) else {
                return Located::External;
            };
            path::join(folder, &format!("lib/{inner}"))
        }
        None if uri.contains(':') => return Located::External,
        None => path::join(path::parent(from), uri),
    };
    target
        .and_then(|target| probe.file(&target))
        .map_or(Located::Unknown, Located::File)
}
