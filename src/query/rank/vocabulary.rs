//! The terms of a task that the project has, and a quick way to find them in a line.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Part;
use super::task::Term;
use crate::model::words;

/// A bit for each term of a [`Vocabulary`].
pub type TermSet = u64;
pub const MAX_TERMS: usize = TermSet::BITS as usize;

/// Each term is weighted by its rarity in the project.
#[derive(Debug, Default)]
pub struct Vocabulary {
    pub terms: Vec<Term>,
    pub in_title: TermSet,
    /// The terms of several words, such as identifiers and quotations.
    pub runs: TermSet,
    /// Those of a question's two halves: what starts a flow, and what comes of it.
    pub causes: TermSet,
    pub outcomes: TermSet,
    whole_weight: f64,
    /// A bit for the first byte of each phrase. Most words are ruled out by it.
    initials: u128,
    known: RefCell<FxHashMap<String, Word>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Word {
    is: TermSet,
    starts: TermSet,
}

/// What a text has of a task.
#[derive(Clone, Copy, Default)]
pub struct Hits {
    pub terms: TermSet,
    /// The terms that stand next to another, as in `rateLimit` for "limit the rate".
    pub paired: TermSet,
    pub words: u32,
    pub matching_words: u32,
}

pub fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}

fn set_of(terms: &[Term], belongs: impl Fn(&Term) -> bool) -> TermSet {
    let bits = terms.iter().enumerate();
    bits.map(|(index, term)| TermSet::from(belongs(term)) << index)
        .sum()
}

fn initial(word: &str) -> u128 {
    1 << (word.as_bytes()[0] % 128)
}

impl Vocabulary {
    pub fn new(terms: Vec<Term>) -> Vocabulary {
        Vocabulary {
            in_title: set_of(&terms, |term| term.part == Part::Title),
            runs: set_of(&terms, |term| term.phrases[0].words().len() > 1),
            causes: set_of(&terms, |term| term.is_cause),
            outcomes: set_of(&terms, |term| term.is_outcome),
            whole_weight: terms.iter().map(|term| term.weight).sum(),
            initials: terms
                .iter()
                .flat_map(|term| &term.phrases)
                .fold(0, |all, phrase| all | initial(&phrase.words()[0])),
            terms,
            known: <_>::default(),
        }
    }

    pub fn select(&self, belongs: impl Fn(&Term) -> bool) -> TermSet {
        set_of(&self.terms, belongs)
    }

    pub fn weight(&self, set: TermSet) -> f64 {
        members(set).fold(0.0, |sum, index| sum + self.terms[index].weight)
    }

    /// What some terms weigh beside all of them.
    pub fn share(&self, set: TermSet) -> f64 {
        self.weight(set) / self.whole_weight.max(f64::MIN_POSITIVE)
    }

    pub fn share_within(&self, set: TermSet, whole: TermSet) -> f64 {
        self.weight(set & whole) / self.weight(whole).max(f64::MIN_POSITIVE)
    }

    /// The offsets of a text where a term may start, in no order. This is far quicker than to split
    /// each of its lines.
    pub fn possible_starts(&self, text: &str) -> Vec<usize> {
        let (lower, mut starts) = (text.to_ascii_lowercase(), Vec::new());
        let phrases = self.terms.iter().flat_map(|term| &term.phrases);
        for word in FxHashSet::from_iter(phrases.map(|phrase| &phrase.words()[0])) {
            starts.extend(memchr::memmem::find_iter(lower.as_bytes(), word));
        }
        // Other letters have cases that only splitting knows.
        if !text.is_ascii() {
            starts.extend(
                text.match_indices(|it: char| !it.is_ascii())
                    .map(|(at, _)| at),
            );
        }
        starts
    }

    pub fn hits(&self, text: &str) -> Hits {
        let mut split = String::new();
        words::for_index(text, &mut split);
        let (mut hits, mut previous, mut started) = (Hits::default(), 0, 0);
        for word in split.split_ascii_whitespace() {
            let Word { is, starts } = self.word(word);
            if is != 0 && previous != 0 && is & previous == 0 {
                hits.paired |= is | previous;
            }
            hits.terms |= is;
            hits.words += 1;
            hits.matching_words += u32::from(is != 0);
            started |= starts;
            previous = is;
        }
        if started != 0 {
            let words = Vec::from_iter(split.split_ascii_whitespace().map(str::to_owned));
            for index in members(started) {
                let mut phrases = self.terms[index].phrases.iter();
                hits.terms |=
                    TermSet::from(phrases.any(|it| it.find_in(&words).is_some())) << index;
            }
        }
        hits
    }

    fn word(&self, word: &str) -> Word {
        if self.initials & initial(word) == 0 {
            return Word::default();
        }
        if let Some(known) = self.known.borrow().get(word) {
            return *known;
        }
        let alone = [word.to_owned()];
        let found = Word {
            is: self.select(|term| term.phrases.iter().any(|it| it.find_in(&alone).is_some())),
            starts: self.select(|term| {
                let mut phrases = term.phrases.iter().map(|phrase| phrase.words());
                phrases.any(|words| words.len() > 1 && words[0] == word)
            }),
        };
        self.known.borrow_mut().insert(word.to_owned(), found);
        found
    }
}
