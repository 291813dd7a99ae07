//! Go. A package is a folder, and a namespace named by that folder's path.

mod constraints;

use super::{Language, queries};
use crate::extract::{Flags, Grammar, Operation, Syntax};
use crate::model::path;
use crate::resolve::{Contracts, Extensions, Located, Probe, Semantics, Stubs, Unpacking};

pub static GO: Language = Language {
    is_manifest: |name| name == "go.mod",
    ..Language::new("go", &["go"], &SYNTAX, &SEMANTICS)
};

static GRAMMAR: Grammar = Grammar::new(tree_sitter_go::LANGUAGE, &[queries!("go/code.scm")]);

static SYNTAX: Syntax = Syntax {
    flags_of_name: |name| {
        if name.starts_with(char::is_uppercase) {
            Flags::EXPORTED
        } else {
            Flags::empty()
        }
    },
    condition_of_file: constraints::condition_of_file,
    package_of: Some(package_of),
    default_alias,
    ..Syntax::new(&GRAMMAR, "go")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("go/stubs.go"));

static SEMANTICS: Semantics = Semantics {
    string_type: "string",
    protocols: &[
        (Operation::Key, &["key"]),
        (Operation::Element, &["element"]),
        (Operation::Item, &["item"]),
    ],
    locate,
    extensions: Extensions::Apart,
    contracts: Contracts::Implicit,
    unpacking: Unpacking::FirstTakesAll,
    ..Semantics::new(&STUBS)
};

/// External tests and programs share a folder with a package without being part of it.
fn package_of(file_path: &str, name: &str) -> String {
    let is_apart = name == "main" || (name.ends_with("_test") && file_path.ends_with("_test.go"));
    format!(
        "/{}{}",
        path::parent(file_path),
        if is_apart {
            format!("#{name}")
        } else {
            String::new()
        }
    )
}

/// A package is named as its folder, less a version and the usual `go-`.
fn default_alias(import_path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok_and(|number| number > 1))
    };
    let last = import_path
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(import_path);
    let last = last
        .trim_start_matches("go-")
        .trim_start_matches("go.")
        .trim_end_matches("-go");
    last.split('.').next().unwrap_or(last)
}

/// The path and folder of each module, longest path first.
struct Modules(Vec<(String, String)>);

fn read_modules(manifests: &[(String, String)]) -> Modules {
    let module = |(file_path, text): &(String, String)| {
        if path::file_name(file_path) != "go.mod" {
            return None;
        }
        let line = text
            .lines()
            .find_map(|line| line.trim().strip_prefix("module"))?;
        let name = line.split_whitespace().next()?.trim_matches('"');
        // The standard library's packages have no prefix.
        Some((
            if name == "std" {
                String::new()
            } else {
                name.to_owned()
            },
            path::parent(file_path).to_owned(),
        ))
    };
    let mut modules: Vec<_> = manifests.iter().filter_map(module).collect();
    modules.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    Modules(modules)
}

fn locate(probe: &mut Probe, from: &str, import_path: &str) -> Located {
    let modules = probe.manifests(read_modules);
    let mut fitting: Vec<_> = modules
        .0
        .iter()
        .filter(|(name, _)| path::is_within(import_path, name))
        .collect();
    // Examples and fixtures reuse a module's path, and each means its own.
    fitting.sort_by_key(|(name, folder)| {
        (
            std::cmp::Reverse(name.len()),
            !path::is_within(from, folder),
        )
    });
    let mut folders: Vec<String> = fitting
        .iter()
        .filter_map(|(name, folder)| path::join(folder, &import_path[name.len()..]))
        .collect();
    if import_path.starts_with('.') {
        folders.extend(path::join(path::parent(from), import_path));
    } else if !modules
        .0
        .iter()
        .any(|(_, folder)| path::is_within(from, folder))
    {
        // Without a module, the tree lies somewhere under a host's owner and repository.
        let is_hosted = import_path
            .split('/')
            .next()
            .is_some_and(|host| host.contains('.'));
        folders.push(import_path.to_owned());
        if is_hosted {
            folders.extend(import_path.splitn(4, '/').nth(3).map(str::to_owned));
        }
    }
    folders
        .into_iter()
        .find(|folder| probe.has_folder(folder))
        .map_or(Located::External, |folder| {
            Located::Namespace(format!("/{folder}"))
        })
}
