//! The query language: words, and the filters `kind:`, `lang:`, `path:` and `name:`.

use crate::model::{LANGUAGE_NAMES, NodeKind};

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    pub words: Vec<String>,
    pub kinds: Vec<NodeKind>,
    pub languages: Vec<String>,
    /// In lower case, like `names`.
    pub paths: Vec<String>,
    pub names: Vec<String>,
}

impl Query {
    /// Cannot fail: what is not a filter is a word.
    pub fn parse(text: &str) -> Query {
        let mut query = Query::default();
        for token in tokens(text) {
            if query.take_filter(token).is_none() {
                query.words.push(token.replace('"', ""));
            }
        }
        query
    }

    fn take_filter(&mut self, token: &str) -> Option<()> {
        let (key, value) = token.split_once(':')?;
        // `path::join` is a qualified name.
        let value = Some(value.trim_matches('"').to_lowercase()).filter(|v| !v.is_empty() && !v.starts_with(':'))?;
        match key.to_ascii_lowercase().as_str() {
            "kind" => self.kinds.push(value.parse().ok()?),
            "lang" | "language" if LANGUAGE_NAMES.contains(&value.as_str()) => self.languages.push(value),
            "path" => self.paths.push(value.replace('\\', "/")),
            "name" => self.names.push(value),
            _ => return None,
        }
        Some(())
    }
}

/// Splits at white space outside double quotes.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_gap = move |character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    };
    text.split(is_gap).filter(|token| !token.is_empty())
}
