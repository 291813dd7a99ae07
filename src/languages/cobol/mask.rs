//! Leaves the grammar only plain COBOL: no line numbers, comments or directives, and no embedded
//! SQL or CICS.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::languages::blank;

/// The column that marks a comment. Those before it hold the line's number.
pub const INDICATOR: usize = 6;
/// What follows is no part of a line.
pub const LINE_WIDTH: usize = 72;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?is-u){text}")).expect("the pattern is valid")
}

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*((PROCESS|CBL) +[A-Z]|(EJECT|SKIP[123])\.?\s*$)"));
static PROCEDURES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\sPROCEDURE\s+DIVISION"));
static EMBEDDED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\s(EXEC\s+(?:SQL|CICS|DLI)\s.*?(END-EXEC))(\s*\.)?"));
/// The blocks that mean a `COPY` and a `CALL`, with what they name.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^EXEC\s+SQL\s+INCLUDE\s+([\w-]+)"));
static LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^EXEC\s+CICS\s+(?:LINK|XCTL)\s.*?PROGRAM\s*\(\s*([\w'"-]+)\s*\)"#));

pub fn mask(text: &str) -> String {
    let (mut bytes, mut start) = (text.as_bytes().to_vec(), 0);
    for line in text.split_inclusive('\n') {
        let own = &mut bytes[start..start + line.len()];
        // The grammar's scanner never returns from a last line that ends before the indicator.
        let (number, end) = (
            line.ceil_char_boundary(INDICATOR),
            line.char_indices()
                .nth(LINE_WIDTH)
                .map_or(line.len(), |(end, _)| end),
        );
        blank(&mut own[..number]);
        blank(&mut own[end..]);
        if line[number..].starts_with(['*', '/']) || DIRECTIVE.is_match(own) {
            blank(own);
        }
        start += line.len();
    }
    translate_embedded(&mut bytes);
    String::from_utf8(bytes).expect("whole characters were replaced")
}

/// Does what a precompiler would, as far as the graph can tell.
fn translate_embedded(bytes: &mut [u8]) {
    let code = bytes.to_vec();
    let procedures = PROCEDURES
        .find(&code)
        .map_or(code.len(), |found| found.start());
    for found in EMBEDDED.captures_iter(&code) {
        let (Some(block), Some(end), period) = (found.get(1), found.get(2), found.get(3)) else {
            continue;
        };
        blank(&mut bytes[block.range()]);
        let mut write =
            |at: usize, words: &[u8]| bytes[at..at + words.len()].copy_from_slice(words);
        let named = |pattern: &Regex| pattern.captures(block.as_bytes())?.get(1);
        let statement = named(&INCLUDE)
            .map(|name| (b"COPY", name))
            .or(named(&LINK).map(|name| (b"CALL", name)));
        match (statement, period) {
            (Some((verb, name)), _) => {
                write(block.start(), verb);
                write(block.start() + name.start(), name.as_bytes());
                if verb == b"COPY" && period.is_none() {
                    write(end.start(), b".");
                }
            }
            (None, _) if block.start() > procedures => write(end.start(), b"CONTINUE"),
            (None, Some(period)) => write(period.end() - 1, b" "),
            (None, None) => {}
        }
    }
}
