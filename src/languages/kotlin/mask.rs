//! Valid Kotlin that the grammar lacks, rewritten at the same length.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::{blank, pattern};

/// In each, the first group is blanked.
static UNKNOWN: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
    // `content: @Composable () -> Unit`, which is read as the annotation's arguments.
    r"[:<,(=][ \t\n]*(@[A-Z]\w*) +\(",
    // `context(logger: Logger)` before a declaration.
    r"(?m)^[ \t]*(context\([\w :,<>.?*]*\))\s*(?:@|fun|val|var|private|internal|public|suspend|inline|override)",
    // `$$"…"`
    r#"[ (=](\$\$+)""#,
    // An explicit backing field: `field = mutableListOf()` under its property.
    r"(?m)^[ \t]*(?:\w+ )*val [^=\n{]*:[^=\n{]*\n[ \t]+(field(?::[^=\n]*)?) *=",
].map(pattern)
});
/// A guard in a `when`: `is Cat if cat.purrs ->`.
static GUARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:!?is [\w.<>*]+|else|[A-Z][\w.]*) (if) [^\n]*->"));

pub fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    end_last_members(text, &mut bytes);
    for found in UNKNOWN
        .iter()
        .flat_map(|unknown| unknown.captures_iter(text))
        .filter_map(|found| found.get(1))
    {
        blank(&mut bytes[found.range()]);
    }
    for found in GUARD.captures_iter(text) {
        let (whole, Some(keyword)) = (found.get_match(), found.get(1)) else {
            continue;
        };
        bytes[keyword.range()].copy_from_slice(b", ");
        if whole.as_str().trim_start().starts_with("else") {
            blank(&mut bytes[whole.start()..keyword.end()]);
        }
    }
    String::from_utf8(bytes).expect("whole characters were replaced")
}

/// The most that is looked at for the end of a type that is written on one line.
const LINE_LIMIT: usize = 400;

/// The grammar wants a line end or a `;` after a type's last member, so the space in
/// `class A { val b = 1 }` becomes one.
fn end_last_members(text: &str, bytes: &mut [u8]) {
    for (start, _) in ["class ", "object ", "interface "]
        .into_iter()
        .flat_map(|keyword| text.match_indices(keyword))
    {
        let line = text[start..text.floor_char_boundary(start + LINE_LIMIT)]
            .lines()
            .next()
            .unwrap_or_default();
        let mut depth = 0;
        for (at, mark) in line.match_indices(['{', '}', '(', ')']) {
            depth += if matches!(mark, "{" | "(") { 1 } else { -1 };
            let before = &line[..at];
            if depth < 0 || (depth == 1 && before.ends_with('$')) {
                break;
            }
            if depth == 0 && mark == "}" {
                if before.ends_with(' ') && !before.trim_end().ends_with(['{', ';']) {
                    bytes[start + at - 1] = b';';
                }
                break;
            }
        }
    }
}
