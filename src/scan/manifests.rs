//! Reads the files that tell where modules are. The index keeps only a digest of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use xxhash_rust::xxh3::Xxh3;

use super::{Stamp, read_inside};
use crate::languages;
use crate::model::{Problem, ProblemCode, Severity};

#[derive(Default)]
pub struct Manifests {
    /// By path.
    pub texts: BTreeMap<String, String>,
    /// See [`super::Tree::included`].
    pub included: Vec<(String, Stamp)>,
    pub problems: Vec<Problem>,
}

impl Manifests {
    /// Reads these manifests and, in turn, all that they include.
    pub fn read<'p>(root: &Path, paths: impl Iterator<Item = &'p str>) -> Manifests {
        let now = SystemTime::now();
        let mut manifests = Manifests::default();
        let mut waiting: Vec<String> = paths.map(str::to_owned).collect();
        let mut seen: BTreeSet<String> = waiting.iter().cloned().collect();
        while let Some(path) = waiting.pop() {
            match read_inside(root, &path) {
                Ok(Some(text)) => {
                    for included in languages::manifest_includes(&path, &text) {
                        if seen.insert(included.clone()) {
                            manifests.included.push((included.clone(), stamp_through_links(root, &included, now)));
                            waiting.push(included);
                        }
                    }
                    manifests.texts.insert(path, text);
                }
                Ok(None) => {}
                Err(cause) => {
                    let message = format!("ignored, so some imports may not be followed: {cause}");
                    manifests.problems.push(Problem::new(Severity::Warning, ProblemCode::BadConfig, &path, message));
                }
            }
        }
        manifests.included.sort_by(|a, b| a.0.cmp(&b.0));
        manifests
    }

    pub fn digest(&self) -> i64 {
        let mut hasher = Xxh3::new();
        for part in self.texts.iter().flat_map(|(path, text)| [path, text]) {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part.as_bytes());
        }
        hasher.digest() as i64
    }
}

/// The stamp of what [`read_inside`] would read.
pub(super) fn stamp_through_links(root: &Path, file_path: &str, now: SystemTime) -> Stamp {
    match fs::metadata(root.join(file_path)) {
        Ok(metadata) if metadata.is_dir() => Stamp::PRESENT,
        Ok(metadata) => Stamp::of(&metadata, now),
        Err(_) => Stamp::MISSING,
    }
}
