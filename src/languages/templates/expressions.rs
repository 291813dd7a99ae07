//! The names in the small expression languages of Angular, Jinja, Django and Twig.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::html::{is_in_name, name_at, string_end};
use crate::extract::Translation;

/// The root of a path from a value that is not known.
pub const UNKNOWN: &str = "?";
/// A loop's variable stands for its list's path, so paths may grow with each loop.
const PATH_LIMIT: usize = 200;
const KEYWORDS: [&str; 19] = [
    "true",
    "false",
    "null",
    "undefined",
    "typeof",
    "and",
    "or",
    "not",
    "in",
    "is",
    "if",
    "else",
    "as",
    "of",
    "let",
    "track",
    "with",
    "then",
    "only",
];

/// What the names that a template binds stand for, as paths.
#[derive(Default)]
pub struct Locals<'t>(FxHashMap<&'t str, String>);

impl<'t> Locals<'t> {
    pub fn bind(&mut self, name: &'t str, path: Option<String>) {
        let path = path.filter(|path| path.len() < PATH_LIMIT);
        self.0.insert(name, path.unwrap_or(UNKNOWN.to_owned()));
    }

    /// Marks the paths and filters in some code. Gives its path, if that is all that it is.
    pub fn mark(&self, text: &str, range: Range<usize>, out: &mut Translation) -> Option<String> {
        let text = text.get(..range.end)?;
        let (mut at, mut previous, mut whole) = (range.start, b' ', None);
        while let Some(&byte) = text.as_bytes().get(at) {
            let start = at;
            if b"'\"`".contains(&byte) {
                (at, whole) = (string_end(text, at), None);
            } else if byte.is_ascii_digit() {
                (at, whole) = (at + name_at(text, at).len(), None);
            } else if is_in_name(byte) || byte == b'$' {
                let (end, path) = path_at(text, at);
                let (after, root) = (text[end..].trim_start(), path.split(['.', '(']).next()?);
                let is_key = b"{,".contains(&previous) && after.starts_with(':');
                let is_filter = previous == b'|' && !text[..start].trim_end().ends_with("||");
                at = end;
                if is_filter {
                    out.mark(start, vec![("function", root.to_owned())]);
                    whole = None;
                } else if !is_key && (previous == b'.' || !KEYWORDS.contains(&root)) {
                    let path = match self.0.get(root) {
                        _ if previous == b'.' => format!("{UNKNOWN}.{path}"),
                        Some(bound) => format!("{bound}{}", &path[root.len()..]),
                        None => path.strip_prefix("this.").unwrap_or(&path).to_owned(),
                    };
                    whole = (previous == b' ').then(|| path.clone());
                    out.mark(start, vec![("member", path)]);
                }
            } else {
                at += 1;
                whole.take_if(|_| !byte.is_ascii_whitespace());
            }
            if !byte.is_ascii_whitespace() {
                previous = text.as_bytes()[at - 1];
            }
        }
        whole
    }
}

/// `a?.b().c(…` is `a.b().c()`. It ends where arguments start, since those have paths of their own.
fn path_at(text: &str, mut at: usize) -> (usize, String) {
    let mut path = String::new();
    loop {
        let len = text[at..]
            .bytes()
            .take_while(|&it| is_in_name(it) || it == b'$')
            .count();
        path.push_str(&text[at..at + len]);
        at += len;
        if text[at..].starts_with('(') {
            path.push_str("()");
            if !text[at..].starts_with("()") {
                return (at, path);
            }
            at += 2;
        }
        let Some(dot) = [".", "?.", "!."]
            .iter()
            .find(|dot| text[at..].starts_with(**dot))
        else {
            return (at, path);
        };
        if name_at(text, at + dot.len()).is_empty() {
            return (at, path);
        }
        path.push('.');
        at += dot.len();
    }
}
