//! Text into the words that search knows. The index and the queries must split alike, so both come
//! here.
//!
//! `getHTTPResponse2`, `get_http_response_2` and "get HTTP response 2" all give the same four
//! words.

/// Appends the words of a text in lower case, each followed by a space. It allocates only to grow
/// `out`.
pub fn for_index(text: &str, out: &mut String) {
    push_text(text, out, || true);
}

/// Gathers the words of one symbol's body, which may come in several stretches.
///
/// A table of numbers would fill the index with words that nobody ranks by, so only the first
/// numbers count.
#[derive(Default)]
pub struct Body {
    numbers: u32,
}

impl Body {
    const NUMBER_LIMIT: u32 = 24;

    pub fn add(&mut self, text: &str, out: &mut String) {
        push_text(text, out, || {
            self.numbers += 1;
            self.numbers <= Body::NUMBER_LIMIT
        });
    }
}

/// `keeps_number` is asked about each token that starts with a digit.
fn push_text(text: &str, out: &mut String, mut keeps_number: impl FnMut() -> bool) {
    if text.is_ascii() {
        return push_ascii(text.as_bytes(), out, keeps_number);
    }
    for token in tokens(text) {
        if !token.starts_with(|first: char| first.is_ascii_digit()) || keeps_number() {
            for word in Words(token) {
                push_lower_case(word, out);
                out.push(' ');
            }
        }
    }
}

/// Splits as [`Words`] does. All of a project's text passes through here, so it takes a byte at a
/// time and hardly branches: each is written, and the length moves on only if it belongs.
fn push_ascii(text: &[u8], out: &mut String, mut keeps_number: impl FnMut() -> bool) {
    const LOWER: u8 = 1;
    const UPPER: u8 = 2;
    const DIGIT: u8 = 4;
    const UNDERSCORE: u8 = 8;
    const IN_WORD: u8 = LOWER | UPPER | DIGIT;
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b'a'..=b'z' => LOWER,
                b'A'..=b'Z' => UPPER,
                b'0'..=b'9' => DIGIT,
                b'_' => UNDERSCORE,
                _ => 0,
            };
            byte += 1u8;
        }
        classes
    };
    let class_at = |at: usize| text.get(at).map_or(0, |&byte| CLASSES[usize::from(byte)]);
    // SAFETY: only ASCII is appended.
    let out = unsafe { out.as_mut_vec() };
    let start = out.len();
    out.resize(start + 2 * text.len() + 1, b' ');
    let (room, mut length) = (&mut out[start..], 0);
    let (mut at, mut previous) = (0, 0);
    while let Some(&byte) = text.get(at) {
        let class = CLASSES[usize::from(byte)];
        at += 1;
        let mut ends_word = (previous & IN_WORD != 0)
            & (class != previous)
            & (previous << 4 | class != UPPER << 4 | LOWER);
        match previous << 4 | class {
            DIGIT if !keeps_number() => {
                at += (at..).take_while(|&at| class_at(at) != 0).count();
                continue;
            }
            pair if pair == UPPER << 4 | UPPER && class_at(at) == LOWER => {
                ends_word = text[at] != b's' || class_at(at + 1) == LOWER;
            }
            _ => {}
        }
        room[length] = b' ';
        length += usize::from(ends_word);
        // The bit that makes a letter small is set in every digit.
        room[length] = byte | 0x20;
        length += usize::from(class & IN_WORD != 0);
        previous = class;
    }
    room[length] = b' ';
    out.truncate(start + length + usize::from(previous & IN_WORD != 0));
}

/// The runs of bytes that could be names. Words never cross from one to the next.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.as_bytes().iter().position(is_inside)?..];
        let token;
        (token, rest) = rest.split_at(
            rest.as_bytes()
                .iter()
                .position(|byte| !is_inside(byte))
                .unwrap_or(rest.len()),
        );
        Some(token)
    })
}

/// The words of a query, or of a name, exactly as the index would hold them.
pub fn for_query(text: &str) -> Vec<String> {
    let lower_case = |word| {
        let mut lowered = String::new();
        push_lower_case(word, &mut lowered);
        lowered
    };
    Words(text).map(lower_case).collect()
}

pub fn capitalised(word: &str) -> String {
    word.chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(word.chars().skip(1))
        .collect()
}

fn push_lower_case(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(word.chars().flat_map(char::to_lowercase));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Separator,
    Digit,
    Upper,
    /// Any letter that is not a capital.
    Lower,
    /// A letter of a script that is written without spaces. Each is a word, so a phrase finds any
    /// run of them.
    Alone,
}

#[inline]
fn class(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        _ if character.is_ascii() || !character.is_alphanumeric() => Class::Separator,
        _ if character.is_uppercase() => Class::Upper,
        // Thai and Lao; then kana, Hangul and the Han ideographs.
        '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{faff}' | '\u{20000}'.. => Class::Alone,
        _ => Class::Lower,
    }
}

/// The words of the text that is left, as written.
struct Words<'t>(&'t str);

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        let text = self
            .0
            .trim_start_matches(|character| class(character) == Class::Separator);
        let first = text.chars().next()?;
        let run = |from: usize, of: Class| {
            text[from..]
                .find(|next| class(next) != of)
                .map_or(text.len(), |n| from + n)
        };
        let end = match class(first) {
            Class::Alone => first.len_utf8(),
            Class::Upper => {
                let capitals = run(0, Class::Upper);
                let end = run(capitals, Class::Lower);
                // `Response`, `HTTP` and `URLs` are whole words; in `HTTPResponse` the last capital
                // starts the next.
                if capitals == first.len_utf8() || matches!(&text[capitals..end], "" | "s") {
                    end
                } else {
                    text[..capitals]
                        .char_indices()
                        .last()
                        .map_or(capitals, |(last, _)| last)
                }
            }
            same => run(0, same),
        };
        let (word, rest) = text.split_at(end);
        self.0 = rest;
        Some(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_keeps_its_names_whole_but_not_its_tables() {
        let (mut body, mut indexed) = (Body::default(), String::new());
        body.add(
            &format!("get_x(x) {} utf8", "7, ".repeat(100)),
            &mut indexed,
        );
        assert_eq!(indexed, format!("get x x {}utf 8 ", "7 ".repeat(24)));
    }

    #[test]
    fn ascii_is_split_as_any_other_text() {
        let letters = ["a", "s", "B", "1", "_", " "];
        for number in 0..6usize.pow(6) {
            let text =
                String::from_iter((0..6).map(|place| letters[number / 6usize.pow(place) % 6]));
            for keeps_numbers in [true, false] {
                let [quick, general] = [text.clone(), format!("{text} —")].map(|text| {
                    let mut split = String::new();
                    push_text(&text, &mut split, || keeps_numbers);
                    split
                });
                assert_eq!(quick, general, "{text:?}");
            }
        }
    }

    #[test]
    fn splits_identifiers_and_prose_alike() {
        for (text, expected) in [
            ("getHTTPResponse2", "get http response 2"),
            ("__MAX_SIZE__ x-api-key", "max size x api key"),
            ("parseURLs(aB, IOError)", "parse urls a b io error"),
            ("ÜberGröße—ÉÉÉtat", "über größe éé état"),
            ("获取user名", "获 取 user 名"),
            (" \"*()🙂 ", ""),
        ] {
            let mut indexed = String::new();
            for_index(text, &mut indexed);
            assert_eq!(indexed.trim_end(), expected);
            assert_eq!(for_query(text).join(" "), expected);
        }
    }
}
