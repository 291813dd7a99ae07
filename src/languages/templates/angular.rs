//! Angular's templates, in files of their own or in a component's decorator.

use std::ops::Range;

use super::expressions::Locals;
use super::html::{Attribute, Page, bracket_end, find, leading_string, name_at};
use crate::extract::Translation;
use crate::resolve::UNKNOWN_TEXT;

const BLOCKS: [&str; 6] = ["if", "else if", "for", "switch", "case", "let"];

pub fn translate(_: &str, text: &str) -> Option<Translation> {
    let mut out = Translation::default();
    scan(text, &mut out);
    Some(out)
}

/// The file itself, with the marks of each `template:` given to the class that follows it.
pub fn translate_inline(_: &str, text: &str) -> Option<Translation> {
    let mut start = find(text, 0, "@Component(");
    let mut out = Translation::default();
    while start < text.len() {
        let next = find(text, start + 1, "@Component(");
        let component = &text[..next];
        let key = find(component, start, "template:");
        if let Some((template, after)) = component
            .get(key + "template:".len()..)
            .and_then(leading_string)
        {
            let end = next - after.len() - 1;
            let mut own = Translation::default();
            scan(template, &mut own);
            let owner = find(component, end, "class ");
            for mut mark in own.marks {
                (mark.at, mark.owner) = (mark.at + end - template.len(), owner);
                out.marks.push(mark);
            }
        }
        start = next;
    }
    if out.marks.is_empty() {
        return None;
    }
    out.copy(text, 0..text.len());
    Some(out)
}

enum Piece<'t> {
    Expression(Range<usize>),
    /// What a block or a `*directive` holds: clauses, which may bind names.
    Clauses(Range<usize>),
    Local(&'t str),
}

fn scan(text: &str, out: &mut Translation) {
    let (mut page, mut locals, mut pieces) = (Page::new(text), Locals::default(), Vec::new());
    let mut at = 0;
    while let Some(found) = text[at..].find(['{', '@', '<']) {
        let start = at + found;
        let rest = &text[start..];
        let block = BLOCKS
            .iter()
            .find(|it| rest.starts_with('@') && rest[1..].starts_with(**it));
        at = start + 1;
        if rest.starts_with("<!--") {
            at = find(text, start, "-->");
        } else if rest.starts_with("{{") {
            at = find(text, start, "}}");
            pieces.push((start, Piece::Expression(start + 2..at)));
            page.mask(start..at);
        } else if let Some(&keyword) = block {
            let open = text.len() - rest[1 + keyword.len()..].trim_start().len();
            if keyword == "let" && rest.starts_with("@let ") {
                at = find(text, open, ";");
                pieces.push((start, Piece::Clauses(start + 1..at)));
            } else if text[open..].starts_with('(') {
                at = bracket_end(text, open);
                pieces.push((start, Piece::Clauses(open + 1..at - 1)));
            }
            page.mask(start..at);
        }
    }
    for tag in page.tags(0..text.len()) {
        if tag.name.contains('-') && !tag.name.starts_with(['/']) && !tag.name.starts_with("ng-") {
            out.mark(tag.at, vec![("tag", tag.name.to_owned())]);
        }
        for attribute in &tag.attributes {
            let (name, value) = (attribute.name, attribute.value.clone());
            mark_attribute(&page, attribute, out);
            match name.as_bytes().first() {
                // A reference is seen from the whole template.
                Some(b'#') => locals.bind(&name[1..], None),
                Some(b'*') => pieces.push((tag.at, Piece::Clauses(value))),
                Some(b'[' | b'(') => pieces.push((attribute.at, Piece::Expression(value))),
                _ => pieces.extend(
                    name.strip_prefix("let-")
                        .map(|it| (tag.at, Piece::Local(it))),
                ),
            }
        }
    }
    pieces.sort_by_key(|&(at, _)| at);
    for (_, piece) in pieces {
        match piece {
            Piece::Expression(code) => _ = locals.mark(text, code, out),
            Piece::Clauses(code) => clauses(text, code, &mut locals, out),
            Piece::Local(name) => locals.bind(name, None),
        }
    }
}

/// An attribute may select a directive, or link to a page.
fn mark_attribute(page: &Page, attribute: &Attribute, out: &mut Translation) {
    let name = attribute.name.trim_matches(['*', '[', ']', '(', ')']);
    if name == "routerLink" {
        let path = match attribute.name == name {
            true => page.plain(attribute.value.clone()).map(str::to_owned),
            false => page.plain(attribute.value.clone()).map(commands),
        };
        if let Some(path) = path.filter(|path| path.starts_with('/')) {
            out.mark(attribute.at, vec![("url", path), ("verb", String::new())]);
        }
    } else if name.contains(|it: char| it.is_uppercase() || it == '-')
        && !name.contains('.')
        && !["ng", "aria-", "data-", "i18n", "#"]
            .iter()
            .any(|it| name.starts_with(it))
    {
        out.mark(attribute.at, vec![("attribute", name.to_owned())]);
    }
}

/// The path that `['/books', book.id]` stands for.
fn commands(code: &str) -> String {
    let items = code
        .trim()
        .trim_start_matches('[')
        .trim_end_matches(']')
        .split(',');
    let step = |item| match leading_string(item) {
        Some((step, after)) if after.trim().is_empty() => step,
        _ => UNKNOWN_TEXT,
    };
    Vec::from_iter(items.map(step)).join("/")
}

/// `book of books; track book.id`, `let book of books`, `user(); as user`, `let total = sum()`.
fn clauses<'t>(text: &'t str, code: Range<usize>, locals: &mut Locals<'t>, out: &mut Translation) {
    let (mut end, mut last) = (code.start, None);
    for clause in text.get(code).unwrap_or_default().split(';') {
        let start = end + clause.len() - clause.trim_start().len();
        end += clause.len();
        let declared = clause
            .trim_start()
            .strip_prefix("let ")
            .map(str::trim_start);
        let bare = declared.unwrap_or(clause.trim_start());
        let name = name_at(bare, 0);
        let rest = bare[name.len()..].trim_start();
        if let Some(list) = rest.strip_prefix("of ") {
            let path = locals.mark(text, end - list.len()..end, out);
            locals.bind(name, path.map(|path| path + "[]"));
        } else if declared.is_some() {
            let path = locals.mark(text, end - rest.trim_start_matches('=').len()..end, out);
            locals.bind(name, path);
        } else if name == "as" {
            locals.bind(rest.trim(), last.take());
        } else if let Some((value, alias)) = bare.rsplit_once(" as ") {
            let path = locals.mark(text, start..start + value.len(), out);
            locals.bind(alias.trim(), path);
        } else {
            // `trackBy: byId`
            let skipped = rest
                .strip_prefix(':')
                .map_or(start, |value| end - value.len());
            last = locals.mark(text, skipped..end, out);
        }
        end += 1;
    }
}
