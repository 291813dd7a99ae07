//! The tables of routes that Drupal and Play keep outside their code. Only a route's path, verbs
//! and handler are read.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::yaml;
use crate::extract::{Markup, MarkupItem};

#[derive(Deserialize)]
struct DrupalRoute {
    path: Option<String>,
    #[serde(default)]
    methods: Vec<String>,
    #[serde(default)]
    defaults: DrupalDefaults,
}

#[derive(Default, Deserialize)]
struct DrupalDefaults {
    #[serde(rename = "_controller", alias = "_form")]
    handler: Option<String>,
}

fn table(routes: impl Iterator<Item = (Range<usize>, [(&'static str, String); 3])>) -> Markup {
    let items = routes
        .map(|(range, settings)| (range, MarkupItem::Settings(settings.into())))
        .collect();
    Markup {
        items,
        ..Markup::default()
    }
}

/// Each entry is read apart, so that one which is no route, such as `route_callbacks`, costs only
/// itself.
pub(super) fn drupal(text: &str) -> Markup {
    let keys: Vec<Range<usize>> = yaml::entries(text)
        .into_iter()
        .filter(|entry| entry.parent.is_none())
        .map(|entry| entry.key)
        .collect();
    let ends = keys.iter().skip(1).map(|key| key.start).chain([text.len()]);
    table(keys.iter().zip(ends).filter_map(|(key, end)| {
        let entry: BTreeMap<String, DrupalRoute> =
            serde_saphyr::from_str(text.get(key.start..end)?).ok()?;
        let DrupalRoute {
            path,
            methods,
            defaults,
        } = entry.into_values().next()?;
        let (methods, handler) = (
            methods.join(",").to_uppercase(),
            defaults.handler.unwrap_or_default(),
        );
        Some((
            key.clone(),
            [("path", path?), ("methods", methods), ("handler", handler)],
        ))
    }))
}

/// A line is a verb or `->`, a path, and an action or a router.
pub(super) fn play(text: &str) -> Markup {
    let mut end = 0;
    table(text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let mut words = line.split_whitespace();
        let (verb, path, action) = (
            words.next()?,
            words.next()?,
            words.next()?.split('(').next()?,
        );
        let settings = [("verb", verb), ("path", path), ("handler", action)];
        let is_route = !verb.starts_with(['#', '+']) && path.starts_with('/');
        is_route.then(|| {
            (
                end - line.len()..end,
                settings.map(|(label, text)| (label, text.to_owned())),
            )
        })
    }))
}
