//! The tags of a template, read around the code that lies among and inside them.

use std::ops::Range;

/// Stands for each byte of code, so that its quotes and angle brackets end nothing.
pub const HOLE: char = '\u{1}';

/// A template's text, and the same at the same length with its code masked.
pub struct Page<'t> {
    pub text: &'t str,
    masked: Vec<u8>,
}

pub struct Tag<'t> {
    pub at: usize,
    /// That of a closing tag starts with its slash.
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
}

pub struct Attribute<'t> {
    pub at: usize,
    pub name: &'t str,
    /// Without its quotes.
    pub value: Range<usize>,
}

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Option<Range<usize>> {
        let found = self
            .attributes
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|it| it.value.clone())
    }
}

impl<'t> Page<'t> {
    pub fn new(text: &'t str) -> Page<'t> {
        Page {
            text,
            masked: text.as_bytes().to_vec(),
        }
    }

    pub fn mask(&mut self, code: Range<usize>) {
        self.masked[code].fill(HOLE as u8);
    }

    /// A stretch of text in pieces, each with whether it is code.
    pub fn pieces(&self, range: Range<usize>) -> Vec<(&'t str, bool)> {
        let mut start = range.start;
        let is_hole = |byte: &u8| *byte == HOLE as u8;
        let runs = self.masked[range].chunk_by(|one, other| is_hole(one) == is_hole(other));
        let piece = |run: &[u8]| {
            start += run.len();
            (
                self.text.get(start - run.len()..start).unwrap_or_default(),
                is_hole(&run[0]),
            )
        };
        runs.map(piece).collect()
    }

    /// A value that has no code in it.
    pub fn plain(&self, value: Range<usize>) -> Option<&'t str> {
        let has_code = self.masked[value.clone()].contains(&(HOLE as u8));
        if has_code { None } else { self.text.get(value) }
    }

    fn until(&self, start: usize, is_end: impl Fn(u8) -> bool) -> usize {
        let rest = self.masked.get(start..).unwrap_or_default();
        rest.iter()
            .position(|&byte| is_end(byte))
            .map_or(self.masked.len(), |found| start + found)
    }

    fn past(&self, start: usize, end: &str) -> usize {
        let found = memchr::memmem::find(&self.masked[start..], end.as_bytes());
        found.map_or(self.masked.len(), |found| start + found + end.len())
    }

    pub fn tags(&self, range: Range<usize>) -> Vec<Tag<'t>> {
        let (mut tags, mut at) = (Vec::new(), range.start);
        loop {
            at = self.until(at, |byte| byte == b'<');
            let Some(rest) = self.masked.get(at + 1..range.end) else {
                return tags;
            };
            at = match rest {
                [b'!', b'-', b'-', ..] => self.past(at, "-->"),
                [b'/', first, ..] | [first, ..] if first.is_ascii_alphabetic() => {
                    let (tag, end) = self.tag(at);
                    let is_script = tag.name == "script";
                    tags.push(tag);
                    if is_script {
                        self.past(end, "</script")
                    } else {
                        end
                    }
                }
                _ => at + 1,
            };
        }
    }

    /// With where it ends.
    fn tag(&self, start: usize) -> (Tag<'t>, usize) {
        let ends_word = |byte: u8| byte.is_ascii_whitespace() || b"=>/\x01".contains(&byte);
        let word = |range: Range<usize>| self.text.get(range).unwrap_or_default();
        let mut at = self.until(start + 2, ends_word);
        let mut tag = Tag {
            at: start,
            name: word(start + 1..at),
            attributes: Vec::new(),
        };
        loop {
            let first = self.until(at, |byte| byte == b'>' || !ends_word(byte));
            if self
                .masked
                .get(first)
                .is_none_or(|byte| b"<>".contains(byte))
            {
                return (tag, first);
            }
            at = self.until(first, ends_word);
            let name = word(first..at);
            let value = match self.masked[at..] {
                [b'=', quote @ (b'"' | b'\''), ..] => {
                    at + 2..self.until(at + 2, |byte| byte == quote)
                }
                [b'=', ..] => {
                    at + 1..self.until(at + 1, |byte| byte.is_ascii_whitespace() || byte == b'>')
                }
                _ => at..at,
            };
            at = value.end + usize::from(matches!(self.masked.get(value.end), Some(b'"' | b'\'')));
            tag.attributes.push(Attribute {
                at: first,
                name,
                value,
            });
        }
    }
}

/// Where a mark next stands, or the end of the text.
pub fn find(text: &str, start: usize, mark: &str) -> usize {
    let rest = text.as_bytes().get(start..).unwrap_or_default();
    memchr::memmem::find(rest, mark.as_bytes()).map_or(text.len(), |found| start + found)
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The name that starts here, or the empty one.
pub fn name_at(text: &str, start: usize) -> &str {
    let rest = text.get(start..).unwrap_or_default();
    &rest[..rest.bytes().take_while(|&byte| is_in_name(byte)).count()]
}

/// From an opening quote, to just past the closing one. A stray one ends with its line.
pub fn string_end(text: &str, start: usize) -> usize {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    while let Some(&byte) = bytes.get(at) {
        at += 1 + usize::from(byte == b'\\' && bytes.get(at + 1).is_some_and(u8::is_ascii));
        if byte == bytes[start] || byte == b'\n' {
            break;
        }
    }
    at.min(text.len())
}

/// From an opening bracket, to just past the one that closes it.
pub fn bracket_end(text: &str, start: usize) -> usize {
    let (mut at, mut open) = (start, 0);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'"' | b'\'' => {
                at = string_end(text, at);
                continue;
            }
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' if open <= 1 => return at + 1,
            b')' | b']' | b'}' => open -= 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The string that a piece of code starts with, and what follows it.
pub fn leading_string(code: &str) -> Option<(&str, &str)> {
    let code = code.trim_start();
    let quote = code
        .chars()
        .next()
        .filter(|first| "'\"`".contains(*first))?;
    code[1..].split_once(quote)
}
