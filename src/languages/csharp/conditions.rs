//! `#if` in C#. Where several definitions share a name, the default is a debug build for the newest
//! .NET, with every feature on.

use crate::languages::{blank, directives};

const DIRECTIVES: [&str; 13] = [
    "if", "el", "end", "region", "pragma", "nullable", "define", "undef", "warning", "error",
    "line", ":", "!",
];

pub fn is_predefined(name: &str) -> bool {
    let is_older = ["NET4", "NET3", "NET20", "NETSTANDARD"]
        .iter()
        .any(|start| name.starts_with(start));
    let is_feature = ["FEATURE_", "HAVE_", "HAS_", "SUPPORTS_"]
        .iter()
        .any(|start| name.starts_with(start));
    matches!(name, "DEBUG" | "TRACE" | "NET" | "NETCOREAPP")
        || is_feature
        || (!is_older && (name.ends_with("_OR_GREATER") || name.ends_with("_OR_NEWER")))
}

/// Every branch of an `#if` is code, unless the branches are parts of one declaration: then only
/// the one that is built is.
pub fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for group in directives::groups(text, is_predefined) {
        if group
            .iter()
            .all(|branch| is_whole(&text[branch.body.clone()]))
        {
            continue;
        }
        let kept = group
            .iter()
            .position(|branch| branch.is_chosen)
            .unwrap_or(0);
        for (_, branch) in group.iter().enumerate().filter(|&(index, _)| index != kept) {
            blank(&mut bytes[branch.body.clone()]);
        }
    }
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
        if directive.is_some_and(|word| DIRECTIVES.iter().any(|known| word.starts_with(known))) {
            blank(&mut bytes[start..start + line.len()]);
        }
        start += line.len();
    }
    // The grammar lacks `extension(Crate crate) { … }`, but knows a class with such parameters.
    for (start, word) in text.match_indices("extension") {
        if text[start + word.len()..].starts_with(['(', '<'])
            && text[..start].trim_end_matches([' ', '\t']).ends_with('\n')
            && text[start..]
                .lines()
                .next()
                .is_some_and(|line| !line.trim_end().ends_with(';'))
            && bytes[start] != b' '
        {
            bytes[start..start + word.len()].copy_from_slice(b"class ion");
        }
    }
    String::from_utf8(bytes).expect("whole lines were replaced")
}

/// Whether a text closes what it opens, and ends a statement, a member or an item.
fn is_whole(text: &str) -> bool {
    let lines = text
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default().trim());
    let (mut open, mut is_finished, mut is_first) = (0, true, true);
    for code in lines.filter(|code| !code.is_empty() && !code.starts_with('#')) {
        // What starts so goes on from the line before the directive.
        if std::mem::take(&mut is_first)
            && (code.starts_with(['=', '.', '?', ':', '{']) || code.starts_with("where "))
        {
            return false;
        }
        open +=
            code.matches(['{', '(']).count() as isize - code.matches(['}', ')']).count() as isize;
        is_finished = code.ends_with([';', '{', '}', ']', ',', '/']);
    }
    open == 0 && is_finished
}
