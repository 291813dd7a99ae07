//! Liquid templates, and the JSON templates of Shopify's themes: what they render, assign and
//! declare.

use std::ops::Range;

use serde_json::Value;

use crate::extract::{Markup, MarkupItem};
use crate::model::{NodeKind, path};
use crate::resolve::{Located, Probe};

type Items = Vec<(Range<usize>, MarkupItem)>;

pub fn is_template(file_path: &str) -> bool {
    file_path.ends_with(".json")
        && path::ancestors(file_path)
            .any(|folder| matches!(path::file_name(folder), "templates" | "sections"))
}

pub fn scan(file_path: &str, text: &str) -> Markup {
    let mut items = Items::new();
    if file_path.ends_with(".json") {
        scan_json(text, &mut items);
    } else {
        scan_tags(text, &mut items);
    }
    Markup {
        items,
        ..Markup::default()
    }
}

fn scan_tags(text: &str, items: &mut Items) {
    // The block whose content is no Liquid, and where its tag and its content start.
    let mut opaque: Option<(&str, usize, usize)> = None;
    let mut at = 0;
    while let Some(start) = text[at..].find("{%").map(|found| at + found) {
        let Some(end) = text[start + 2..].find("%}").map(|found| start + 2 + found) else {
            return;
        };
        at = end + 2;
        let inner = text[start + 2..end].trim_matches('-');
        // A `liquid` tag holds one tag a line.
        let is_listing = inner.trim_start().starts_with("liquid");
        for statement in inner
            .split(|next| next == '\n' && is_listing)
            .map(str::trim)
        {
            let offset = statement.as_ptr() as usize - text.as_ptr() as usize;
            let range = if is_listing {
                offset..offset + statement.len()
            } else {
                start..at
            };
            let (keyword, rest) = statement
                .split_once(char::is_whitespace)
                .map_or((statement, ""), |(keyword, rest)| (keyword, rest.trim()));
            match opaque {
                Some((block, tag, content)) if keyword.strip_prefix("end") == Some(block) => {
                    items.extend((block == "schema").then(|| {
                        (
                            tag..at,
                            schema(text.get(content..start).unwrap_or_default()),
                        )
                    }));
                    opaque = None;
                }
                Some(_) => {}
                None if matches!(keyword, "comment" | "raw" | "schema" | "doc") => {
                    opaque = Some((keyword, start, at))
                }
                None => add_statement(keyword, rest, range, items),
            }
        }
    }
}

fn add_statement(keyword: &str, rest: &str, range: Range<usize>, items: &mut Items) {
    let word = rest
        .split(|next: char| next.is_whitespace() || "=,".contains(next))
        .next()
        .unwrap_or_default();
    let name = word.trim_matches(['\'', '"']);
    let folder = match keyword {
        "assign" | "capture" if !name.is_empty() => {
            return items.push((
                range,
                MarkupItem::Symbol(NodeKind::Variable, name.to_owned()),
            ));
        }
        // Without quotes it is a variable, unless it is a file's name.
        _ if name.is_empty() || (name == word && !name.ends_with(".html")) => return,
        "render" | "include" => "snippets",
        "section" | "sections" => "sections",
        "layout" => "layout",
        _ => return,
    };
    add_include(folder, name, range, items);
}

/// What is rendered is a component of the page, and an import of its file.
fn add_include(folder: &str, name: &str, range: Range<usize>, items: &mut Items) {
    items.push((
        range.clone(),
        MarkupItem::Include {
            name: name.to_owned(),
            specifier: format!("{folder}/{name}"),
        },
    ));
    items.push((
        range,
        MarkupItem::Symbol(NodeKind::Component, name.to_owned()),
    ));
}

fn parse(json: &str) -> Value {
    jsonc_parser::parse_to_serde_value(json, &Default::default()).unwrap_or(Value::Null)
}

fn schema(json: &str) -> MarkupItem {
    MarkupItem::Symbol(
        NodeKind::Constant,
        parse(json)["name"].as_str().unwrap_or("schema").to_owned(),
    )
}

fn scan_json(text: &str, items: &mut Items) {
    let mut at = 0;
    for name in parse(text)["sections"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, section)| section["type"].as_str())
    {
        at = text[at..]
            .find(&format!("\"{name}\""))
            .map_or(at, |found| at + found);
        add_include("sections", name, at..at, items);
    }
}

/// A theme's folders lie side by side, somewhere above the file. Jekyll and Eleventy keep snippets
/// in `_includes`.
pub fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let included = specifier.replacen("snippets/", "_includes/", 1);
    let names = [
        format!("{specifier}.liquid"),
        format!("{specifier}.json"),
        specifier.to_owned(),
        format!("{included}.liquid"),
        included,
    ];
    let mut candidates = path::ancestors(from).flat_map(|folder| {
        names
            .iter()
            .filter_map(move |name| path::join(folder, name))
    });
    candidates
        .find_map(|candidate| probe.file(&candidate))
        .map_or(Located::Unknown, Located::File)
}
