//! Finds the module that an import names. The search path is read off the tree and its manifests.

use super::roots::Roots;
use crate::model::path;
use crate::resolve::{Located, Probe};

/// Standard modules whose names projects also give to packages that are not on the search path.
const STANDARD: &str = "abc argparse array ast asyncio builtins calendar cmd code collections concurrent copy csv datetime decimal email \
    enum functools html http importlib inspect io json locale logging math numbers operator os parser pathlib pickle platform profile \
    queue random re resource secrets select signal site socket ssl statistics string struct subprocess sys test time token trace types \
    typing unittest urllib uuid warnings xml";

pub fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let dotted = specifier.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(ups) = (specifier.len() - dotted.len()).checked_sub(1) {
        return path::ancestors(from)
            .nth(ups)
            .map_or(Located::Unknown, |package| {
                module_at(probe, package, &relative)
            });
    }
    let top = dotted.split('.').next().unwrap_or(dotted);
    let is_standard = STANDARD.split_ascii_whitespace().any(|name| name == top);
    let mut outcome = Located::External;
    // The folders around the importer come first, as they do for a script or under pytest.
    for folder in path::ancestors(from) {
        if !folder.is_empty() && is_package(probe, folder) {
            continue;
        }
        for root in [
            folder.to_owned(),
            inside(folder, "src"),
            inside(folder, "lib"),
        ] {
            match module_at(probe, &root, top) {
                Located::File(_)
                    if root == folder || !(is_standard || is_package(probe, &root)) =>
                {
                    return module_at(probe, &root, &relative);
                }
                // A folder without `__init__.py` loses to any real package, so it counts only when
                // it has the module.
                Located::Folder(_) if !is_standard => match module_at(probe, &root, &relative) {
                    found @ Located::File(_) => return found,
                    found @ Located::Folder(_)
                        if folder.is_empty() && outcome == Located::External =>
                    {
                        outcome = found
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    if is_standard {
        return outcome;
    }
    if let Some(declared) = in_declared_roots(probe, from, &relative) {
        return declared;
    }
    // Another project of the same repository, installed beside this one.
    let packages: Vec<&str> = probe.folders_named(top).collect();
    let mut roots = packages
        .into_iter()
        .filter(|package| is_package(probe, package) && !is_package(probe, path::parent(package)));
    match (roots.next(), roots.next()) {
        (Some(only), None) if !path::is_test(&inside(only, "x")) => {
            module_at(probe, path::parent(only), &relative)
        }
        (Some(_), _) => Located::Unknown,
        // The tree may itself be the package.
        _ => {
            if is_package(probe, "")
                && let Some((_, inner)) = relative.split_once('/')
                && let found @ Located::File(_) = module_at(probe, "", inner)
            {
                return found;
            }
            outcome
        }
    }
}

/// A module under the roots of the file's own project, or else of the one other project that has it.
fn in_declared_roots(probe: &mut Probe, from: &str, relative: &str) -> Option<Located> {
    let roots = probe.manifests(Roots::read);
    let (mut others, mut folder) = (Vec::new(), None);
    for root in &roots.0 {
        let is_own = path::is_within(from, &root.project);
        if !is_own && (!root.is_installed || path::is_test(&inside(&root.project, "x"))) {
            continue;
        }
        match module_at(probe, &root.folder, relative) {
            found @ Located::File(_) if is_own => return Some(found),
            // A loose script beside another project's manifest is not installed with it.
            Located::File(_)
                if root.folder == root.project
                    && !relative.contains('/')
                    && relative != path::file_name(&root.project).replace('-', "_")
                    && !is_package(probe, &inside(&root.folder, relative)) => {}
            found @ Located::File(_) if !others.contains(&found) => others.push(found),
            found @ Located::Folder(_) if root.folder != root.project => {
                folder = folder.or(Some(found))
            }
            _ => {}
        }
    }
    if others.len() > 1 {
        return Some(Located::Unknown);
    }
    others.pop().or(folder)
}

pub fn locate_member(probe: &mut Probe, package: &str, name: &str) -> Located {
    if package.ends_with(".py") || package.ends_with(".pyi") {
        return match path::stem(package) {
            "__init__" => module_at(probe, path::parent(package), name),
            _ => Located::Unknown,
        };
    }
    match module_at(probe, package, name) {
        // A package without `__init__.py` may span several roots.
        Located::Unknown => {
            let roots = probe.manifests(Roots::read);
            let around = roots
                .0
                .iter()
                .filter(|root| path::is_within(package, &root.folder));
            let root = around.max_by_key(|root| root.folder.len());
            let relative =
                root.map(|root| inside(package[root.folder.len()..].trim_start_matches('/'), name));
            relative
                .and_then(|relative| in_declared_roots(probe, package, &relative))
                .unwrap_or(Located::Unknown)
        }
        found => found,
    }
}

fn inside(folder: &str, name: &str) -> String {
    path::join(folder, name).unwrap_or_default()
}

fn is_package(probe: &mut Probe, folder: &str) -> bool {
    probe.file(&inside(folder, "__init__.py")).is_some()
}

fn module_at(probe: &mut Probe, root: &str, relative: &str) -> Located {
    let target = inside(root, relative);
    // A stub file stands in only for a module without source.
    let file = ["py", "pyi"].into_iter().find_map(|extension| {
        let package = probe.file(&inside(&target, &format!("__init__.{extension}")));
        if package.is_some() || relative.is_empty() {
            return package;
        }
        probe.file(&format!("{target}.{extension}"))
    });
    match file {
        Some(file) => Located::File(file),
        None if probe.has_folder(&target) => Located::Folder(target),
        None => Located::Unknown,
    }
}
