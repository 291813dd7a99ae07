//! Ways to read the arguments of a macro as Rust. The grammar gives them only as tokens.

use std::sync::LazyLock;

use regex::Regex;

/// Before `=>`, `Variant(name)` takes a value apart. As an expression it would construct one.
static VARIANT_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^\s*(\w+::)*[A-Z]\w*\([a-z0-9_,.\s]*\)\s*$").expect("it is valid")
});

/// Takes the arguments with their brackets. Every reading keeps each byte in its place.
pub fn embeddings(fragment: &str) -> Vec<(usize, String)> {
    let Some(inner) = fragment.get(1..fragment.len().saturating_sub(1)) else {
        return Vec::new();
    };
    if is_one_literal(inner.trim()) {
        return Vec::new();
    }
    let as_expression = format!("{fragment};");
    let as_statements = format!(" {inner}\n;");
    let as_arms = format!(" {}\n;", separate(inner));
    let readings = if fragment.starts_with('{') {
        vec![as_statements, as_arms]
    } else {
        vec![as_expression, as_statements, as_arms]
    };
    readings.into_iter().map(|text| (0, text)).collect()
}

fn is_one_literal(text: &str) -> bool {
    text.is_empty()
        || (text.starts_with('"') && text.ends_with('"') && text.matches('"').count() == 2)
}

/// Turns what separates the parts of a list or of `select!`'s arms into the ends of statements.
fn separate(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut open, mut is_quoted, mut at, mut part) = (0, false, 0, 0);
    while at < bytes.len() {
        match (bytes[at], bytes.get(at + 1)) {
            (b'\\', _) if is_quoted => at += 1,
            (b'"', _) => is_quoted = !is_quoted,
            _ if is_quoted => {}
            (b'/', Some(b'/')) => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len()),
            (b'(' | b'[' | b'{', _) => open += 1,
            (b')' | b']' | b'}', _) => open -= 1,
            (b',', _) if open == 0 => (bytes[at], part) = (b';', at + 1),
            (b'=', Some(b'>')) if open == 0 => {
                if text
                    .get(part..at)
                    .is_some_and(|left| VARIANT_PATTERN.is_match(left))
                {
                    bytes[part..at]
                        .iter_mut()
                        .filter(|byte| **byte != b'\n')
                        .for_each(|byte| *byte = b' ');
                }
                bytes[at..at + 2].copy_from_slice(b"; ");
                part = at + 2;
            }
            _ => {}
        }
        at += 1;
    }
    String::from_utf8(bytes).expect("only ASCII was replaced")
}
