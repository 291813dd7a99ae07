//! How well the words of each symbol and each file match a task's, by BM25F: name, description and
//! body each count by their own length.

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Part;
use super::task::{Task, Term};
use super::vocabulary::{MAX_TERMS, TermSet, Vocabulary};
use crate::model::{FileId, NodeKey, Result};
use crate::store::{Occurrences, Phrase, Reader};

/// How many words elsewhere a word in the name is worth.
const NAME_WEIGHT: f64 = 3.0;
/// What a synonym in the name is worth, where the word itself there has about 0.7.
const SYNONYM: f64 = 0.45;
/// About how many words a function has in its qualifier, path, signature and doc, and in its body.
const USUAL_LENGTHS: [f64; 2] = [30.0, 50.0];
/// BM25's customary `k1` and `b`.
pub const SATURATION: f64 = 1.2;
pub const LENGTH_DISCOUNT: f64 = 0.75;

#[derive(Clone, Copy, Default)]
pub struct TextMatch {
    pub score: f64,
    pub terms: TermSet,
}

#[derive(Default)]
pub struct Matches {
    pub vocabulary: Vocabulary,
    pub symbols: FxHashMap<NodeKey, TextMatch>,
    /// For each file, the terms that it has and how often.
    pub files: FxHashMap<FileId, Vec<(usize, u32)>>,
}

pub fn matches(reader: &Reader, task: &Task) -> Result<Matches> {
    let total = f64::from(reader.searchable_count()?);
    let rarity = |count: usize| ((total.max(count as f64) + 1.0) / (count as f64 + 0.5)).ln();
    let mut terms = [task.terms.clone(), acronyms_in_use(reader, task)?].concat();
    if terms.len() > MAX_TERMS {
        // To count a term's symbols is much quicker than to read them.
        let mut weighed = Vec::new();
        for term in terms {
            match reader.count_with_phrases(&term.phrases)? {
                0 => {}
                count => weighed.push((term.weight * rarity(count), term)),
            }
        }
        weighed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        terms = Vec::from_iter(weighed.into_iter().take(MAX_TERMS).map(|(_, term)| term));
    }

    let mut matches = Matches::default();
    let mut found_terms = Vec::new();
    for term in terms {
        let rows = reader.occurrences(&term.phrases)?;
        let alike = named_alike(reader, &term, &rows)?;
        if rows.is_empty() && alike.is_empty() {
            continue;
        }
        let count = rows.len() + alike.len();
        let (index, weight) = (found_terms.len(), term.weight * rarity(count));
        for key in alike {
            let found = matches.symbols.entry(key).or_default();
            found.score += weight * SYNONYM;
            found.terms |= 1 << index;
        }
        // A long text holds many words by chance, but not a given run of them, such as an error
        // message.
        let is_run = term.phrases[0].words().len() > 1;
        let longest = if is_run { 2.0 } else { f64::INFINITY };
        for (key, occurrences) in rows {
            let found = matches.symbols.entry(key).or_default();
            found.score += weight * strength(occurrences, longest);
            found.terms |= 1 << index;
            // Every symbol's description has the path, which the file's own node counts once.
            let [in_name, in_about, in_body] = occurrences.counts;
            let is_file = key == NodeKey::new(key.file(), 0);
            let count = 2 * in_name + in_body + if is_file { 3 * in_about } else { 0 };
            let counts = matches.files.entry(key.file()).or_default();
            match counts.last_mut() {
                Some((last, sum)) if *last == index => *sum += count,
                _ => counts.push((index, count)),
            }
        }
        found_terms.push(Term { weight, ..term });
    }
    matches.vocabulary = Vocabulary::new(found_terms);
    Ok(matches)
}

/// The symbols that lack a term, and have a synonym of it in their name.
fn named_alike(
    reader: &Reader,
    term: &Term,
    rows: &[(NodeKey, Occurrences)],
) -> Result<Vec<NodeKey>> {
    if term.synonyms.is_empty() {
        return Ok(Vec::new());
    }
    let forms = |word: &&str| [Phrase::exact(word), Phrase::exact(&format!("{word}s"))];
    let phrases = Vec::from_iter(term.synonyms.iter().flat_map(forms).flatten());
    let known = FxHashSet::from_iter(rows.iter().map(|(key, _)| *key));
    let mut keys = reader.keys_named_with(&phrases)?;
    keys.retain(|key| !known.contains(key));
    Ok(keys)
}

/// Initials often make a word by chance, so an acronym counts only if some file has it both short
/// and spelt out.
fn acronyms_in_use(reader: &Reader, task: &Task) -> Result<Vec<Term>> {
    let files = |phrase| reader.files_with_phrase(phrase);
    let mut terms = Vec::new();
    for acronym in &task.acronyms {
        let spelling_files = files(&acronym.spelt_out)?;
        if !spelling_files.is_empty() && !spelling_files.is_disjoint(&files(&acronym.short)?) {
            // It stands for several words, which are not independent evidence.
            let weight = acronym.spelt_out.words().len() as f64 / 2.0;
            let term = Term {
                is_asking: false,
                phrases: vec![acronym.short.clone()],
                weight,
                part: Part::Title,
                is_cause: false,
                is_outcome: false,
                synonyms: &[],
                is_guess: true,
            };
            if terms
                .iter()
                .all(|known: &Term| known.phrases != term.phrases)
            {
                terms.push(term);
            }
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
