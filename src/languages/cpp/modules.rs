//! C++20 modules, which the grammar lacks. Their words are blanked, and what an interface declares
//! is then found by its name, as a function of any other file is.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::{blank, bracketed, pattern};

static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)^[ \t]*(?:(?:export\s+)?(?:module|import)\b[ \t]*(?:[\w.:]*|<[\w./]+>|"[\w./]+")[ \t]*;|export\s*\{|export\b)"#,
    )
});

pub fn is_interface(text: &str) -> bool {
    text.starts_with("export module ") || text.contains("\nexport module ")
}

pub fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    if is_interface(text)
        || ["import ", "module "]
            .iter()
            .any(|word| text.starts_with(word) || text.contains(&format!("\n{word}")))
    {
        let mut closed = 0;
        for found in WORDS.find_iter(text) {
            blank(&mut bytes[found.range()]);
            if found.as_str().ends_with('{') && found.start() >= closed {
                closed = found.end() - 1 + bracketed(&text[found.end() - 1..]).len();
                if bytes[closed - 1] == b'}' {
                    bytes[closed - 1] = b' ';
                }
            }
        }
    }
    String::from_utf8(bytes).expect("only ASCII was replaced")
}
