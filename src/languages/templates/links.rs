//! Where a template's links and forms lead.

use std::ops::Range;

use super::html::{Page, Tag, leading_string, name_at};
use crate::extract::Translation;
use crate::model::words::capitalised;
use crate::resolve::UNKNOWN_TEXT;

/// How a dialect spells a URL.
pub struct Spelling {
    /// The functions that take a route's name. Any other may take a path.
    pub by_name: &'static [&'static str],
    /// Whether a path without a leading slash starts at the root too.
    pub has_base: bool,
}

type Target = (&'static str, String);

pub fn mark(page: &Page, tags: &[Tag], spelling: &Spelling, out: &mut Translation) {
    let mut form_verb = None;
    for (index, tag) in tags.iter().enumerate() {
        if tag.name == "form" {
            form_verb = verb_of_form(page, &tags[index..]);
        }
        for attribute in &tag.attributes {
            let name = attribute
                .name
                .strip_prefix("data-")
                .filter(|it| it.starts_with("hx-"));
            let purpose = match (tag.name, name.unwrap_or(attribute.name)) {
                ("a" | "NavLink", "href") => {
                    match tag.get("data-method").or(tag.get("data-turbo-method")) {
                        Some(verb) => page.plain(verb).map(|verb| ("verb", verb.to_uppercase())),
                        None => Some(("verb", "GET".to_owned())),
                    }
                }
                ("form", "action") | (_, "formaction") => {
                    form_verb.clone().map(|verb| ("verb", verb))
                }
                (_, name @ ("hx-get" | "hx-post" | "hx-put" | "hx-patch" | "hx-delete")) => {
                    Some(("verb", name[3..].to_uppercase()))
                }
                (_, name) => name
                    .strip_prefix("data-")
                    .map(|name| ("data", camel_case(name))),
            };
            if let Some(purpose) = purpose
                && let Some(target) = target(page, attribute.value.clone(), spelling)
            {
                out.mark(attribute.at, vec![target, purpose]);
            }
        }
    }
}

/// A browser sends only `GET` and `POST`, so a field of the form may name the true verb.
fn verb_of_form(page: &Page, tags: &[Tag]) -> Option<String> {
    let inside = tags[1..].iter().take_while(|it| !it.name.ends_with("form"));
    let end = tags
        .get(inside.clone().count() + 1)
        .map_or(page.text.len(), |it| it.at);
    let is_verb_field =
        |it: &&Tag| it.get("name").and_then(|name| page.plain(name)) == Some("_method");
    let field = inside
        .clone()
        .find(is_verb_field)
        .and_then(|it| it.get("value"));
    let body = page.text.get(tags[0].at..end)?;
    let verb = match ["@method(", "method_field("]
        .iter()
        .find_map(|it| body.split_once(it))
    {
        Some((_, rest)) => leading_string(rest)?.0,
        None => field
            .or(tags[0].get("method"))
            .map_or(Some("GET"), |it| page.plain(it))?,
    };
    Some(verb.to_uppercase())
}

/// As a script's `dataset` has it.
fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    words.next().unwrap_or_default().to_owned() + &words.map(capitalised).collect::<String>()
}

fn target(page: &Page, value: Range<usize>, spelling: &Spelling) -> Option<Target> {
    let mut path = String::new();
    for (index, (piece, is_code)) in page.pieces(value).into_iter().enumerate() {
        match (index, is_code) {
            (_, false) => path.push_str(piece),
            (0, true) => match made(piece, spelling)? {
                ("url", start) => path = start,
                named => return Some(named),
            },
            (_, true) => path.push_str(UNKNOWN_TEXT),
        }
    }
    let path = path.trim_start_matches('~').split(['?', '#']).next()?;
    let is_relative =
        spelling.has_base && path.starts_with(char::is_alphabetic) && !path.contains(':');
    if !(is_relative || path.starts_with('/') && !path.starts_with("//")) {
        return None;
    }
    let is_computed = |step: &str| step.contains(['%', '{', '$']) || step.contains(UNKNOWN_TEXT);
    let steps = path.trim_start_matches('/').split('/');
    let steps = steps.flat_map(|step| {
        [
            "/",
            if is_computed(step) {
                UNKNOWN_TEXT
            } else {
                step
            },
        ]
    });
    Some(("url", steps.collect()))
}

/// What the code that a URL starts with gives: `route('books.show', $id)`, `{% url 'index' %}`,
/// `url('/books/' . $id)`, `book_path(book)`.
fn made(code: &str, spelling: &Spelling) -> Option<Target> {
    let code = code.trim_start_matches(|it: char| !it.is_alphabetic());
    let function = name_at(code, 0);
    let rest = code[function.len()..].trim_start_matches(['(', ' ']);
    let Some((first, mut rest)) = leading_string(rest) else {
        let helper = function
            .strip_suffix("_path")
            .or(function.strip_suffix("_url"));
        let lower = function.to_lowercase().replace('_', "");
        return match helper {
            _ if ["basepath", "baseurl", "appsuburl"].contains(&&*lower) => {
                Some(("url", String::new()))
            }
            Some(name) if spelling.by_name.contains(&"_path") => Some(("route", name.to_owned())),
            _ => None,
        };
    };
    if spelling.by_name.contains(&function) && !first.starts_with('/') {
        let is_whole = !rest.trim_start().starts_with(['.', '+', '~']);
        return is_whole.then(|| ("route", first.to_owned()));
    }
    let mut path = match function {
        "url" => format!("/{}", first.trim_start_matches('/')),
        _ if first.starts_with('/') => first.to_owned(),
        _ => return None,
    };
    // `'/books/' . $id . '/edit'`
    while let Some(next) = rest.trim_start().strip_prefix(['.', '+', '~']) {
        let (piece, after) = leading_string(next).unwrap_or_else(|| {
            let joint = [" . ", " + ", " ~ "]
                .iter()
                .filter_map(|it| next.find(it))
                .min();
            (UNKNOWN_TEXT, joint.map_or("", |at| &next[at..]))
        });
        path.push_str(piece);
        rest = after;
    }
    Some(("url", path))
}
