//! Valid TypeScript that the grammar lacks, rewritten at the same length.

use crate::languages::blank;

/// The most that is looked at around a word.
const LINE_LIMIT: usize = 200;

pub fn repair(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    blank_variance(text, &mut bytes);
    end_signatures(text, &mut bytes);
    // An escaped backtick in a template literal type.
    for (start, _) in text
        .match_indices("\\`")
        .filter(|&(start, _)| !text[..start].ends_with('\\'))
    {
        blank(&mut bytes[start..start + 2]);
    }
    import_types(text, &mut bytes);
    plain_words(text, &mut bytes);
    // `export type * from`
    for (start, _) in text.match_indices("export type *") {
        blank(&mut bytes[start + "export ".len()..start + "export type".len()]);
    }
    String::from_utf8(bytes).expect("whole characters were replaced")
}

/// The same, for files that may have JSX.
pub fn repair_with_jsx(text: &str) -> String {
    let mut bytes = repair(text).into_bytes();
    // `<b>Verify & sign</b>`: the grammar wants an entity after each `&` in text.
    for (at, _) in text.match_indices(" & ") {
        let is_prose =
            |character: char| character.is_alphanumeric() || " .,'!-/&".contains(character);
        let window = text.floor_char_boundary(at.saturating_sub(LINE_LIMIT))
            ..text.floor_char_boundary(at + LINE_LIMIT);
        let (before, after) = (
            text[window.start..at].trim_end_matches(is_prose),
            text[at..window.end].trim_start_matches(is_prose),
        );
        let words = text[window.start + before.len()..window.end - after.len()]
            .split_whitespace()
            .count();
        if (before.ends_with('>') && after.starts_with("</"))
            || (words > 3 && before.ends_with(['>', '\n']) && after.starts_with(['<', '\n', '{']))
        {
            bytes[at + 1] = b'+';
        }
    }
    String::from_utf8(bytes).expect("only ASCII was replaced")
}

/// In `import('module').Type<Argument>` and `f<typeof import('module')>()`, the string becomes a name.
/// The query knows it by the quote that is written there.
fn import_types(text: &str, bytes: &mut [u8]) {
    for (start, keyword) in text.match_indices("import(") {
        let Some(end) = text[start..]
            .bytes()
            .take(LINE_LIMIT)
            .position(|byte| byte == b')')
            .map(|end| start + end)
        else {
            continue;
        };
        let name = text[end + 1..]
            .strip_prefix('.')
            .filter(|name| name.starts_with(char::is_uppercase));
        let is_generic = name.is_some_and(|name| {
            name.trim_start_matches(|next: char| next.is_alphanumeric() || "._".contains(next))
                .starts_with(['<', '['])
        });
        let is_argument =
            text[..start].ends_with("<typeof ") || (name.is_some() && text[..start].ends_with('<'));
        if (is_generic || is_argument) && !text[start..end].contains('\n') {
            blank(&mut bytes[start..=end]);
            bytes[start + keyword.len()..end].fill(b'_');
        }
    }
}

/// Names that the grammar takes for keywords: a parameter `using`, and `in_stock` at a line's start.
/// And `import defer`, which it lacks.
fn plain_words(text: &str, bytes: &mut [u8]) {
    for (start, word) in text.match_indices("using") {
        if text[start + word.len()..].starts_with([':', ',', ')', '.', '?']) {
            bytes[start] = b'U';
        }
    }
    for (start, _) in text.match_indices("in_") {
        if text[..start].trim_end_matches([' ', '\t']).ends_with('\n') {
            bytes[start] = b'I';
        }
    }
    for (start, _) in text.match_indices("import defer *") {
        blank(&mut bytes[start + "import ".len()..start + "import defer".len()]);
    }
}

/// `<in out T>`
fn blank_variance(text: &str, bytes: &mut [u8]) {
    for (mark, _) in text.match_indices(['<', ',']) {
        let start = text.len() - text[mark + 1..].trim_start().len();
        let rest = &text[start..];
        let Some(variance) = ["in out ", "in ", "out "]
            .into_iter()
            .find(|variance| rest.starts_with(variance))
        else {
            continue;
        };
        if rest[variance.len()..]
            .starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
        {
            blank(&mut bytes[start..start + variance.len()]);
        }
    }
}

/// A call signature that starts its line with `<` is read as the type arguments of the line before.
fn end_signatures(text: &str, bytes: &mut [u8]) {
    let (mut offset, mut previous) = (0, "");
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        let follows_type = previous
            .ends_with(|last: char| last.is_alphanumeric() || ">])}\"_".contains(last))
            && !previous.ends_with("=>");
        let starts_generic = code.strip_prefix('<').is_some_and(|rest| {
            rest.is_empty() || rest.starts_with("const ") || rest.starts_with(char::is_uppercase)
        });
        if follows_type && starts_generic && line.starts_with([' ', '\t']) {
            bytes[offset] = b';';
        }
        if !code.is_empty() && !code.starts_with(['*', '/']) {
            previous = code;
        }
        offset += line.len();
    }
}
