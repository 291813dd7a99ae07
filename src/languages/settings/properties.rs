//! The keys of a properties file.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Setting;

/// A line may leave out its `=`, but a stray line of a value looks the same, so such a key is not
/// taken.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^((?:[^\s\\=:]|\\.)+)[ \t]*[=:]").expect("the pattern is valid")
});

pub(super) fn entries(text: &str) -> Vec<Setting> {
    let (mut entries, mut end, mut is_continued) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let line = line.trim_start();
        if !is_continued && line.starts_with(['#', '!']) {
            continue;
        }
        if !is_continued && let Some(found) = KEY.captures(line.as_bytes()) {
            let (start, name) = (
                end - line.len(),
                String::from_utf8_lossy(&found[1]).into_owned(),
            );
            entries.push(Setting {
                name,
                key: start..start + found[0].len(),
                parent: None,
            });
        }
        is_continued = line
            .trim_end()
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\\')
            .count()
            % 2
            == 1;
    }
    entries
}
