//! The parts of a signature, read by its brackets alone, so that every language is read alike.

use crate::model::Node;

/// Each parameter as it is written. Nothing if the node has no parameter list.
pub fn parameters(node: &Node) -> Option<Vec<&str>> {
    let list = node.signature.as_deref()?.strip_prefix('(')?;
    let mut parameters = Vec::new();
    let (mut start, mut depth, mut previous) = (0, 0, ' ');
    for (at, character) in list.char_indices().chain([(list.len(), ')')]) {
        let is_end = character == ')' && depth == 0 || at == list.len();
        match character {
            _ if is_end || character == ',' && depth == 0 => {
                parameters
                    .extend(Some(list[start..at].trim()).filter(|parameter| !parameter.is_empty()));
                start = at + 1;
            }
            '(' | '[' | '{' => depth += 1,
            '<' if previous != ' ' && !list[at + 1..].starts_with(['-', '<']) => depth += 1,
            '>' if matches!(previous, '-' | '=' | ' ') => {}
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            _ => {}
        }
        if is_end {
            break;
        }
        previous = character;
    }
    Some(parameters)
}

/// A parameter without its default, and without its type where that follows a colon.
pub fn bare(parameter: &str) -> &str {
    let parameter = parameter.split('=').next().unwrap_or(parameter);
    let colon = parameter
        .find(':')
        .filter(|&at| !parameter[at..].starts_with("::") && !parameter.starts_with('{'));
    parameter[..colon.unwrap_or(parameter.len())].trim_end()
}

/// Whether a word stands whole in some code, so that `int` is not found in `Point`.
pub fn has_word(code: &str, word: &str) -> bool {
    let is_inner = |character: char| character.is_alphanumeric() || character == '_';
    !word.is_empty()
        && memchr::memmem::find_iter(code.as_bytes(), word).any(|at| {
            let joins_before = word.starts_with(is_inner) && code[..at].ends_with(is_inner);
            let joins_after =
                word.ends_with(is_inner) && code[at + word.len()..].starts_with(is_inner);
            !joins_before && !joins_after
        })
}
