//! Which package a file belongs to, and what that depends on.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::reader::Reader;
use crate::model::path;

/// The names that each package depends on, by its folder.
struct Dependencies(FxHashMap<String, FxHashSet<String>>);

impl Dependencies {
    fn read(manifests: &[(String, String)]) -> Dependencies {
        let mut by_folder: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
        for (file, text) in manifests {
            let names = match path::file_name(file) {
                "package.json" => of_npm(text),
                "Cargo.toml" => of_cargo(text),
                _ => continue,
            };
            by_folder
                .entry(path::parent(file).to_owned())
                .or_default()
                .extend(names.unwrap_or_default());
        }
        Dependencies(by_folder)
    }
}

fn of_npm(text: &str) -> Option<Vec<String>> {
    let manifest: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()?;
    let tables = ["dependencies", "devDependencies"]
        .into_iter()
        .filter_map(|table| manifest[table].as_object());
    Some(tables.flat_map(|table| table.keys().cloned()).collect())
}

fn of_cargo(text: &str) -> Option<Vec<String>> {
    let manifest: toml_edit::DocumentMut = text.parse().ok()?;
    let tables = ["dependencies", "dev-dependencies"]
        .into_iter()
        .filter_map(|table| manifest.get(table)?.as_table_like());
    Some(
        tables
            .flat_map(|table| table.iter().map(|(name, _)| name.to_owned()))
            .collect(),
    )
}

impl<'a> Reader<'_, 'a> {
    /// The folder of the file's package, if that depends on the one named.
    pub fn depending_folder(&mut self, package: &str) -> Option<&'a str> {
        let all = self.inspector.probe().manifests(Dependencies::read);
        let (folder, names) =
            path::ancestors(self.path()).find_map(|folder| Some((folder, all.0.get(folder)?)))?;
        names.contains(package).then_some(folder)
    }

    /// The folder of the application around the file: where its config lies, or else its package. A
    /// workspace may list the dependencies of all its applications at its root.
    pub fn application_folder(&mut self, package: &str, config: &str) -> Option<&'a str> {
        let (own, file) = (self.depending_folder(package)?, self.path());
        let has_config = |folder: &&str| {
            let mut files = ["js", "mjs", "ts"]
                .into_iter()
                .map(|ending| format!("{folder}/{config}.{ending}"));
            files.any(|file| self.inspector.probe().file(&file).is_some())
        };
        path::ancestors(file)
            .take_while(|&folder| folder != own)
            .find(has_config)
            .or(Some(own))
    }
}
