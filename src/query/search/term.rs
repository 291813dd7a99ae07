//! One word of a query, and how well a node answers it.

use crate::model::{Node, words};
use crate::store::Phrase;

pub struct Term {
    /// As typed, without the punctuation around it.
    pub text: String,
    lower_case: String,
    /// The `b` of `A.b` and `A::b`.
    member: Option<Member>,
    pub phrase: Option<Phrase>,
    is_case_sensitive: bool,
}

struct Member {
    name: String,
    /// The words of what came before the name.
    owner: Vec<String>,
}

/// A fit says how well a name answers a term, from 0 to 1. An exact name has this or more.
pub const EXACT_FIT: f64 = 0.8;

impl Term {
    pub fn new(word: &str, is_case_sensitive: bool) -> Term {
        let is_inner =
            |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '#');
        // A name may be punctuation alone, as an operator's is.
        let text = Some(word.trim_matches(|character| !is_inner(character)))
            .filter(|t| !t.is_empty())
            .unwrap_or(word);
        let member = text
            .rsplit_once(['.', ':'])
            .filter(|(_, name)| !name.is_empty());
        Term {
            text: text.to_owned(),
            lower_case: text.to_lowercase(),
            member: member.map(|(owner, name)| Member {
                name: name.to_owned(),
                owner: words::for_query(owner),
            }),
            phrase: Phrase::prefix(text),
            is_case_sensitive,
        }
    }

    /// What the index of names is asked for.
    pub fn name_phrases(&self) -> impl Iterator<Item = Phrase> {
        self.phrase.clone().into_iter().chain(
            self.member
                .as_ref()
                .and_then(|member| Phrase::exact(&member.name)),
        )
    }

    /// Whether the text has the term in the letter case that was asked for, if any was.
    fn has_case(&self, text: &str) -> bool {
        !self.is_case_sensitive || text.contains(&self.text)
    }

    pub fn fit_of_name(&self, node: &Node) -> Option<f64> {
        self.fit_of_own_name(&node.name)
            .or_else(|| self.fit_as_member(node))
    }

    fn fit_of_own_name(&self, name: &str) -> Option<f64> {
        if name == self.text {
            return Some(1.0);
        }
        if !self.has_case(name) {
            return None;
        }
        let lower_case = name.to_lowercase();
        let share = (self.lower_case.len() as f64 / lower_case.len() as f64).min(1.0);
        if lower_case == self.lower_case {
            return Some(0.9);
        }
        if lower_case.starts_with(&self.lower_case) {
            return Some(0.4 + 0.3 * share);
        }
        let (phrase, name_words) = (self.phrase.as_ref()?, words::for_query(name));
        if name_words == phrase.words() {
            return Some(EXACT_FIT);
        }
        phrase.find_in(&name_words).map(|_| 0.3 + 0.3 * share)
    }

    fn fit_as_member(&self, node: &Node) -> Option<f64> {
        let member = self.member.as_ref()?;
        if node.name != member.name
            && (self.is_case_sensitive || !node.name.eq_ignore_ascii_case(&member.name))
        {
            return None;
        }
        let qualifier = node
            .qualified_name
            .strip_suffix(&node.name)
            .unwrap_or_default();
        let module = node
            .file_path
            .rsplit_once('.')
            .map_or(node.file_path.as_str(), |(module, _)| module);
        let module = ["/mod", "/index", "/__init__"]
            .iter()
            .find_map(|own| module.strip_suffix(own))
            .unwrap_or(module);
        let holder = words::for_query(&format!("{module} {qualifier}"));
        Some(if holder.ends_with(&member.owner) {
            1.0
        } else if member
            .owner
            .last()
            .is_some_and(|last| holder.contains(last))
        {
            // The path may start with a crate's name, or end at a re-export.

            0.7
        } else {
            0.35
        })
    }

    /// Whether a word of the qualified name, the signature or the doc starts with the term.
    pub fn is_in_description(&self, node: &Node) -> bool {
        let texts = [
            Some(&node.qualified_name),
            node.signature.as_ref(),
            node.docstring.as_ref(),
        ];
        let Some(phrase) = &self.phrase else {
            return false;
        };
        texts
            .into_iter()
            .flatten()
            .any(|text| self.has_case(text) && phrase.find_in(&words::for_query(text)).is_some())
    }

    pub fn fit_as_substring(&self, name: &str) -> Option<f64> {
        (self.has_case(name) && name.to_lowercase().contains(&self.lower_case))
            .then(|| (self.lower_case.len() as f64 / name.len() as f64).min(1.0))
    }

    pub fn fit_as_typo(&self, name: &str) -> Option<f64> {
        let length = self.text.chars().count();
        let allowed = if length <= 4 { 1 } else { 2 };
        // Any two letters are within reach of each other, and punctuation is no misspelt name.
        if length <= 2 || self.phrase.is_none() || name.chars().count().abs_diff(length) > allowed {
            return None;
        }
        let lower_case = name.to_lowercase();
        let edits = if self.is_case_sensitive {
            // A name in another case was turned down on purpose, and is no typo.
            if lower_case == self.lower_case {
                return None;
            }
            strsim::osa_distance(name, &self.text)
        } else {
            strsim::osa_distance(&lower_case, &self.lower_case)
        };
        (edits <= allowed).then(|| 1.0 / (1 + edits) as f64)
    }
}
