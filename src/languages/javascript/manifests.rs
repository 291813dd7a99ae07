//! What `tsconfig.json`, `jsconfig.json` and `package.json` say about where modules are.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::model::path;

/// A chain of `extends` is cut here, which also ends one that loops.
const EXTENDS_LIMIT: usize = 16;

#[derive(Default)]
pub struct Manifests {
    /// By folder. The plain `tsconfig.json` comes first, before the likes of `tsconfig.app.json`.
    pub configs: FxHashMap<String, Vec<Config>>,
    /// By folder.
    pub packages: FxHashMap<String, Value>,
    /// The folder of each named package.
    pub folders: FxHashMap<String, String>,
}

#[derive(Default)]
pub struct Config {
    pub base_url: Option<String>,
    /// The `paths`, and the folder of the file that set them.
    pub paths: Option<(Value, String)>,
    /// It, or one that it extends, does not parse.
    pub is_broken: bool,
}

pub fn is_manifest(name: &str) -> bool {
    name == "package.json" || is_config(name)
}

fn is_config(name: &str) -> bool {
    (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
}

pub fn includes(file_path: &str, text: &str) -> Vec<String> {
    let is_json = file_path.ends_with(".json") && path::file_name(file_path) != "package.json";
    let bases = if is_json {
        extended(&parse(text))
    } else {
        Vec::new()
    };
    bases
        .iter()
        .filter(|base| base.starts_with('.'))
        .flat_map(|base| spellings(path::parent(file_path), base))
        .collect()
}

/// A manifest that does not parse says nothing: its imports are then reported as possible, not
/// guessed.
fn parse(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or(Value::Null)
}

fn extended(config: &Value) -> Vec<String> {
    let bases = config["extends"]
        .as_array()
        .map_or(std::slice::from_ref(&config["extends"]), Vec::as_slice);
    bases
        .iter()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

fn spellings(folder: &str, base: &str) -> impl Iterator<Item = String> {
    let joined = path::join(folder, base);
    ["", ".json", "/tsconfig.json"]
        .into_iter()
        .filter_map(move |ending| Some(format!("{}{ending}", joined.as_ref()?)))
}

/// A package's name, and the path after it with its slash.
pub fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier
        .match_indices('/')
        .nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

impl Manifests {
    pub fn read(files: &[(String, String)]) -> Manifests {
        let json = files
            .iter()
            .filter(|(file_path, _)| file_path.ends_with(".json"));
        let parsed: FxHashMap<&str, Value> = json
            .clone()
            .map(|(file_path, text)| (file_path.as_str(), parse(text)))
            .collect();
        let mut manifests = Manifests::default();
        for (file_path, _) in json
            .clone()
            .filter(|(file_path, _)| path::file_name(file_path) == "package.json")
        {
            let (folder, package) = (path::parent(file_path), &parsed[file_path.as_str()]);
            if let Some(name) = package["name"].as_str() {
                // Fixtures and examples reuse names, and lie deeper than the real package.
                let known = manifests
                    .folders
                    .entry(name.to_owned())
                    .or_insert_with(|| folder.to_owned());
                if folder.split('/').count() < known.split('/').count() || folder.is_empty() {
                    *known = folder.to_owned();
                }
            }
            manifests
                .packages
                .insert(folder.to_owned(), package.clone());
        }
        for (file_path, _) in json.filter(|(file_path, _)| is_config(path::file_name(file_path))) {
            let mut config = Config::default();
            manifests.inherit(&parsed, file_path, &mut config, &mut EXTENDS_LIMIT.clone());
            let configs = manifests
                .configs
                .entry(path::parent(file_path).to_owned())
                .or_default();
            configs.insert(
                if file_path.ends_with("config.json") {
                    0
                } else {
                    configs.len()
                },
                config,
            );
        }
        manifests
    }

    /// Fills in what a config has not yet been told, from a file and then from those that it
    /// extends.
    fn inherit(
        &self,
        parsed: &FxHashMap<&str, Value>,
        file_path: &str,
        config: &mut Config,
        allowance: &mut usize,
    ) {
        let (folder, own) = (path::parent(file_path), &parsed[file_path]);
        let options = &own["compilerOptions"];
        config.is_broken |= !own.is_object();
        if config.base_url.is_none() {
            config.base_url = options["baseUrl"]
                .as_str()
                .and_then(|base| path::join(folder, base));
        }
        if config.paths.is_none() && options["paths"].is_object() {
            config.paths = Some((options["paths"].clone(), folder.to_owned()));
        }
        for base in extended(own).iter().rev() {
            let (package, inner) = split_package(base);
            let (from, relative) = self
                .folders
                .get(package)
                .map_or((folder, base.as_str()), |package| (package, inner));
            if *allowance > 0
                && let Some(base) =
                    spellings(from, relative).find(|base| parsed.contains_key(base.as_str()))
            {
                *allowance -= 1;
                self.inherit(parsed, &base, config, allowance);
            }
        }
    }
}
