//! The files that a file uses, and those that use it.

use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use crate::model::{Result, path};
use crate::query::lookup;
use crate::query::survey::Survey;
use crate::questions::Page;

pub const DEFAULT_LIMIT: usize = 100;
pub const MAX_DEPTH: usize = 10;

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Dependencies {
    pub file: String,
    pub uses: Side,
    pub used_by: Side,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "DependencyList")]
pub struct Side {
    /// Nearest first, then product code first, as far as the limit.
    pub files: Vec<Reached>,
    pub total: usize,
}

#[derive(Serialize, TS)]
#[ts(rename = "Dependency", optional_fields)]
pub struct Reached {
    pub path: String,
    pub depth: usize,
    /// The file before it on a shortest way, beyond the first hop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

pub fn find(survey: &Survey, given: &str, depth: usize, page: Page) -> Result<Dependencies> {
    let file = lookup::file(survey, given)?.path;
    let uses = side(&file, depth, page, |near| {
        survey.reader.file_dependencies(near)
    })?;
    let used_by = side(&file, depth, page, |near| {
        survey.reader.file_dependents(near)
    })?;
    Ok(Dependencies {
        file,
        uses,
        used_by,
    })
}

fn side(
    start: &str,
    max_depth: usize,
    page: Page,
    step: impl Fn(&str) -> Result<Vec<String>>,
) -> Result<Side> {
    let mut seen = FxHashSet::from_iter([start.to_owned()]);
    let mut level = vec![start.to_owned()];
    let mut files = Vec::new();
    for depth in 1..=max_depth.clamp(1, MAX_DEPTH) {
        for near in std::mem::take(&mut level) {
            for far in step(&near)?
                .into_iter()
                .filter(|far| seen.insert(far.clone()))
            {
                level.push(far.clone());
                files.push(Reached {
                    path: far,
                    depth,
                    via: (depth > 1).then(|| near.clone()),
                });
            }
        }
    }
    files.sort_by_key(|file| (file.depth, path::is_test(&file.path)));
    let total = files.len();
    let files = page.of(files, DEFAULT_LIMIT).collect();
    Ok(Side { files, total })
}
