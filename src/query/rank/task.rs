//! What a task's text offers as evidence: identifiers, paths, quotations and plain words.

use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

use crate::model::words;
use crate::store::Phrase;

/// A task may hold a pasted log. Each term costs a search, so only the first of them count.
const MAX_TERMS: usize = 64;

#[derive(Debug, Default)]
pub struct Task {
    pub mentions: Vec<Mention>,
    /// The paths with a line number, as a stack trace has them.
    pub places: Vec<(String, u32)>,
    pub terms: Vec<Term>,
    /// The acronyms that runs of its words would make, as code says `csrf` for "cross-site request
    /// forgery".
    pub acronyms: Vec<Acronym>,
    pub is_about_tests: bool,
}

/// A word that may be the name of a symbol or a file.
#[derive(Debug, PartialEq)]
pub struct Mention {
    pub text: String,
    /// Whether it is written as only code is: `snake_case`, `camelCase`, `a.b`, `f()` or in
    /// backticks.
    pub is_code: bool,
}

#[derive(Debug, PartialEq)]
pub struct Term {
    /// The forms that it takes.
    pub phrases: Vec<Phrase>,
    pub weight: f64,
}

#[derive(Debug)]
pub struct Acronym {
    pub short: Phrase,
    pub spelt_out: Phrase,
}

impl Task {
    pub fn read(text: &str) -> Task {
        let mut task = Task::default();
        let stemmer = Stemmer::create(Algorithm::English);
        let found: Vec<_> = tokens(text).take(16 * MAX_TERMS).collect();
        task.places = places(text);
        for &(text, is_marked) in &found {
            let parts = words::for_query(text);
            let is_compound = text.contains(['_', '$'])
                || (parts.len() > 1 && text.is_ascii() && !text.contains('-'));
            // A task of one word can only be a name.
            let is_code = is_compound || found.len() == 1 || is_marked;
            if is_code || parts.iter().any(|word| !is_common(word)) {
                task.add_mention(Mention {
                    text: text.to_owned(),
                    is_code,
                });
            }
            if parts.len() > 1 {
                task.add_term(
                    Phrase::exact(text),
                    (parts.len() as f64 / 2.0).clamp(1.0, 2.0),
                );
            }
            // A script without spaces gives a word for each character, and it takes two of them to
            // mean something.
            for pair in parts
                .windows(2)
                .filter(|pair| pair.iter().all(|word| is_lone_character(word)))
            {
                task.add_term(Phrase::exact(&pair.join(" ")), 1.0);
            }
            // The digits of `sha256` mean something only there.
            let is_filler = |word: &str| {
                is_common(word) || is_compound && word.bytes().all(|byte| byte.is_ascii_digit())
            };
            for word in parts
                .iter()
                .filter(|word| found.len() == 1 || !is_filler(word))
            {
                task.is_about_tests |= matches!(word.as_str(), "test" | "tests" | "spec" | "specs");
                // The parts of an identifier were already counted together.
                task.add_term(forms(word, &stemmer), if is_compound { 0.6 } else { 1.0 });
            }
        }
        for quotation in text.split(['"', '“', '”']).skip(1).step_by(2) {
            task.add_term(
                Phrase::exact(quotation).filter(|phrase| phrase.words().len() > 1),
                1.5,
            );
        }
        let words = Vec::from_iter(found.iter().flat_map(|(text, _)| words::for_query(text)));
        task.acronyms = acronyms(&words, &stemmer);
        task
    }

    fn add_mention(&mut self, mention: Mention) {
        if let Some(known) = self
            .mentions
            .iter_mut()
            .find(|known| known.text == mention.text)
        {
            known.is_code |= mention.is_code;
        } else if mention.is_code || self.mentions.len() < MAX_TERMS {
            self.mentions.push(mention);
        }
    }

    fn add_term(&mut self, phrases: impl IntoIterator<Item = Phrase>, weight: f64) {
        let phrases = Vec::from_iter(phrases);
        if let Some(known) = self.terms.iter_mut().find(|known| known.phrases == phrases) {
            known.weight = known.weight.max(weight);
        } else if !phrases.is_empty() && self.terms.len() < MAX_TERMS {
            self.terms.push(Term { phrases, weight });
        }
    }
}

/// `a/b.js:12:5`, `B.java:12`, `File "a/b.py", line 12`, `b.php(12)` and `b.cs:line 12`.
fn places(text: &str) -> Vec<(String, u32)> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([^\x00- "'`(:]+\.[A-Za-z][A-Za-z0-9]*)(?:"?,? (?:on )?line |:line |:|\(|#L)([0-9]+)"#)
            .expect("it is valid")
    });
    let found = PLACE
        .captures_iter(text)
        .filter_map(|found| Some((found[1].replace('\\', "/"), found[2].parse().ok()?)));
    found.take(MAX_TERMS).collect()
}

/// Words, qualified names and paths, each with whether backticks or a call's bracket mark it as
/// code.
fn tokens(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let joins = |character| matches!(character, '.' | ':' | '/' | '#' | '-' | '>');
    let ends = move |character: char| {
        !(character.is_alphanumeric() || matches!(character, '_' | '$') || joins(character))
    };
    text.split_inclusive(ends).filter_map(move |piece| {
        let token = piece.trim_end_matches(ends).trim_matches(joins);
        (!token.is_empty()).then(|| (token, piece.ends_with(['`', '('])))
    })
}

fn acronyms(words: &[String], stemmer: &Stemmer) -> Vec<Acronym> {
    let is_plain =
        |word: &String| !is_common(word) && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let runs = (3..=5)
        .flat_map(|length| words.windows(length))
        .filter(|run| run.iter().all(is_plain));
    let acronym = |run: &[String]| {
        let (last, leading) = run.split_last()?;
        Some(Acronym {
            short: Phrase::exact(&String::from_iter(run.iter().map(|word| &word[..1])))?,
            spelt_out: Phrase::prefix(&format!(
                "{} {}",
                leading.join(" "),
                stemmer.stem(last).trim_end_matches('i')
            ))?,
        })
    };
    runs.filter_map(acronym).take(MAX_TERMS).collect()
}

/// The index holds words as written, so a word's inflections are found as the words that start with
/// its stem.
fn forms(word: &str, stemmer: &Stemmer) -> Vec<Phrase> {
    let stem = stemmer.stem(word);
    // The stemmer may end a stem in a letter that the word lacks, as in `retri` for "retry" and
    // `cache` for "caching".
    let shared = word
        .chars()
        .zip(stem.chars())
        .take_while(|(a, b)| a == b)
        .map(|(letter, _)| letter);
    let (shared, of_y) = (
        shared.collect::<String>(),
        stem.strip_suffix('i').filter(|base| base.len() > 2),
    );
    let mut forms: Vec<_> = match of_y {
        Some(base) => vec![
            Phrase::prefix(&format!("{base}i")),
            Phrase::prefix(&format!("{base}y")),
        ],
        None if shared.len() > 3 => vec![Phrase::prefix(&shared)],
        // So short a stem starts too many other words.
        None => vec![
            Phrase::exact(&stem),
            Phrase::exact(&format!("{stem}s")),
            Phrase::exact(word),
        ],
    };
    if forms[..forms.len() - 1].contains(&forms[forms.len() - 1]) {
        forms.pop();
    }
    forms.into_iter().flatten().collect()
}

fn is_lone_character(word: &str) -> bool {
    !word.is_ascii() && word.chars().count() == 1
}

/// The words of English, and of asking, that say nothing about which code is meant.
#[rustfmt::skip]
fn is_common(word: &str) -> bool {
    word.chars().count() == 1 || matches!(
        word,
        "about" | "actually" | "after" | "again" | "all" | "also" | "although" | "an" | "and" | "any" | "are" | "as"
        | "at" | "be" | "because" | "been" | "before" | "being" | "both" | "bug" | "but" | "by" | "can" | "cannot"
        | "could" | "did" | "do" | "does" | "doesn" | "don" | "each" | "either" | "even" | "explain" | "fix" | "for"
        | "from" | "gets" | "had" | "happen" | "happens" | "has" | "have" | "how" | "if" | "in" | "instead" | "into"
        | "is" | "isn" | "it" | "its" | "just" | "like" | "may" | "me" | "might" | "must" | "my" | "no" | "not"
        | "of" | "on" | "only" | "or" | "our" | "please" | "rather" | "shall" | "should" | "so" | "some" | "still"
        | "such" | "than" | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this"
        | "those" | "though" | "through" | "to" | "too" | "up" | "us" | "very" | "via" | "want" | "was" | "we"
        | "were" | "what" | "when" | "where" | "whether" | "which" | "while" | "who" | "whose" | "why" | "will"
        | "with" | "work" | "works" | "would" | "you" | "your"
    )
}
