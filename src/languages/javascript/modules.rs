//! Finds the file that an import names, as TypeScript and the bundlers do.

use serde_json::Value;

use super::manifests::{Manifests, split_package};
use crate::model::{FileId, path};
use crate::resolve::{Located, Probe};

/// What may be left off an import, in the order tried.
const EXTENSIONS: [&str; 14] = [
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".mts",
    ".cts",
    ".d.ts",
    ".native.ts",
    ".native.tsx",
    ".native.js",
    ".vue",
    ".ets",
];
/// TypeScript's imports name the file that will be emitted.
const SOURCES: [(&str, &[&str]); 5] = [
    (".d.ts", &[".ts", ".tsx"]),
    (".js", &[".ts", ".tsx", ".jsx", ".d.ts"]),
    (".jsx", &[".tsx"]),
    (".mjs", &[".mts", ".ts"]),
    (".cjs", &[".cts", ".ts"]),
];
/// Where a package's entry points are built to. They are seldom indexed, so their sources stand in.
const OUTPUT_FOLDERS: [&str; 9] = [
    "dist", "build", "lib", "out", "esm", "cjs", "types", "commonjs", "module",
];

pub fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    if matches!(specifier.split('/').next(), Some("." | "..")) {
        let found = path::join(path::parent(from), specifier)
            .and_then(|target| file_or_folder(probe, &target));
        return found.map_or(Located::Unknown, Located::File);
    }
    let manifests = probe.manifests(Manifests::read);
    let own_package =
        path::ancestors(from).find_map(|folder| manifests.packages.get_key_value(folder));
    let looks_ours = specifier.starts_with(['~', '#', '$', '/']) || specifier.starts_with("@/");
    // A config has claimed it, or might have.
    let mut is_claimed = false;

    for config in path::ancestors(from)
        .find_map(|folder| manifests.configs.get(folder))
        .into_iter()
        .flatten()
    {
        if let Some((paths, folder)) = &config.paths
            && let Some((pattern, targets)) = mapped(paths, specifier)
        {
            let base = config.base_url.as_ref().unwrap_or(folder);
            if let Some(file) = targets
                .iter()
                .find_map(|target| file_or_folder(probe, &path::join(base, target)?))
            {
                return Located::File(file);
            }
            is_claimed |=
                pattern != "*" && !targets.iter().any(|target| target.contains("node_modules"));
        }
        is_claimed |= config.is_broken
            && !own_package.is_some_and(|(_, it)| depends_on(it, split_package(specifier).0));
        if let Some(file) = config
            .base_url
            .as_ref()
            .and_then(|base| file_or_folder(probe, &path::join(base, specifier)?))
        {
            return Located::File(file);
        }
    }
    if let Some((folder, package)) = own_package
        && let Some((_, targets)) = mapped(&package["imports"], specifier)
    {
        return targets
            .iter()
            .find_map(|target| entry_point(probe, folder, target))
            .map_or(Located::Unknown, Located::File);
    }
    let (name, inner) = split_package(specifier);
    match manifests.folders.get(name) {
        Some(folder) => package_file(probe, folder, &manifests.packages[folder], inner)
            .map_or(Located::Unknown, Located::File),
        None if is_claimed => Located::Unknown,
        None if looks_ours => {
            conventional(probe, own_package, specifier).map_or(Located::Unknown, Located::File)
        }
        None => Located::External,
    }
}

/// The aliases that frameworks set up in configs which are generated, or are code.
fn conventional(
    probe: &mut Probe,
    package: Option<(&String, &Value)>,
    specifier: &str,
) -> Option<FileId> {
    let serves_root = package.is_some_and(|(_, manifest)| {
        ["nuxt", "next", "expo"]
            .iter()
            .any(|name| depends_on(manifest, name))
    });
    let package = package.map_or("", |(folder, _)| folder);
    let has_nuxt_config = |probe: &mut Probe| {
        path::join(package, "nuxt.config")
            .and_then(|config| file_or_folder(probe, &config))
            .is_some()
    };
    let (alias, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
    let folders: &[&str] = match alias {
        "@" | "~" if serves_root || has_nuxt_config(probe) => &["src", "app", ""],
        "@" | "~" => &["src"],
        "$lib" => &["src/lib"],
        _ => &[],
    };
    folders
        .iter()
        .find_map(|folder| file_or_folder(probe, &path::join(&path::join(package, folder)?, rest)?))
}

fn depends_on(package: &Value, name: &str) -> bool {
    ["dependencies", "devDependencies", "peerDependencies"]
        .iter()
        .any(|list| !package[list][name].is_null())
}

fn package_file(probe: &mut Probe, folder: &str, package: &Value, inner: &str) -> Option<FileId> {
    let exports = &package["exports"];
    let mut targets = mapped(exports, &format!(".{inner}"))
        .map(|(_, targets)| targets)
        .unwrap_or_default();
    if inner.is_empty() {
        let is_conditional = exports
            .as_object()
            .is_none_or(|keys| keys.keys().all(|key| !key.starts_with('.')));
        let fields = ["source", "module", "main", "types"].map(|field| &package[field]);
        is_conditional
            .then_some(exports)
            .into_iter()
            .chain(fields)
            .for_each(|field| strings(field, &mut targets));
    }
    targets.extend([format!(".{inner}"), format!("src{inner}")]);
    targets
        .iter()
        .find_map(|target| entry_point(probe, folder, target))
}

/// The source of a package's entry point if there is one, and else the entry point itself.
fn entry_point(probe: &mut Probe, folder: &str, target: &str) -> Option<FileId> {
    let parts = target.split('/').skip_while(|part| *part == ".");
    let is_built = parts
        .clone()
        .next()
        .is_some_and(|first| OUTPUT_FOLDERS.contains(&first));
    let inner: Vec<&str> = parts
        .skip_while(|part| OUTPUT_FOLDERS.contains(part) || *part == "src")
        .collect();
    let source = is_built
        .then(|| {
            file_or_folder(
                probe,
                &path::join(folder, &format!("src/{}", inner.join("/")))?,
            )
        })
        .flatten();
    source.or_else(|| file_or_folder(probe, &path::join(folder, target)?))
}

/// The most specific of a map's patterns that fits, and its targets with their `*` filled in.
fn mapped<'m>(map: &'m Value, specifier: &str) -> Option<(&'m str, Vec<String>)> {
    let fits = |(pattern, targets): (&'m String, &'m Value)| match pattern.split_once('*') {
        Some((before, after)) => Some((
            before.len(),
            specifier.strip_prefix(before)?.strip_suffix(after)?,
            pattern,
            targets,
        )),
        None => (pattern == specifier).then_some((usize::MAX, "", pattern, targets)),
    };
    let (_, rest, pattern, value) = map
        .as_object()?
        .iter()
        .filter_map(fits)
        .max_by_key(|fit| fit.0)?;
    let mut targets = Vec::new();
    strings(value, &mut targets);
    Some((
        pattern,
        targets
            .iter()
            .map(|target| target.replace('*', rest))
            .collect(),
    ))
}

/// Every string in a value. Which condition holds is unknown, so all are tried in order.
fn strings(value: &Value, into: &mut Vec<String>) {
    match value {
        Value::String(text) => into.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| strings(item, into)),
        Value::Object(conditions) => conditions.values().for_each(|item| strings(item, into)),
        _ => {}
    }
}

fn file_or_folder(probe: &mut Probe, target: &str) -> Option<FileId> {
    let mut first_of = |stem: &str, extensions: &[&str]| {
        let mut candidate = stem.to_owned();
        extensions.iter().find_map(|extension| {
            candidate.replace_range(stem.len().., extension);
            probe.file(&candidate)
        })
    };
    let source = SOURCES
        .iter()
        .find_map(|(emitted, sources)| Some((target.strip_suffix(emitted)?, *sources)));
    first_of(target, &[""])
        .or_else(|| source.and_then(|(stem, sources)| first_of(stem, sources)))
        .or_else(|| first_of(target, &EXTENSIONS))
        .or_else(|| first_of(&path::join(target, "index")?, &EXTENSIONS))
}
