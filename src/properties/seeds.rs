//! The inputs that each check starts from, which are cut from this checkout's own files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::languages;
use crate::model::{path, resources};

/// A longer input slows the search, and reaches little more.
const MAX_BYTES: usize = 4096;

pub(super) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Puts a check's seeds where `cargo fuzz` reads them.
pub fn write(check: &str) {
    let folder = root().join("fuzz/corpus").join(check);
    fs::create_dir_all(&folder).expect("the checkout is writable");
    for seed in of(check) {
        let name = format!("{:016x}", xxh3_64(seed.as_bytes()));
        fs::write(folder.join(name), seed).expect("the checkout is writable");
    }
}

pub(super) fn of(check: &str) -> Vec<String> {
    let mut seeds = match check {
        "queries" => queries(),
        "models" => Vec::from_iter(resources::under("models").map(|(_, text)| text.to_owned())),
        "manifests" => Vec::from_iter(cases().iter().filter_map(|case| manifests(case))),
        "rewriters" | "sources" | "trees" => {
            cases().iter().flat_map(|case| sources(case)).collect()
        }
        "urls" => cases().iter().flat_map(|case| routes(case)).collect(),
        _ => Vec::new(),
    };
    seeds.extend(written(check));
    seeds.retain(|seed| seed.len() <= MAX_BYTES);
    seeds
}

/// Those in `fuzz/seeds/`: forms that no case has, and each input that once failed.
pub(super) fn written(check: &str) -> Vec<String> {
    texts_under(&format!("fuzz/seeds/{check}"))
}

/// The last version of each file of a case.
pub(super) fn files_of(case: &str) -> BTreeMap<&str, String> {
    let mut files = BTreeMap::<&str, String>::new();
    let mut current = "";
    for line in case.lines() {
        if let Some(header) = line
            .strip_prefix("-- ")
            .and_then(|it| it.strip_suffix(" --"))
        {
            current = header.split(" | ").next().unwrap_or(header);
            files.insert(current, String::new());
        } else if let Some(text) = files.get_mut(current) {
            text.extend([line, "\n"]);
        }
    }
    files.retain(|name, _| !name.is_empty() && path::join("", name).as_deref() == Some(name));
    files
}

fn texts_under(folder: &str) -> Vec<String> {
    let mut walk = ignore::WalkBuilder::new(root().join(folder));
    let entries = walk.sort_by_file_path(Path::cmp).build().flatten();
    let texts = entries.filter_map(|entry| fs::read_to_string(entry.path()).ok());
    texts.collect()
}

fn cases() -> Vec<String> {
    texts_under("__test__/cases")
}

/// Each paragraph of each query whose folder is named after a language.
fn queries() -> Vec<String> {
    let mut seeds = Vec::new();
    for (file, text) in resources::under("queries") {
        let name = path::file_name(path::parent(file));
        if file.ends_with(".scm") && languages::by_name(name).is_some() {
            seeds.extend(text.split("\n\n").map(|part| format!("{name}\n{part}")));
        }
    }
    seeds
}

/// A case that has a manifest, with only the imports of its other files.
fn manifests(case: &str) -> Option<String> {
    let files = files_of(case);
    files.keys().find(|name| languages::is_manifest(name))?;
    let mut seed = String::new();
    for (name, text) in files {
        let is_kept = |line: &&str| {
            let words = ["import ", "use ", "using ", "require", "#include"];
            languages::is_manifest(name) || words.iter().any(|word| line.contains(word))
        };
        seed += &format!("-- {name} --\n");
        seed.extend(text.split_inclusive('\n').filter(is_kept));
    }
    Some(seed)
}

fn sources(case: &str) -> Vec<String> {
    let files = files_of(case).into_iter();
    let known = files.filter(|(name, _)| languages::by_path(name).is_some());
    Vec::from_iter(known.map(|(name, text)| format!("{name}\n{text}")))
}

/// Each route that a case expects, as a route and as a request.
fn routes(case: &str) -> Vec<String> {
    let route = |line: &str| {
        let name = line.strip_prefix("route \"")?.split('"').next()?;
        let route = &name[name.find('/')?..];
        Some(format!("{route}\n{route}"))
    };
    case.lines().filter_map(route).collect()
}
