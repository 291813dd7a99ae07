//! Finds the module that an import names. The search path is not written anywhere, so it is read
//! off the tree.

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

pub fn locate_member(probe: &mut Probe, package: &str, name: &str) -> Located {
    match package.strip_suffix("__init__.py") {
        Some(_) => module_at(probe, path::parent(package), name),
        None if package.ends_with(".py") => Located::Unknown,
        None => module_at(probe, package, name),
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
    let mut file = probe.file(&inside(&target, "__init__.py"));
    if file.is_none() && !relative.is_empty() {
        file = probe.file(&format!("{target}.py"));
    }
    match file {
        Some(file) => Located::File(file),
        None if probe.has_folder(&target) => Located::Folder(target),
        None => Located::Unknown,
    }
}
