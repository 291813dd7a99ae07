//! Laravel's Blade, as PHP. Each directive is a statement of its own, so one that is not known or
//! not closed costs nothing.

use std::ops::Range;

use super::html::{Page, bracket_end, find, is_in_name, name_at};
use super::links::{self, Spelling};
use crate::extract::Translation;

const SPELLING: Spelling = Spelling {
    by_name: &["route"],
    has_base: false,
};
/// Their parentheses are those of style sheets, or hold no expression.
const NOT_CODE: [&str; 5] = ["media", "supports", "container", "import", "use"];

pub fn translate(file: &str, text: &str) -> Option<Translation> {
    if !file.ends_with(".blade.php") {
        return None;
    }
    let (mut out, mut body, mut page) = (
        Translation::default(),
        Translation::default(),
        Page::new(text),
    );
    out.write("<?php\n", 0);
    let mut at = 0;
    while let Some(found) = text[at..].find(['{', '@', '<']) {
        let start = at + found;
        let rest = &text[start..];
        let mut between = |opener: &str, closer: &str| {
            let end = find(text, start + opener.len(), closer);
            at = (end + closer.len()).min(text.len());
            start + opener.len()..end
        };
        if rest.starts_with("{{--") {
            between("{{--", "--}}");
        } else if rest.starts_with("@{{") {
            between("@{{", "}}");
        } else if rest.starts_with("@verbatim") {
            between("@verbatim", "@endverbatim");
        } else if let Some((opener, closer)) = [("{{", "}}"), ("{!!", "!!}"), ("<?=", "?>")]
            .into_iter()
            .find(|it| rest.starts_with(it.0))
        {
            statement(text, "echo ", between(opener, closer), "", &mut body);
        } else if rest.starts_with("<?php") {
            block(text, between("<?php", "?>"), &mut out, &mut body);
        } else if rest.starts_with("@php") && !rest[4..].trim_start_matches(' ').starts_with('(') {
            block(text, between("@php", "@endphp"), &mut out, &mut body);
        } else if let Some(end) = directive(text, start, &mut body) {
            at = end;
        } else {
            at = start + 1;
            continue;
        }
        page.mask(start..at);
    }
    let tags = page.tags(0..text.len());
    for tag in tags.iter().filter(|tag| !tag.name.starts_with("x-slot")) {
        let Some(name) = tag.name.strip_prefix("x-") else {
            continue;
        };
        out.mark(tag.at, vec![("tag", name.to_owned())]);
        for bound in tag
            .attributes
            .iter()
            .filter(|it| it.name.starts_with(':') && !it.name.starts_with("::"))
        {
            statement(text, "[", bound.value.clone(), "]", &mut body);
        }
    }
    links::mark(&page, &tags, &SPELLING, &mut out);
    // In a function, its variables are no globals.
    out.hide_the_rest();
    out.write("function () {\n", 0);
    out.append(body);
    out.write("};\n", text.len());
    Some(out)
}

fn statement(text: &str, before: &str, code: Range<usize>, after: &str, out: &mut Translation) {
    out.write(before, code.start);
    out.copy(text, code.clone());
    out.write(&format!("\n{after};\n"), code.end);
}

/// Plain PHP. Its imports must stand outside the function.
fn block(text: &str, code: Range<usize>, top: &mut Translation, body: &mut Translation) {
    let mut start = code.start;
    for line in text[code.clone()].split_inclusive('\n') {
        let is_import = line.trim_start().starts_with("use ") && line.trim_end().ends_with(';');
        let out = if is_import { &mut *top } else { &mut *body };
        out.copy(text, start..start + line.len());
        start += line.len();
    }
    body.write("\n;\n", code.end);
}

/// Gives where it ends, if it is one that has arguments.
fn directive(text: &str, start: usize, out: &mut Translation) -> Option<usize> {
    let name = name_at(text, start + 1);
    let rest = text[start + 1 + name.len()..].trim_start_matches(' ');
    let is_in_word = text[..start]
        .bytes()
        .next_back()
        .is_some_and(|it| is_in_name(it) || it == b'@');
    if !text[start..].starts_with('@')
        || name.is_empty()
        || is_in_word
        || !rest.starts_with('(')
        || NOT_CODE.contains(&name)
    {
        return None;
    }
    let open = text.len() - rest.len();
    let end = bracket_end(text, open);
    let (before, after) = match name {
        "foreach" | "forelse" => ("foreach (", ") {}"),
        "for" => ("for (", ") {}"),
        "extends" | "each" | "component" => ("view(", ")"),
        _ if name.starts_with("include") => ("view(", ")"),
        _ => ("[", "]"),
    };
    statement(text, before, open + 1..(end - 1).max(open + 1), after, out);
    Some(end)
}
