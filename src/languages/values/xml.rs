//! The keys of XML that is not code: its tags, the names of its attributes, and the values that
//! say what a thing is, as `name="password"` does beside `value="…"`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r#"</?([\w:.-]+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/?>"#;
    Regex::new(&format!(
        r"(?s-u)<!--.*?(?:-->|\z)|<!\[CDATA\[.*?(?:\]\]>|\z)|{tag}"
    ))
    .expect("the pattern is valid")
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')"#).expect("the pattern is valid")
});

pub(super) fn keys(text: &str) -> Vec<Range<usize>> {
    let mut keys = Vec::new();
    let mut shows_text_from = None;
    for found in MARKUP.captures_iter(text.as_bytes()) {
        let tag = found.get_match();
        keys.extend(shows_text_from.take().map(|start| start..tag.start()));
        let Some(name) = found.get(1) else {
            continue;
        };
        let mut start = tag.start();
        let attributes = Vec::from_iter(ATTRIBUTE.captures_iter(tag.as_bytes()));
        let has_value = attributes.iter().any(|it| &it[1] == b"value");
        for attribute in &attributes {
            // In `<add key="Token" value="…"/>` the key is a name, and elsewhere it may be a secret.
            if !(is_naming(&attribute[1]) || (has_value && &attribute[1] == b"key")) {
                let quoted = attribute.get(2).expect("it is not optional");
                keys.push(start..tag.start() + quoted.start() + 1);
                start = tag.start() + quoted.end() - 1;
            }
        }
        keys.push(start..tag.end());
        let is_opening = !tag.as_bytes().starts_with(b"</") && !tag.as_bytes().ends_with(b"/>");
        if is_opening && is_naming(name.as_bytes()) {
            shows_text_from = Some(tag.end());
        }
    }
    keys
}

/// Whether an element or attribute holds a name, as `artifactId`, `android:name` and
/// `servlet-class` do.
#[rustfmt::skip]
fn is_naming(name: &[u8]) -> bool {
    let local = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
    matches!(
        local,
        b"name" | b"id" | b"class" | b"type" | b"ref" | b"parent" | b"package" | b"version"
        | b"scope" | b"groupId" | b"artifactId" | b"module" | b"mainClass" | b"className"
        | b"url-pattern" | b"servlet-name" | b"filter-name" | b"param-name"
    ) || local.ends_with(b"-class")
}
