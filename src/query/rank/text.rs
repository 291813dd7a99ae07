//! How well each symbol's words match a task's, by BM25F: name, description and body each count by
//! their own length.

use rustc_hash::{FxHashMap, FxHashSet};

use super::task::{Task, Term};
use crate::model::{NodeKey, Result, words};
use crate::store::{Occurrences, Phrase, Reader};

/// How many words elsewhere a word in the name is worth.
const NAME_WEIGHT: f64 = 3.0;
/// About how many words a function has in its qualifier, path, signature and doc, and in its body.
const USUAL_LENGTHS: [f64; 2] = [30.0, 50.0];
/// BM25's customary `k1` and `b`.
const SATURATION: f64 = 1.2;
const LENGTH_DISCOUNT: f64 = 0.75;

#[derive(Default)]
pub struct TextMatch {
    pub score: f64,
    /// A bit for each of the task's terms that the symbol has.
    pub terms: u64,
}

/// The terms of a task, each weighted by its rarity in the project.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(Vec<(Vec<Phrase>, f64)>);

impl Vocabulary {
    /// What the terms in a text weigh together.
    pub fn weigh(&self, text: &str) -> f64 {
        let words = words::for_query(text);
        let found = self.0.iter().filter(|(phrases, _)| {
            phrases
                .iter()
                .any(|phrase| phrase.find_in(&words).is_some())
        });
        found.map(|(_, weight)| weight).sum()
    }
}

pub fn matches(
    reader: &Reader,
    task: &Task,
) -> Result<(FxHashMap<NodeKey, TextMatch>, Vocabulary)> {
    let total = f64::from(reader.searchable_count()?);
    let mut matches: FxHashMap<NodeKey, TextMatch> = FxHashMap::default();
    let mut vocabulary = Vocabulary::default();
    let acronyms = acronyms_in_use(reader, task)?;
    for (index, term) in task.terms.iter().chain(&acronyms).enumerate() {
        let rows = reader.occurrences(&term.phrases)?;
        let with_term = rows.len() as f64;
        let weight = term.weight * ((total.max(with_term) + 1.0) / (with_term + 0.5)).ln();
        vocabulary
            .0
            .extend((!rows.is_empty()).then(|| (term.phrases.clone(), weight)));
        // A long text holds many words by chance, but not a given run of them, such as an error
        // message.
        let longest = if term.phrases[0].words().len() > 1 {
            2.0
        } else {
            f64::INFINITY
        };
        for (key, occurrences) in rows {
            let found = matches.entry(key).or_default();
            found.score += weight * strength(occurrences, longest);
            found.terms |= if index < task.terms.len() {
                1 << index
            } else {
                0
            };
        }
    }
    Ok((matches, vocabulary))
}

/// Initials often make a word by chance, so an acronym counts only if some file has it both short
/// and spelt out.
fn acronyms_in_use(reader: &Reader, task: &Task) -> Result<Vec<Term>> {
    let files = |phrase: &Phrase| -> Result<FxHashSet<_>> {
        Ok(reader
            .occurrences(std::slice::from_ref(phrase))?
            .iter()
            .map(|(key, _)| key.file())
            .collect())
    };
    let mut terms = Vec::new();
    for acronym in &task.acronyms {
        let spelling_files = files(&acronym.spelt_out)?;
        if !spelling_files.is_empty() && !spelling_files.is_disjoint(&files(&acronym.short)?) {
            // It stands for several words, which are not independent evidence.
            let weight = acronym.spelt_out.words().len() as f64 / 2.0;
            let term = Term {
                phrases: vec![acronym.short.clone()],
                weight,
            };
            terms.extend((!terms.contains(&term)).then_some(term));
        }
    }
    Ok(terms)
}

/// From 0 towards 1. No text counts as more than `longest` times the usual length.
fn strength(
    Occurrences {
        counts: [in_name, counts @ ..],
        lengths: [_, lengths @ ..],
    }: Occurrences,
    longest: f64,
) -> f64 {
    let discounted = |column: usize| {
        let relative_length = (f64::from(lengths[column]) / USUAL_LENGTHS[column]).min(longest);
        f64::from(counts[column]) / (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relative_length)
    };
    let frequency = NAME_WEIGHT * f64::from(in_name) + discounted(0) + discounted(1);
    frequency / (SATURATION + frequency)
}
