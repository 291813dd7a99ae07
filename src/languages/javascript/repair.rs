//! Valid TypeScript that the grammar lacks, rewritten at the same length.

use crate::languages::blank;

/// The longest `import(…)` that is looked at.
const IMPORT_LIMIT: usize = 200;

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
    // `import('module').Type<Argument>`
    for (start, _) in text.match_indices("import(") {
        let length = text[start..]
            .bytes()
            .take(IMPORT_LIMIT)
            .position(|byte| byte == b')')
            .map_or(0, |end| end + 1);
        let name = text[start + length..]
            .strip_prefix('.')
            .filter(|name| name.starts_with(char::is_uppercase));
        if name.is_some_and(|name| {
            name.trim_start_matches(|next: char| next.is_alphanumeric() || "._".contains(next))
                .starts_with(['<', '['])
        }) {
            bytes[start..start + length].fill(b'_');
        }
    }
    // `export type * from`
    for (start, _) in text.match_indices("export type *") {
        blank(&mut bytes[start + "export ".len()..start + "export type".len()]);
    }
    String::from_utf8(bytes).expect("whole characters were replaced")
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
