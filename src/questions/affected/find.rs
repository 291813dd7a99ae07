//! The test files that depend on changed files. Scripts use this, so it errs on the wide side.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use crate::model::{Result, path};
use crate::query::glob::Globs;
use crate::query::lookup::normalize_path;
use crate::query::survey::Survey;
use crate::query::uses;
use crate::questions::diff::remaining;

pub const DEFAULT_DEPTH: usize = 5;

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AffectedTests {
    pub changed_files: Vec<String>,
    pub affected_tests: BTreeSet<String>,
    /// How many test files there are, whatever the limit.
    pub total: usize,
    pub total_dependents_traversed: usize,
    /// The changed files that the index does not hold, so that their dependents are unknown or, for a
    /// deleted one, found by name.
    pub unknown_files: Vec<String>,
}

/// `filter` is a glob that says which files are tests, in place of the usual rules.
pub fn find(
    survey: &Survey,
    changed: &[String],
    depth: usize,
    filter: Option<&str>,
) -> Result<AffectedTests> {
    let filter = filter.map(|pattern| Globs::new(&[pattern])).transpose()?;
    let is_test = |file: &str| {
        filter
            .as_ref()
            .map_or_else(|| path::is_test(file), |filter| filter.is_match(file))
    };
    // What only lies among tests, as a helper or a fixture does, passes a change on to them.
    let is_helper = |file: &str| filter.is_none() && !path::is_test(path::file_name(file));
    let mut affected = AffectedTests::default();
    let mut seen = BTreeSet::new();
    let mut level = Vec::new();
    for file in changed
        .iter()
        .map(|given| normalize_path(survey.root, given))
        .filter(|file| seen.insert(file.clone()))
    {
        affected.changed_files.push(file.clone());
        if is_test(&file) {
            level.extend(is_helper(&file).then(|| file.clone()));
            affected.affected_tests.insert(file);
        } else if survey.reader.file(&file)?.is_some() {
            level.push(file);
        } else {
            level.push(file.clone());
            affected.unknown_files.push(file);
        }
    }
    for _ in 0..depth {
        if level.is_empty() {
            break;
        }
        for file in std::mem::take(&mut level) {
            for dependent in dependents(survey, &file)?
                .into_iter()
                .filter(|dependent| seen.insert(dependent.clone()))
            {
                affected.total_dependents_traversed += 1;
                if is_test(&dependent) {
                    level.extend(is_helper(&dependent).then(|| dependent.clone()));
                    affected.affected_tests.insert(dependent);
                } else {
                    level.push(dependent);
                }
            }
        }
    }
    affected.total = affected.affected_tests.len();
    Ok(affected)
}

/// The files that use one, certainly or possibly.
fn dependents(survey: &Survey, file: &str) -> Result<Vec<String>> {
    if !survey.root.join(file).exists() && survey.reader.file(file)?.is_none() {
        return remaining::users_of_missing(survey, file);
    }
    let mut dependents = survey.reader.file_dependents(file)?;
    for definition in survey.adopt_all(survey.reader.nodes_in_file(file)?) {
        dependents.extend(
            uses::possible_incoming(survey, &definition)?
                .into_iter()
                .map(|found| found.site.file_path),
        );
    }
    Ok(dependents)
}
