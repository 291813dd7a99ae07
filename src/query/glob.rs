//! The path patterns that users pass to queries.

use regex::RegexSet;

use crate::model::{Error, Result};

/// Patterns that match anywhere in a path. `*` and `?` stop at `/`, and `**` does not. All else is
/// literal, so that `pages/[id].tsx` means that file.
pub struct Globs(RegexSet);

impl Globs {
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Globs> {
        let translate = |pattern: &str| {
            let escaped = regex::escape(pattern.strip_prefix("./").unwrap_or(pattern));
            let wildcards = [
                (r"\*\*/", "(?:.*/)?"),
                (r"\*\*", ".*"),
                (r"\*", "[^/]*"),
                (r"\?", "[^/]"),
            ];
            wildcards
                .iter()
                .fold(escaped, |regex, (wildcard, meaning)| {
                    regex.replace(wildcard, meaning)
                })
        };
        RegexSet::new(patterns.iter().map(|pattern| translate(pattern.as_ref())))
            .map(Globs)
            .map_err(|cause| Error::invalid_input(format!("cannot use the path pattern: {cause}")))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}
