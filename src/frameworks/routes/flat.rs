//! The flat routes of React Router and Remix, where the dots in a file's name are slashes.

use super::pages::{Page, add_export};
use crate::frameworks::reader::Reader;

/// A route is a file of the folder, or the `route` file of a folder in it.
pub fn add(reader: &mut Reader, page: &Page) {
    match (page.folder, page.stem) {
        ("", name) => add_named(reader, name),
        (name, "route" | "index") if !name.contains('/') => add_named(reader, name),
        _ => {}
    }
}

/// In `remix-flat-routes`, a folder whose name ends in `+` is a prefix of the names in it.
pub fn add_hybrid(reader: &mut Reader, page: &Page) {
    let mut names: Vec<&str> = page.folder.split('/').filter(|it| !it.is_empty()).collect();
    let is_own_folder = names.last().is_some_and(|last| !last.ends_with('+'));
    match page.stem {
        "route" | "index" | "page" => {}
        stem if !is_own_folder || stem.starts_with('_') => names.push(stem),
        _ => return,
    }
    let names: Vec<&str> = names.iter().map(|it| it.trim_end_matches('+')).collect();
    add_named(reader, &names.join("."));
}

fn add_named(reader: &mut Reader, name: &str) {
    let segments = segments(name);
    // A layout shows no page of its own.
    if segments
        .last()
        .is_some_and(|last| last.starts_with('_') && last != "_index")
    {
        return;
    }
    let shown = segments.iter().filter(|it| !it.starts_with('_'));
    let path = Vec::from_iter(shown.map(|it| spell(it))).join("/");
    let file = reader.file();
    match reader.inspector.exported(file, "default") {
        Some(_) => add_export(reader, "default", "", &path),
        None => add_export(reader, "loader", "GET", &path),
    }
    add_export(reader, "action", "POST", &path);
}

/// Brackets keep a dot: `sitemap[.]xml`.
fn segments(name: &str) -> Vec<String> {
    let mut is_escaped = false;
    let is_end = |next: char| {
        is_escaped = next == '[' || (is_escaped && next != ']');
        next == '.' && !is_escaped
    };
    name.split(is_end).map(str::to_owned).collect()
}

/// `$id` is `:id`, `$` is `*` and `($lang)` is `:lang?`. A closing `_` only leaves a layout.
fn spell(segment: &str) -> String {
    let segment = segment.trim_end_matches('_');
    let optional = segment
        .strip_prefix('(')
        .and_then(|it| it.strip_suffix(')'));
    let plain = match optional.unwrap_or(segment) {
        "$" => "*".to_owned(),
        name => name
            .strip_prefix('$')
            .map_or(name.to_owned(), |name| format!(":{name}")),
    };
    plain.replace(['[', ']'], "") + if optional.is_some() { "?" } else { "" }
}
