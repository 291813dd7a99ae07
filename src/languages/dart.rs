//! Dart.

use serde_json::Value;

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

/// Each `pubspec.yaml`, with its folder.
struct Packages(Vec<(String, Value)>);

impl Packages {
    fn read(manifests: &[(String, String)]) -> Packages {
        let pubspecs = manifests
            .iter()
            .filter(|(file, _)| path::file_name(file) == "pubspec.yaml");
        Packages(
            pubspecs
                .map(|(file, text)| {
                    (
                        path::parent(file).to_owned(),
                        serde_saphyr::from_str(text).unwrap_or_default(),
                    )
                })
                .collect(),
        )
    }

    /// The folder of the package that a file means by a name.
    fn folder(&self, from: &str, name: &str) -> Option<String> {
        let around = self
            .0
            .iter()
            .filter(|(folder, _)| path::is_within(from, folder));
        if let Some((folder, own)) = around.max_by_key(|(folder, _)| folder.len()) {
            let mut tables =
                ["dependency_overrides", "dependencies", "dev_dependencies"].into_iter();
            if let Some(relative) = tables.find_map(|table| own[table][name]["path"].as_str()) {
                return path::join(folder, relative);
            }
        }
        // A workspace gives its members to each other, whatever version they ask for. A fixture is none.
        let named = self.0.iter().filter(|(folder, package)| {
            package["name"] == name
                && (path::is_within(from, folder) || !path::is_test(&format!("{folder}/x")))
        });
        named
            .map(|(folder, _)| folder)
            .min_by_key(|folder| !path::is_within(from, folder))
            .cloned()
    }
}

fn locate(probe: &mut Probe, from: &str, uri: &str) -> Located {
    let target = match uri
        .strip_prefix("package:")
        .and_then(|rest| rest.split_once('/'))
    {
        Some((name, inner)) => {
            let packages = probe.manifests(Packages::read);
            let Some(folder) = packages.folder(from, name) else {
                let has_broken = packages.0.iter().any(|(_, package)| !package.is_object());
                return if has_broken {
                    Located::Unknown
                } else {
                    Located::External
                };
            };
            path::join(&folder, &format!("lib/{inner}"))
        }
        None if uri.contains(':') => return Located::External,
        None => path::join(path::parent(from), uri),
    };
    target
        .and_then(|target| probe.file(&target))
        .map_or(Located::Unknown, Located::File)
}
