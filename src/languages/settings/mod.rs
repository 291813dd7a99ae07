//! Files of settings: YAML and Java's properties. Apart from routes, only their keys are read, and
//! only Spring's are symbols.

mod properties;
mod routes;
mod yaml;

use std::ops::Range;

use super::{Language, text};
use crate::extract::{Markup, MarkupItem, Syntax};
use crate::model::{NodeKind, path};

pub static YAML: Language = Language {
    has_path: is_play_routes,
    keys: Some(|text| {
        yaml::entries(text)
            .into_iter()
            .map(|entry| entry.key)
            .collect()
    }),
    ..Language::new("yaml", &["yml", "yaml"], &YAML_SYNTAX, &text::SEMANTICS)
};
pub static PROPERTIES: Language = Language {
    keys: Some(|text| {
        properties::entries(text)
            .into_iter()
            .map(|entry| entry.key)
            .collect()
    }),
    ..Language::new(
        "properties",
        &["properties"],
        &PROPERTIES_SYNTAX,
        &text::SEMANTICS,
    )
};

static YAML_SYNTAX: Syntax = Syntax {
    markup: Some(scan_yaml),
    ..text::syntax("yaml")
};
static PROPERTIES_SYNTAX: Syntax = Syntax {
    markup: Some(|file_path, text| outline(file_path, text, properties::entries)),
    ..text::syntax("properties")
};

/// A key, in a list in which the keys around it come before it.
struct Setting {
    name: String,
    /// Its bytes, with its `:` or `=`.
    key: Range<usize>,
    /// The entry that it lies under, through any lists.
    parent: Option<usize>,
}

/// Play's tables of routes are no YAML, but are listed under that language.
fn is_play_routes(file_path: &str) -> bool {
    file_path.ends_with(".routes")
        || file_path == "conf/routes"
        || file_path.ends_with("/conf/routes")
}

fn scan_yaml(file_path: &str, text: &str) -> Markup {
    if is_play_routes(file_path) {
        routes::play(text)
    } else if file_path.ends_with(".routing.yml") {
        routes::drupal(text)
    } else {
        outline(file_path, text, yaml::entries)
    }
}

fn is_spring_config(file_path: &str) -> bool {
    matches!(
        path::stem(file_path).split('-').next(),
        Some("application" | "bootstrap")
    )
}

/// Each key that has no keys under it is a constant, named by its whole path as code spells it:
/// `server.port`.
fn outline(file_path: &str, text: &str, entries: fn(&str) -> Vec<Setting>) -> Markup {
    let entries = if is_spring_config(file_path) {
        entries(text)
    } else {
        Vec::new()
    };
    let is_leaf = |&index: &usize| {
        entries
            .get(index + 1)
            .is_none_or(|next| next.parent != Some(index))
    };
    let symbol = |index: usize| {
        let around = std::iter::successors(Some(index), |&index| entries[index].parent);
        let mut names: Vec<&str> = around.map(|index| entries[index].name.as_str()).collect();
        names.reverse();
        (
            entries[index].key.clone(),
            MarkupItem::Symbol(NodeKind::Constant, names.join(".")),
        )
    };
    Markup {
        items: (0..entries.len()).filter(is_leaf).map(symbol).collect(),
        ..Markup::default()
    }
}
