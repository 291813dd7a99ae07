//! The files of a crate's modules, and the crates of a workspace.

use super::manifests::Packages;
use crate::model::{FileId, path};
use crate::resolve::{Located, Probe};

/// Each file directly in one of these is a crate of its own.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

/// `a/b/name` for `mod name;` inside `mod a { mod b { … } }`, and `=file` where `#[path]` names the
/// file.
pub fn specifier(enclosing: &[&str], name: &str, attributes: &[&str]) -> String {
    let file = attributes.iter().find_map(|attribute| {
        let (before, file) = attribute
            .split_once("path =")
            .or(attribute.split_once("path="))?;
        let applies = match before
            .trim_end_matches([' ', ',', '\n'])
            .strip_prefix("#[cfg_attr(")
        {
            Some(condition) => super::conditions::holds(condition, 0),
            None => before == "#[",
        };
        if applies {
            file.split('"').nth(1)
        } else {
            None
        }
    });
    let relative = [enclosing, &[file.unwrap_or(name.trim_start_matches("r#"))]]
        .concat()
        .join("/");
    if file.is_some() {
        format!("={relative}")
    } else {
        relative
    }
}

pub fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    if matches!(specifier, "crate" | "$crate") {
        return Located::Outermost;
    }
    let own_folder = if !matches!(path::stem(from), "mod" | "lib" | "main") {
        path::join(path::parent(from), path::stem(from))
    } else {
        None
    };
    // A crate's root has its modules beside it whatever its name, so both places are tried. A named
    // file is beside the one that names it, unless that is inside an inline module.
    let mut folders = Vec::from_iter(own_folder.as_deref());
    folders.insert(
        if specifier.starts_with('=') {
            0
        } else {
            folders.len()
        },
        path::parent(from),
    );
    let files = match specifier.strip_prefix('=') {
        Some(file) => vec![file.to_owned()],
        None => vec![format!("{specifier}.rs"), format!("{specifier}/mod.rs")],
    };
    let mut candidates = folders.into_iter().flat_map(|folder| {
        files
            .iter()
            .filter_map(move |file| path::join(folder, file))
    });
    candidates
        .find_map(|candidate| probe.file(&candidate))
        .map_or(Located::Unknown, Located::File)
}

pub fn locate_parents<'p>(probe: &mut Probe, from: &'p str) -> (&'p str, Vec<FileId>) {
    let packages = probe.manifests(Packages::read);
    let module = if path::stem(from) == "mod" {
        path::parent(from)
    } else {
        from
    };
    let name = path::stem(module);
    if matches!(name, "lib" | "main") && module == from
        || packages.roots.iter().any(|root| root == from)
    {
        return (name, Vec::new());
    }
    // A folder without a file of its own belongs to a module that is written inline further up.
    for folder in path::ancestors(module) {
        let beside = ["mod.rs", "lib.rs", "main.rs"]
            .into_iter()
            .filter_map(|file| path::join(folder, file));
        let roots = packages
            .roots
            .iter()
            .filter(|root| path::parent(root) == folder)
            .cloned();
        let parents: Vec<FileId> = beside
            .chain([format!("{folder}.rs")])
            .chain(roots)
            .filter_map(|file| probe.file(&file))
            .collect();
        let is_last = TARGET_FOLDERS.contains(&path::file_name(folder))
            || packages.folders.iter().any(|package| package == folder);
        if !parents.is_empty() || is_last {
            return (name, parents);
        }
    }
    (name, Vec::new())
}

/// A library of the tree, by the name that the file's package has for it.
pub fn locate_crate(probe: &mut Probe, from: &str, name: &str) -> Located {
    let packages = probe.manifests(Packages::read);
    let library = match path::ancestors(from).find_map(|folder| packages.crates.get(folder)) {
        Some(Some(crates)) => crates.get(name),
        // Without a manifest that can be read, the nearest library of that name is likeliest.
        _ => packages
            .libraries
            .get(name)
            .into_iter()
            .flatten()
            .min_by_key(|library| {
                path::ancestors(from).position(|folder| path::is_within(library, folder))
            }),
    };
    library
        .and_then(|library| probe.file(library))
        .map_or(Located::Unknown, Located::File)
}

/// A macro is in scope by where it is written, which is taken to be anywhere in its package.
pub fn share_package(probe: &mut Probe, one: &str, other: &str) -> bool {
    let packages = probe.manifests(Packages::read);
    let package_of = |file| {
        path::ancestors(file)
            .find(|folder| packages.folders.iter().any(|package| package == folder))
    };
    // The files of a test or an example are a crate of their own.
    let is_target = |file: &&str| {
        path::ancestors(file).any(|folder| TARGET_FOLDERS.contains(&path::file_name(folder)))
    };
    package_of(one) == package_of(other)
        && (!is_target(&other) || path::is_within(other, path::parent(one)))
}
