//! The tests to run for a change, ranked, each with its reason.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::impact::Reach;
use super::standing::is_marked_as_test;
use super::survey::{Definition, Survey};
use super::uses;
use crate::model::{NodeKind, Result, Rule, Visibility, path, words};
use crate::store::Phrase;

/// The tests of one file that are certain, or those that are possible, by the best of them.
#[derive(Clone)]
pub struct Test {
    pub definition: Definition,
    pub reason: Reason,
    pub count: usize,
}

#[derive(Clone)]
pub enum Reason {
    /// By certain uses, through these symbols. None means that it uses the symbol itself. A rule
    /// may have inferred a step.
    Reaches(Vec<Definition>, Option<Rule>),
    /// A diff changes the test itself.
    Changed,
    /// It has a possible call of this symbol, which leads there.
    MayCall(Definition),
    /// It has this name, which a diff took away.
    Names(String),
    /// It uses the type of this method, which leads there and is called from outside the project.
    UsesTypeOf(Definition),
}

impl Reason {
    pub fn is_certain(&self) -> bool {
        matches!(self, Reason::Reaches(..) | Reason::Changed)
    }
}

fn is_named_as_test(definition: &Definition) -> bool {
    definition
        .name
        .get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("test"))
        || is_marked_as_test(definition)
}

/// Whether a test runner would take this symbol or its file, as it would not a file of fixtures or
/// helpers.
pub fn is_runnable(definition: &Definition) -> bool {
    definition.is_test()
        && (path::is_test(path::file_name(&definition.file_path))
            || path::file_name(&definition.file_path).starts_with("test-")
            || is_marked_as_test(definition)
            || is_named_as_test(definition) && definition.kind == NodeKind::Method
            || definition
                .file_path
                .split('/')
                .any(|folder| folder == "__tests__"))
}

/// Certain tests first, nearest first; then possible ones. Ties go to the test that shares most
/// words with the symbol.
pub fn find(survey: &Survey, reach: &Reach) -> Result<Vec<Test>> {
    let subject = &reach.steps[0].definition;
    let phrases = Vec::from_iter(
        words::for_query(&subject.name)
            .iter()
            .filter_map(|word| Phrase::exact(word)),
    );
    let scores = FxHashMap::from_iter(survey.reader.text_scores(&phrases, [4.0, 1.0, 1.0])?);
    let likeness =
        |test: &Definition| Reverse((scores.get(&test.key).unwrap_or(&0.0) * 1000.0) as i64);

    let mut found = Vec::new();
    for step in reach
        .steps
        .iter()
        .filter(|step| is_runnable(&step.definition))
    {
        let mut chain = reach.chain(step);
        chain.retain(|via| via.file_path != step.definition.file_path || !via.is_test());
        found.push((
            (0, chain.len()),
            step.definition.clone(),
            Reason::Reaches(chain, step.rule),
        ));
    }
    for possible in uses::possible_incoming(survey, subject)?
        .into_iter()
        .filter(|site| is_runnable(&site.within))
    {
        found.push(((1, 0), possible.within, Reason::MayCall(subject.clone())));
    }
    for (test, method) in
        users_of_outer_types(survey, reach, |test| scores.contains_key(&test.key))?
    {
        found.push(((2, 0), test, Reason::UsesTypeOf(method)));
    }
    // What is defined inside a test is a part of it.
    for (_, test, _) in &mut found {
        if let Some(outer) = survey
            .containers(test)?
            .into_iter()
            .rfind(|container| container.kind.is_callable())
        {
            *test = outer;
        }
    }
    // A helper stands for its file only when no test there does.
    let named = found.iter().filter(|(_, test, _)| is_named_as_test(test));
    let with_tests = FxHashSet::from_iter(named.map(|(_, test, _)| test.file_path.clone()));
    found.retain(|(_, test, _)| is_named_as_test(test) || !with_tests.contains(&test.file_path));
    found.sort_by(|(a_rank, a, _), (b_rank, b, _)| {
        (a_rank, likeness(a), a.order()).cmp(&(b_rank, likeness(b), b.order()))
    });

    let mut tests: Vec<Test> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for (_, definition, reason) in found
        .into_iter()
        .filter(|(_, definition, _)| seen.insert(definition.key))
    {
        let position = *positions
            .entry((definition.file_path.clone(), reason.is_certain()))
            .or_insert(tests.len());
        match tests.get_mut(position) {
            Some(test) => test.count += 1,
            None => tests.push(Test {
                definition,
                reason,
                count: 1,
            }),
        }
    }
    Ok(tests)
}

/// Where a chain of callers ends at a method that no code in the project calls, code outside it
/// does: a server calls an application's `__call__` or `ServeHTTP`. The tests in files that use its
/// type may then get there.
fn users_of_outer_types(
    survey: &Survey,
    reach: &Reach,
    shares_words: impl Fn(&Definition) -> bool,
) -> Result<Vec<(Definition, Definition)>> {
    const MAX_TYPES: usize = 3;
    const MAX_FILES: usize = 200;
    let ends = reach
        .steps
        .iter()
        .filter(|step| step.is_end)
        .map(|step| &step.definition);
    let mut found = Vec::new();
    let mut types = FxHashSet::default();
    for method in ends.filter(|end| {
        end.kind == NodeKind::Method && matches!(end.visibility, None | Some(Visibility::Public))
    }) {
        let Some(owner) = survey
            .owner(method)?
            .filter(|owner| types.insert(owner.key))
        else {
            continue;
        };
        let mut files = FxHashSet::default();
        for step in Reach::of(survey, &[owner])?
            .steps
            .iter()
            .filter(|step| is_runnable(&step.definition))
        {
            if files.len() < MAX_FILES && files.insert(step.definition.file_path.clone()) {
                let mut tests =
                    survey.adopt_all(survey.reader.nodes_in_file(&step.definition.file_path)?);
                tests.retain(|test| {
                    is_runnable(test) && test.kind.is_callable() && shares_words(test)
                });
                if tests.is_empty() {
                    tests.push(step.definition.clone());
                }
                found.extend(tests.into_iter().map(|test| (test, method.clone())));
            }
        }
        if types.len() == MAX_TYPES {
            break;
        }
    }
    Ok(found)
}
