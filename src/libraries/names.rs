//! The names that a rule of a model is about.

use serde::Deserialize;

/// Patterns in which `*` stands for any text. Letter case means nothing.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Names {
    patterns: Vec<Pattern>,
    /// A bit for each length that a name may have, with the last for all longer ones. Every call is
    /// put to every rule, and most are ruled out by this.
    lengths: u64,
}

/// The texts between its stars.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern(Vec<String>);

impl From<Vec<String>> for Names {
    fn from(patterns: Vec<String>) -> Names {
        let patterns = Vec::from_iter(patterns.into_iter().map(Pattern::from));
        let lengths = |Pattern(parts): &Pattern| {
            let least = length_bit(parts.iter().map(String::len).sum());
            if parts.len() == 1 {
                least
            } else {
                !(least - 1)
            }
        };
        Names {
            lengths: patterns.iter().fold(0, |all, it| all | lengths(it)),
            patterns,
        }
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Pattern {
        Pattern(
            text.to_ascii_lowercase()
                .split('*')
                .map(str::to_owned)
                .collect(),
        )
    }
}

fn length_bit(length: usize) -> u64 {
    1 << length.min(63)
}

impl Names {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.lengths & length_bit(name.len()) != 0 && self.stem(name).is_some()
    }

    /// What the stars of the first pattern that fits stand for, with all between them.
    pub fn stem<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.patterns.iter().find_map(|pattern| pattern.stem(name))
    }
}

impl Pattern {
    fn stem<'n>(&self, name: &'n str) -> Option<&'n str> {
        let (first, inner, last) = match &self.0[..] {
            [first, inner @ .., last] => (first, inner, last),
            [whole] => return whole.eq_ignore_ascii_case(name).then_some(""),
            [] => return None,
        };
        let (start, rest) = name.split_at_checked(first.len())?;
        let (stem, end) = rest.split_at_checked(rest.len().checked_sub(last.len())?)?;
        if !start.eq_ignore_ascii_case(first) || !end.eq_ignore_ascii_case(last) {
            return None;
        }
        if !inner.is_empty() {
            let lower = stem.to_ascii_lowercase();
            inner
                .iter()
                .try_fold(lower.as_str(), |left, part| Some(left.split_once(part)?.1))?;
        }
        Some(stem)
    }
}
