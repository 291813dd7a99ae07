//! The commands that run some test files, where the project's own files leave no doubt about the
//! runner.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::path;
use crate::scan;

/// A command's fixed words, and the arguments that pick one file's tests.
type Invocation = (Vec<String>, Vec<String>);

const RUNNERS: [fn(&Path, &str) -> Option<Invocation>; 3] = [pytest, go, cargo];

/// Lines for a shell, to run at the project's root.
pub fn commands(root: &Path, files: &[&str]) -> Vec<String> {
    let mut commands: BTreeMap<Vec<String>, Vec<Vec<String>>> = BTreeMap::new();
    for (command, picker) in files
        .iter()
        .filter_map(|file| RUNNERS.iter().find_map(|runner| runner(root, file)))
    {
        let pickers = commands.entry(command).or_default();
        if !pickers.contains(&picker) {
            pickers.push(picker);
        }
    }
    // Without a picker it runs them all.
    let line = |(command, pickers): (Vec<String>, Vec<Vec<String>>)| match pickers
        .iter()
        .any(Vec::is_empty)
    {
        true => shell_words::join(command),
        false => shell_words::join([command, pickers.concat()].concat()),
    };
    commands.into_iter().map(line).collect()
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

/// The nearest folder around a file that has a manifest of this name, holding this text.
fn folder_with<'f>(root: &Path, file: &'f str, name: &str, text: &str) -> Option<&'f str> {
    path::ancestors(file).find(|folder| {
        let manifest = path::join(folder, name)
            .and_then(|manifest| scan::read_inside(root, &manifest).ok()?);
        manifest.is_some_and(|manifest| manifest.contains(text))
    })
}

fn pytest(root: &Path, file: &str) -> Option<Invocation> {
    const SIGNS: [(&str, &str); 5] = [
        ("conftest.py", ""),
        ("pytest.ini", ""),
        ("pyproject.toml", "pytest"),
        ("setup.cfg", "pytest"),
        ("tox.ini", "pytest"),
    ];
    let stem = path::file_name(file).strip_suffix(".py")?;
    let is_collected = stem.starts_with("test_") || stem.ends_with("_test");
    let argument = if file.starts_with('-') {
        format!("./{file}")
    } else {
        file.to_owned()
    };
    (is_collected
        && SIGNS
            .iter()
            .any(|(name, text)| folder_with(root, file, name, text).is_some()))
    .then(|| (words(["pytest"]), vec![argument]))
}

fn go(root: &Path, file: &str) -> Option<Invocation> {
    let module = file
        .ends_with("_test.go")
        .then(|| folder_with(root, file, "go.mod", ""))??;
    let command = if module.is_empty() {
        words(["go", "test"])
    } else {
        words(["go", "-C", module, "test"])
    };
    let package = path::parent(file)[module.len()..].trim_start_matches('/');
    Some((
        command,
        vec![if package.is_empty() {
            ".".to_owned()
        } else {
            format!("./{package}")
        }],
    ))
}

fn cargo(root: &Path, file: &str) -> Option<Invocation> {
    let package = file
        .ends_with(".rs")
        .then(|| folder_with(root, file, "Cargo.toml", "[package]"))??;
    let mut command = words(["cargo", "test"]);
    if !package.is_empty() {
        command.extend(words(["--manifest-path", &format!("{package}/Cargo.toml")]));
    }
    let inside = file[package.len()..].trim_start_matches('/');
    // A manifest that lists its own test targets may name them otherwise.
    let has_own_names = folder_with(root, file, "Cargo.toml", "[[test]]") == Some(package);
    let is_target = path::parent(inside) == "tests" && !has_own_names;
    Some((
        command,
        if is_target {
            words(["--test", path::stem(inside)])
        } else {
            Vec::new()
        },
    ))
}
