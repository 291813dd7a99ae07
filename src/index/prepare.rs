//! A worker's share of indexing one file: from its path to rows that are ready to insert.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::search_text::search_text;
use crate::extract::{Extraction, Facts, Key, Symbol, extract};
use crate::languages::Language;
use crate::model::{Error, FileId, Problem, ProblemCode, Result, Severity};
use crate::resolve::Unit;
use crate::scan::{Source, is_generated};
use crate::store::{FileRow, Reader, SymbolRow, UnitBlob};

/// What the index holds of a file that is about to change.
#[derive(Default)]
pub(super) struct Previous {
    /// With the name of its language.
    unit: Option<(UnitBlob, String)>,
    slots: FxHashMap<String, u32>,
}

impl Previous {
    pub fn load(reader: &Reader, file: FileId) -> Result<Previous> {
        Ok(Previous {
            unit: reader.stored_unit(file)?,
            slots: reader.stored_slots(file)?,
        })
    }
}

pub(super) struct Prepared {
    pub row: FileRow,
    pub unit: Option<Unit>,
    pub effect: Effect,
    pub is_unreadable: bool,
}

/// What a change to one file means to the others.
#[derive(Default)]
pub(super) struct Effect {
    pub had_unit: bool,
    pub changed_keys: Vec<Key>,
    pub published: Vec<Key>,
    pub withdrawn: Vec<Key>,
}

impl Effect {
    /// `new` has the file's facts and language, if it still has any.
    pub fn of(previous: &Previous, new: Option<(&Facts, &str)>) -> Result<Effect> {
        let none = Facts::default();
        let old = previous
            .unit
            .as_ref()
            .map(|(blob, _)| blob.decode())
            .transpose()?;
        let old_facts = old.as_ref().map_or(&none, |(facts, _)| facts);
        let (new_facts, language) = new.unwrap_or((&none, ""));
        // Equal facts may mean other things in another language.
        let changed_keys = if previous
            .unit
            .as_ref()
            .is_some_and(|(_, old_language)| old_language != language)
        {
            [old_facts.changed_keys(&none), none.changed_keys(new_facts)].concat()
        } else {
            old_facts.changed_keys(new_facts)
        };
        let (old_keys, new_keys) = (old_facts.published_keys(), new_facts.published_keys());
        let without = |keys: &[Key], others: &[Key]| {
            keys.iter()
                .copied()
                .filter(|key| others.binary_search(key).is_err())
                .collect()
        };
        let (published, withdrawn) = (without(&new_keys, &old_keys), without(&old_keys, &new_keys));
        Ok(Effect {
            had_unit: old.is_some(),
            changed_keys,
            published,
            withdrawn,
        })
    }
}

/// `previous` is nothing in a build, where no other file has to hear of the change.
pub(super) fn prepare(
    root: &Path,
    id: FileId,
    path: &str,
    language: &'static Language,
    previous: Option<Previous>,
) -> Result<Prepared> {
    let source = Source::read(root, path, language);
    let is_unreadable = source.is_unreadable();
    let Source {
        language,
        content_hash,
        size,
        modified_at,
        text,
        problem,
    } = source;
    let mut row = FileRow {
        id,
        path: path.to_owned(),
        language: language.name,
        content_hash,
        size,
        modified_at,
        generated: is_generated(path, text.as_deref().unwrap_or_default()),
        problems: Vec::from_iter(problem),
        symbols: Vec::new(),
        unit: None,
        words: String::new(),
    };
    let mut unit = None;
    if let Some(text) = &text {
        match catch_unwind(AssertUnwindSafe(|| extract(language.syntax, path, text))) {
            Ok(Extraction {
                mut symbols,
                facts,
                problems,
                ..
            }) => {
                if language.hides_values(path, text) {
                    symbols
                        .iter_mut()
                        .for_each(|symbol| (symbol.signature, symbol.docstring) = (None, None));
                }
                let ids = distinct_ids(&mut symbols);
                let slots = assign_slots(&ids, previous.as_ref().map(|previous| &previous.slots));
                let words = search_text(
                    path,
                    &language.searchable_text(path, text),
                    &symbols,
                    &mut row.words,
                );
                let rows = symbols.into_iter().zip(ids).zip(words).zip(&slots);
                row.symbols = rows
                    .map(|(((symbol, id), words), &slot)| SymbolRow {
                        slot,
                        id,
                        symbol,
                        words,
                    })
                    .collect();
                row.symbols.sort_by_key(|symbol| symbol.slot);
                row.problems.extend(problems);
                row.unit = Some(UnitBlob::encode(&facts, &slots));
                unit = Some(Unit::new(id, language.semantics, facts, slots));
            }
            Err(panic) => {
                let message = Error::from_panic(panic).message;
                row.problems.push(Problem::new(
                    Severity::Error,
                    ProblemCode::Internal,
                    path,
                    message,
                ));
            }
        }
    }
    let facts = unit.as_ref().map(|unit| &unit.facts);
    let effect = match &previous {
        Some(previous) => Effect::of(previous, facts.map(|facts| (facts, language.name)))?,
        None => Effect {
            published: facts.map(Facts::published_keys).unwrap_or_default(),
            ..Effect::default()
        },
    };
    Ok(Prepared {
        row,
        unit,
        effect,
        is_unreadable,
    })
}

impl Prepared {
    /// Roughly the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        let facts = self
            .unit
            .as_ref()
            .map_or(0, |unit| unit.facts.weight() + 2 * self.row.size as usize);
        facts + 600 * (1 + self.row.symbols.len())
    }
}

/// Two symbols with one id would fail the whole index, so the later one moves aside.
fn distinct_ids(symbols: &mut [Symbol]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let id = |symbol: &mut Symbol| {
        while !seen.insert(symbol.identity) {
            symbol.identity = symbol.identity.wrapping_add(1);
        }
        symbol.id()
    };
    symbols.iter_mut().map(id).collect()
}

/// A symbol keeps its slot, so that edges into it stay. New ones take the lowest slots that are
/// free.
fn assign_slots(ids: &[String], old_slots: Option<&FxHashMap<String, u32>>) -> Vec<u32> {
    let kept: Vec<Option<u32>> = ids.iter().map(|id| old_slots?.get(id).copied()).collect();
    let taken: FxHashSet<u32> = kept.iter().flatten().copied().collect();
    let mut free = (0..).filter(|slot| !taken.contains(slot));
    kept.into_iter()
        .filter_map(|slot| slot.or_else(|| free.next()))
        .collect()
}
