//! A project's names and words, kept as text where Markdown is rendered.

use super::text;

/// Whether a character could start markup. An underscore inside a word cannot.
fn is_markup(text: &str, at: usize, character: char) -> bool {
    let is_inside_word = || {
        text[..at]
            .trim_end_matches('_')
            .ends_with(char::is_alphanumeric)
            && text[at..]
                .trim_start_matches('_')
                .starts_with(char::is_alphanumeric)
    };
    "\\`*<[&~|".contains(character) || character == '_' && !is_inside_word()
}

/// A name on one line, in a code span if it needs one. It gains no backslash, so it still works as
/// input.
pub fn name(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    let opens_block =
        name.starts_with(['#', '>', '+', '-', ' ']) || name.contains(". ") || name.contains(") ");
    if !opens_block
        && !name
            .char_indices()
            .any(|(at, character)| is_markup(&name, at, character))
    {
        return name;
    }
    let (ticks, gap) = (
        text::backticks(&name, 1),
        if name.contains('`') { " " } else { "" },
    );
    format!("{ticks}{gap}{name}{gap}{ticks}")
}

/// Words from a comment, to go in the middle of a line.
pub fn prose(words: &str) -> String {
    let words = words.replace(char::is_control, " ");
    let escaped = words
        .char_indices()
        .flat_map(|(at, next)| [is_markup(&words, at, next).then_some('\\'), Some(next)]);
    escaped.flatten().collect()
}
