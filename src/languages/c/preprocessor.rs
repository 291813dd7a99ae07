//! What the preprocessor would have removed before a compiler saw it, rewritten at the same length.

use std::ops::Range;

use crate::languages::blank;

const PRIMITIVES: [&str; 10] = [
    "void", "int", "char", "long", "unsigned", "short", "signed", "double", "float", "bool",
];
const TAGS: [&str; 3] = ["struct", "union", "enum"];
const QUALIFIERS: [&str; 13] = [
    "static",
    "const",
    "extern",
    "inline",
    "volatile",
    "register",
    "typedef",
    "restrict",
    "__inline",
    "__inline__",
    "_Noreturn",
    "_Thread_local",
    "_Atomic",
];
const STATEMENTS: [&str; 10] = [
    "return", "else", "case", "goto", "do", "sizeof", "if", "for", "while", "switch",
];

pub fn mask(text: &str) -> String {
    rewrite(text, true)
}

/// Only what `#if` needs, for the languages that have their own idea of a declaration.
pub fn mask_conditionals(text: &str) -> String {
    rewrite(text, false)
}

fn rewrite(text: &str, blanks_attributes: bool) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut words, mut groups) = (Vec::new(), Vec::new());
    let (mut at, mut open, mut is_line_start) = (0, 0, true);
    let mut last = b';';
    while let Some(&byte) = text.as_bytes().get(at) {
        let rest = &text.as_bytes()[at..];
        let length = match byte {
            b'\n' | b' ' | b'\t' => {
                is_line_start |= byte == b'\n';
                at += 1;
                continue;
            }
            b'/' if rest.starts_with(b"/*") => {
                at += memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4);
                continue;
            }
            b'/' if rest.starts_with(b"//") => line_length(rest),
            b'#' if is_line_start => {
                let length = line_length(rest);
                balance(&mut groups, &mut open, last, &mut bytes, at..at + length);
                length
            }
            b'"' | b'\'' => quoted_length(rest),
            _ => rest
                .iter()
                .position(|&byte| !is_word(byte))
                .unwrap_or(rest.len())
                .max(1),
        };
        if byte != b'#' && !rest.starts_with(b"//") {
            last = byte;
        }
        if is_word(byte) && !byte.is_ascii_digit() {
            words.push(at..at + length);
        } else if byte != b'*' || words.is_empty() {
            if blanks_attributes {
                blank_attributes(text, &words, byte, &mut bytes);
            }
            words.clear();
            open += i32::from(matches!(byte, b'{' | b'(')) - i32::from(matches!(byte, b'}' | b')'));
        } else {
            words.push(at..at + 1);
        }
        (at, is_line_start) = (at + length, false);
    }
    String::from_utf8(bytes).expect("whole words and lines were replaced")
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// With the lines that a backslash joins to it, and the comments that start in it.
pub fn line_length(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'\n', b'*', &text[at..]) {
        at += found;
        match text[at] {
            b'*' if text[0] == b'#' && text[at - 1] == b'/' && !text[..at].contains(&b'"') => {
                at += memchr::memmem::find(&text[at..], b"*/").unwrap_or(0);
            }
            b'\n' if text[at - 1] != b'\\' => return at,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

pub fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && text[at] != b'\n' {
        at += 1 + usize::from(text[at] == b'\\');
    }
    (at + 1).min(text.len())
}

/// A declaration has one type and one name. Any other word in it is a macro such as `API` or
/// `__init`.
fn blank_attributes(text: &str, run: &[Range<usize>], next: u8, bytes: &mut [u8]) {
    if run.len() < 2 {
        return;
    }
    let word = |range: &Range<usize>| &text[range.clone()];
    if run.iter().any(|range| STATEMENTS.contains(&word(range))) {
        return;
    }
    let typed_at = run
        .iter()
        .position(|range| PRIMITIVES.contains(&word(range)) || TAGS.contains(&word(range)));
    let is_free = |&(index, range): &(usize, &Range<usize>)| {
        let is_tag = index > 0 && TAGS.contains(&word(&run[index - 1]));
        !is_tag
            && word(range) != "*"
            && ![&PRIMITIVES[..], &TAGS, &QUALIFIERS]
                .iter()
                .any(|known| known.contains(&word(range)))
    };
    let mut free: Vec<(usize, &Range<usize>)> = run.iter().enumerate().filter(is_free).collect();
    // `a * b * c` is arithmetic.
    let is_product = typed_at.is_none()
        && free.len() == run.len().div_ceil(2)
        && free.iter().all(|(index, _)| index % 2 == 0);
    if is_product
        || free.last().is_some_and(|(_, last)| {
            word(last).starts_with("__attribute") || matches!(word(last), "asm" | "__asm__")
        })
    {
        return;
    }
    let ends_in_name = free
        .last()
        .is_some_and(|&(index, _)| index == run.len() - 1);
    let allowed = usize::from(typed_at.is_none()) + usize::from(ends_in_name);
    while free.len() > allowed {
        // Before a parenthesis, the last word is the function's name.
        let last = free.len() - usize::from(ends_in_name && next == b'(');
        let likeness = |&index: &usize| {
            let (place, name) = (free[index].0, word(free[index].1));
            let is_before_star = run.get(place + 1).is_some_and(|after| word(after) == "*");
            let is_name = ends_in_name && index == free.len() - 1;
            (
                typed_at.is_some_and(|typed_at| place < typed_at),
                name.starts_with("__") && !name.ends_with(|c: char| c.is_ascii_digit()),
                !is_name,
                !is_before_star,
                !name.contains(char::is_lowercase),
            )
        };
        let Some(likeliest) = (0..last).rev().max_by_key(likeness) else {
            return;
        };
        blank(&mut bytes[free.remove(likeliest).1.clone()]);
    }
}

/// An `#if` with its `#elif`s and `#else`.
struct Group {
    directives: Vec<Range<usize>>,
    /// How many brackets were open at its start, and at the end of its first branch.
    open_before: i32,
    open_after: Option<i32>,
    /// Whether it lies inside a statement or a list, where the grammar allows no directive.
    is_inline: bool,
    /// Whether its first branch stops short of the end of a statement or an item.
    is_unfinished: bool,
}

/// Where the branches of an `#if` each open or close a bracket, only one of them can be parsed: the
/// first.
/// `last` is the first byte of the token before the line.
fn balance(
    groups: &mut Vec<Group>,
    open: &mut i32,
    last: u8,
    bytes: &mut [u8],
    line: Range<usize>,
) {
    let directive = bytes[line.start + 1..line.end].trim_ascii_start();
    if directive.starts_with(b"if") {
        let is_inline =
            (*open > 0 && !b";{}:".contains(&last)) || is_before_else(&bytes[line.end..]);
        let directives = vec![line];
        return groups.push(Group {
            directives,
            open_before: *open,
            open_after: None,
            is_inline,
            is_unfinished: false,
        });
    }
    let is_end = directive.starts_with(b"endif");
    if !(is_end || directive.starts_with(b"el")) {
        return;
    }
    let Some(group) = groups.last_mut() else {
        return;
    };
    if group.open_after.is_none() {
        group.is_unfinished = group.open_before > 0 && !b";{}:,".contains(&last);
    }
    group.is_inline |= is_before_else(&bytes[line.end..]);
    let open_after = *group.open_after.get_or_insert(*open);
    group.directives.push(line);
    *open = if is_end {
        open_after
    } else {
        group.open_before
    };
    let Some(Group {
        directives,
        open_before,
        is_inline,
        is_unfinished,
        ..
    }) = groups.pop_if(|_| is_end)
    else {
        return;
    };
    if open_before != open_after || is_unfinished {
        blank(&mut bytes[directives[0].clone()]);
        blank(&mut bytes[directives[1].start..directives[directives.len() - 1].end]);
    } else if is_inline {
        directives
            .into_iter()
            .for_each(|directive| blank(&mut bytes[directive]));
    }
}

fn is_before_else(rest: &[u8]) -> bool {
    rest.trim_ascii_start()
        .strip_prefix(b"else")
        .is_some_and(|after| after.first().is_none_or(|&byte| !is_word(byte)))
}

/// The body of a macro as a statement, if it may call anything.
pub fn macro_body(body: &str) -> Vec<(usize, String)> {
    let is_call = |(at, _): (usize, &str)| {
        body[..at]
            .trim_end()
            .ends_with(|last: char| last.is_alphanumeric() || last == '_')
    };
    if !body.match_indices('(').any(is_call) {
        return Vec::new();
    }
    // What `##` pastes together is one name, and no name that the project has.
    let pasted = body
        .replace(" ## ", "____")
        .replace("## ", "___")
        .replace(" ##", "___")
        .replace("##", "__")
        .replace('#', " ");
    vec![(0, format!("{}\n;", mask(&pasted)))]
}
