//! The macros that decorate declarations in C++ and Objective-C. They are known by their capitals
//! and their place.

use std::ops::Range;

use super::preprocessor::{is_word, line_length, quoted_length};
use crate::languages::blank;

const TAGS: [&str; 3] = ["class", "struct", "union"];
const QUALIFIERS: &str = "const constexpr explicit extern friend inline mutable static typedef virtual volatile unsigned signed struct enum";
/// How many tokens of a declaration are looked at.
const LOOKAHEAD: usize = 64;

/// A text's words and punctuation, without its comments and directives.
pub struct Tokens<'t> {
    text: &'t str,
    pub ranges: Vec<Range<usize>>,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        let (mut ranges, mut at) = (Vec::new(), 0);
        while let Some(rest @ &[byte, ..]) = text.as_bytes().get(at..) {
            let (length, is_token) = match byte {
                _ if byte.is_ascii_whitespace() => (1, false),
                b'/' if rest.starts_with(b"/*") => (
                    memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4),
                    false,
                ),
                _ if byte == b'#' || rest.starts_with(b"//") => (line_length(rest), false),
                b'"' | b'\'' => (quoted_length(rest), true),
                b':' if rest.starts_with(b"::") => (2, true),
                _ if is_word(byte) || byte == b'@' => (
                    rest[1..]
                        .iter()
                        .position(|&byte| !is_word(byte))
                        .map_or(rest.len(), |end| end + 1),
                    true,
                ),
                _ => (1, true),
            };
            ranges.extend(is_token.then_some(at..at + length));
            at += length;
        }
        Tokens { text, ranges }
    }

    /// Empty past either end.
    pub fn get(&self, index: usize) -> &'t str {
        self.ranges
            .get(index)
            .and_then(|range| self.text.get(range.clone()))
            .unwrap_or_default()
    }

    /// The last token of a macro: its name, or the parenthesis after its arguments.
    pub fn macro_end(&self, name: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            depth += i32::from(self.get(index) == "(") - i32::from(self.get(index) == ")");
            depth == 0
        };
        if self.get(name + 1) == "(" {
            (name + 1..name + LOOKAHEAD * 8)
                .find(closes)
                .unwrap_or(name)
        } else {
            name
        }
    }

    fn ends_line(&self, index: usize) -> bool {
        self.ranges
            .get(index + 1)
            .is_none_or(|next| self.text[self.ranges[index].end..next.start].contains('\n'))
    }

    /// Whether both a type and a name follow, so that what comes before them is neither.
    fn is_declaration(&self, start: usize) -> bool {
        let (mut names, mut angles) = (0, 0);
        for index in start..start + LOOKAHEAD {
            match self.get(index) {
                "<" => angles += 1,
                ">" => angles -= 1,
                _ if angles > 0 => {}
                "explicit" | "~" | "class" | "template" | "@interface" | "@protocol" => {
                    return true;
                }
                "*" | "&" | "::" => {}
                word if is_qualifier(word) && !word.ends_with("signed") => {}
                word if is_name(word)
                    && (names == 0 || !is_macro(word) || self.get(index - 1) == "*") =>
                {
                    names += usize::from(self.get(index - 1) != "::");
                }
                _ => break,
            }
        }
        names >= 2
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_capitals(word: &str) -> bool {
    word.len() > 2 && is_name(word) && !word.contains(char::is_lowercase)
}

pub fn is_macro(word: &str) -> bool {
    is_capitals(word) && word.contains('_')
}

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.split(' ').any(|known| known == word)
}

/// Blanks them outside bodies and initialisers, where a macro in capitals is an expression.
pub fn mask(text: &str) -> String {
    let (tokens, mut bytes) = (Tokens::new(text), text.as_bytes().to_vec());
    // The tokens of the declaration so far, and how deep in brackets that hold no declarations this
    // is.
    let (mut seen, mut depth, mut index) = (Vec::<&str>::new(), 0_usize, 0);
    let mut is_initialiser = false;
    while index < tokens.ranges.len() {
        let word = tokens.get(index);
        if depth == 0
            && !is_initialiser
            && is_capitals(word)
            && is_annotation(&tokens, index, &seen)
        {
            let end = tokens.macro_end(index);
            blank(&mut bytes[tokens.ranges[index].start..tokens.ranges[end].end]);
            index = end + 1;
            continue;
        }
        match word {
            "{" if depth == 0 && holds_declarations(&seen) => seen.clear(),
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" if depth > 1 => depth -= 1,
            ")" | "]" => {
                depth = 0;
                seen.push(word);
            }
            _ if depth > 0 && word != "}" => {}
            "}" | ";" | "@end" | "@optional" | "@required" => {
                (depth, is_initialiser) = (0, false);
                seen.clear();
            }
            ":" if matches!(
                seen[..],
                ["public" | "private" | "protected" | "signals", ..]
            ) =>
            {
                seen.clear()
            }
            _ => {
                is_initialiser |= word == "="
                    && !matches!(seen.first(), Some(&"template"))
                    && seen.last() != Some(&"operator");
                seen.push(word);
            }
        }
        // The heading of an Objective-C class ends with its line.
        if depth == 0
            && matches!(
                seen.first(),
                Some(&("@interface" | "@implementation" | "@protocol"))
            )
            && tokens.ends_line(index)
        {
            seen.clear();
        }
        index += 1;
    }
    String::from_utf8(bytes).expect("whole tokens were replaced")
}

fn holds_declarations(heading: &[&str]) -> bool {
    let opens = |word: &&str| TAGS.contains(word) || matches!(*word, "namespace" | "extern");
    heading.iter().any(opens)
        && !heading.iter().any(|word| matches!(*word, ")" | "enum"))
        && heading.last() != Some(&"=")
}

fn is_annotation(tokens: &Tokens, index: usize, seen: &[&str]) -> bool {
    let (word, end) = (tokens.get(index), tokens.macro_end(index));
    let next = tokens.get(end + 1);
    match *seen {
        [.., tag] if TAGS.contains(&tag) => {
            is_name(next)
                && next != "final"
                && (matches!(tokens.get(end + 2), "{" | ":" | "final" | "<")
                    || is_macro(word) && tag == "class")
        }
        [] if is_macro(word)
            && end > index
            && tokens.get(index.wrapping_sub(1)) == "}"
            && word.starts_with("NS_") =>
        {
            true
        }
        [] if is_macro(word) && tokens.ends_line(end) && !matches!(next, "{" | ";" | ":") => true,
        _ if seen
            .last()
            .is_none_or(|last| is_qualifier(last) || (seen[0] == "template" && *last == ">"))
            && !seen.iter().take(LOOKAHEAD).any(|word| *word == ")") =>
        {
            tokens.is_declaration(end + 1)
        }
        _ if !is_macro(word) => false,
        [_, .., last] if end > index && next == ";" && is_name(last) && seen.contains(&"*") => true,
        // In a method's heading, a name follows each type.
        ["-" | "+", .., last] => last != ")" && next != ":",
        [.., ")" | "]" | "const" | "override" | "noexcept" | "final"] => {
            !(seen[0] == "@property" && seen.len() == 2)
        }
        // After a variable's name, or between a result and a function's name.
        [.., before, last]
            if is_name(last)
                && !is_qualifier(before)
                && (is_name(before) || matches!(before, "*" | "&" | ">")) =>
        {
            !matches!(
                last,
                "int" | "long" | "char" | "short" | "double" | "namespace"
            ) && matches!(next, ";" | "=") | is_macro(next)
        }
        _ => {
            is_name(next)
                && tokens.get(end + 2) == "("
                && !is_macro(next)
                && end == index
                && seen.last() != Some(&"::")
        }
    }
}
