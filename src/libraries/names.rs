//! The names that a rule of a model is about.

use serde::Deserialize;

/// Patterns in which `*` stands for any text. Letter case means nothing.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Names(Vec<Pattern>);

/// The texts between its stars.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern(Vec<String>);

impl From<Vec<String>> for Names {
    fn from(patterns: Vec<String>) -> Names {
        Names(patterns.into_iter().map(Pattern::from).collect())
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

impl Names {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.stem(name).is_some()
    }

    /// What the stars of the first pattern that fits stand for, with all between them.
    pub fn stem<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.0.iter().find_map(|pattern| pattern.stem(name))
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
