//! Jinja, Django's templates and Twig, which share their delimiters and most of their tags.

use std::ops::Range;

use super::expressions::Locals;
use super::html::{Page, find, leading_string, name_at};
use super::links::{self, Spelling};
use crate::extract::Translation;

const SPELLING: Spelling = Spelling {
    by_name: &["url", "url_for", "path"],
    has_base: false,
};
/// The tags that hold no expression.
const PLAIN_TAGS: [&str; 6] = ["block", "load", "macro", "else", "empty", "csrf_token"];

pub fn translate(_: &str, text: &str) -> Option<Translation> {
    let (mut out, mut page, mut locals) =
        (Translation::default(), Page::new(text), Locals::default());
    let mut at = 0;
    while at < text.len() {
        let start = find(text, at, "{");
        let closer = match text.as_bytes().get(start + 1) {
            Some(b'{') => "}}",
            Some(b'%') => "%}",
            Some(b'#') => "#}",
            _ => {
                at = start + 1;
                continue;
            }
        };
        let end = find(text, start + 2, closer);
        let inner = text[start + 2..end]
            .trim_start_matches(['-', '+', '~'])
            .trim_start();
        let code = end - inner.len()..end;
        at = (end + 2).min(text.len());
        match (closer, name_at(inner, 0)) {
            ("%}", block @ ("comment" | "raw" | "verbatim")) => {
                at = find(text, at, &format!("end{block}"))
            }
            ("%}", keyword) => tag(text, keyword, code, &mut locals, &mut out),
            ("}}", _) => {
                let included = inner.strip_prefix("include(").and_then(leading_string);
                included
                    .into_iter()
                    .for_each(|(name, _)| out.mark(start, vec![("include", name.to_owned())]));
                locals.mark(text, code, &mut out);
            }
            _ => {}
        }
        page.mask(start..at);
    }
    links::mark(&page, &page.tags(0..text.len()), &SPELLING, &mut out);
    Some(out)
}

fn tag<'t>(
    text: &'t str,
    keyword: &str,
    code: Range<usize>,
    locals: &mut Locals<'t>,
    out: &mut Translation,
) {
    let (start, mut rest) = (code.start, code.start + keyword.len()..code.end);
    let written = &text[rest.clone()];
    let mut bound = "";
    match keyword {
        _ if keyword.starts_with("end") || PLAIN_TAGS.contains(&keyword) => return,
        "extends" | "include" | "import" | "from" | "embed" | "use" => {
            if let Some((name, after)) = leading_string(written)
                && !after.trim_start().starts_with(['~', '+', '|'])
            {
                out.mark(start, vec![("include", name.to_owned())]);
            }
        }
        "for" | "set" => {
            let separator = if keyword == "for" { " in " } else { "=" };
            let Some((names, value)) = written.split_once(separator) else {
                return;
            };
            (bound, rest.start) = (names, rest.end - value.len());
        }
        "if" | "elif" | "elseif" | "with" => {}
        _ => out.mark(start, vec![("function", keyword.to_owned())]),
    }
    locals.mark(text, rest, out);
    bound
        .split(',')
        .for_each(|name| locals.bind(name.trim(), None));
}
