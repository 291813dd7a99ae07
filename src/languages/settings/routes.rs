//! The tables of routes that Drupal and Play keep outside their code. Only a route's name, path,
//! verbs and handlers are read.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::yaml;
use crate::extract::{Markup, MarkupItem};

#[derive(Deserialize)]
struct DrupalRoute {
    path: Option<String>,
    methods: Option<Verbs>,
    #[serde(default)]
    defaults: DrupalCallbacks,
    #[serde(default)]
    requirements: DrupalCallbacks,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Verbs {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, Deserialize)]
struct DrupalCallbacks {
    #[serde(rename = "_controller", alias = "_custom_access")]
    main: Option<String>,
    #[serde(rename = "_title_callback")]
    title: Option<String>,
    #[serde(rename = "_form")]
    form: Option<String>,
}

fn table<S: Into<Vec<(&'static str, String)>>>(
    routes: impl Iterator<Item = (Range<usize>, S)>,
) -> Markup {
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
        let (name, route) = entry.into_iter().next()?;
        let methods = match route.methods {
            Some(Verbs::One(verb)) => verb,
            Some(Verbs::Many(verbs)) => verbs.join(","),
            None => String::new(),
        };
        let mut settings = vec![
            ("name", name),
            ("path", route.path?),
            ("methods", methods.to_uppercase()),
        ];
        let callbacks = [
            route.defaults.main,
            route.defaults.title,
            route.requirements.main,
        ];
        settings.extend(callbacks.into_iter().flatten().map(|it| ("callback", it)));
        settings.extend(route.defaults.form.map(|it| ("form", it)));
        Some((key.clone(), settings))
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
