//! The query language: words, and the filters `kind:`, `lang:`, `path:`, `name:`, `returns:` and
//! `param:`.

use crate::model::{LANGUAGE_NAMES, Node, NodeKind};
use crate::query::glob::Globs;
use crate::query::signature::{self, has_word};

#[derive(Default)]
pub struct Query {
    pub words: Vec<String>,
    pub kinds: Vec<NodeKind>,
    pub languages: Vec<String>,
    paths: Vec<PathFilter>,
    /// In lower case, like those below.
    pub names: Vec<String>,
    pub results: Vec<String>,
    /// Unlike those of other filters, all of these must fit.
    pub parameters: Vec<String>,
}

/// What `path:` is given, in lower case.
enum PathFilter {
    Start(String),
    Piece(String),
    Pattern(Globs),
}

impl PathFilter {
    fn new(text: &str) -> Option<PathFilter> {
        Some(match text.strip_prefix("./") {
            _ if text.contains(['*', '?']) => PathFilter::Pattern(Globs::new(&[text]).ok()?),
            Some(start) => PathFilter::Start(start.to_owned()),
            None => PathFilter::Piece(text.to_owned()),
        })
    }

    fn allows(&self, file_path: &str) -> bool {
        match self {
            PathFilter::Start(start) => file_path.starts_with(start),
            PathFilter::Piece(piece) => file_path.contains(piece),
            PathFilter::Pattern(pattern) => pattern.is_match(file_path),
        }
    }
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

    pub fn has_filters(&self) -> bool {
        let counts = [
            self.kinds.len(),
            self.languages.len(),
            self.paths.len(),
            self.names.len(),
            self.results.len(),
            self.parameters.len(),
        ];
        counts.iter().any(|&count| count > 0)
    }

    pub fn allows(&self, node: &Node) -> bool {
        let returns = |word: &String| {
            node.return_type
                .as_deref()
                .is_some_and(|result| has_word(&result.to_lowercase(), word))
        };
        let takes = |word: &String| {
            signature::parameters(node)
                .iter()
                .flatten()
                .any(|one| has_word(&one.to_lowercase(), word))
        };
        (self.kinds.is_empty() || self.kinds.contains(&node.kind))
            && contains_any(&node.name, &self.names)
            && self.allows_file(&node.file_path, &node.language)
            && (self.results.is_empty() || self.results.iter().any(returns))
            && self.parameters.iter().all(takes)
    }

    pub fn allows_file(&self, file_path: &str, language: &String) -> bool {
        (self.languages.is_empty() || self.languages.contains(language))
            && (self.paths.is_empty() || {
                let file_path = file_path.to_lowercase();
                self.paths.iter().any(|filter| filter.allows(&file_path))
            })
    }

    fn take_filter(&mut self, token: &str) -> Option<()> {
        let (key, value) = token.split_once(':')?;
        // `path::join` is a qualified name.
        let value = Some(value.trim_matches('"').to_lowercase())
            .filter(|v| !v.is_empty() && !v.starts_with(':'))?;
        match key.to_ascii_lowercase().as_str() {
            "kind" => self.kinds.push(value.parse().ok()?),
            "lang" | "language" if LANGUAGE_NAMES.contains(&value.as_str()) => {
                self.languages.push(value)
            }
            "path" => self.paths.push(PathFilter::new(&value.replace('\\', "/"))?),
            "name" => self.names.push(value),
            "returns" => self.results.push(value),
            "param" => self.parameters.push(value),
            _ => return None,
        }
        Some(())
    }
}

/// `parts` are in lower case. No parts means no filter.
pub fn contains_any(text: &str, parts: &[String]) -> bool {
    parts.is_empty() || {
        let text = text.to_lowercase();
        parts.iter().any(|part| text.contains(part))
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
