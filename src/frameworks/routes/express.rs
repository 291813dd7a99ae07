//! Express, and the routers that copy it.

use super::Step;
use crate::extract::Expr;
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::resolve::{Site, UNKNOWN_TEXT};

const PACKAGES: [&str; 5] = ["express", "fastify", "hono", "@koa/router", "koa-router"];
const ROUTER_NAMES: [&str; 5] = ["app", "router", "Express", "Application", "Router"];

fn derive<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Step {
    match call.name {
        "route" | "basePath" if call.nth(1).is_none() => Step::Group(reader.part(call.nth(0))),
        "Router" => {
            let prefix = reader.field(call.nth(0), "prefix");
            Step::New(reader.part(prefix))
        }
        _ => Step::Same,
    }
}

/// An untyped parameter counts, by its usual names, in a package that depends on Express.
fn is_router<'a>(reader: &mut Reader<'_, 'a>, site: Site<'a>) -> bool {
    let is_named_so = || {
        let Expr::Parameter { function, index } = site.expr() else {
            return false;
        };
        let parameter = site.facts().parameters(function).get(index as usize);
        parameter.is_some_and(|it| {
            it.declared.is_none() && ROUTER_NAMES.contains(&site.facts().name(it.name))
        })
    };
    reader.inspector.comes_from(site, &PACKAGES)
        || (is_named_so() && reader.depending_folder("express").is_some())
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let verb = verb_of(call.name);
    if verb.is_none() && !matches!(call.name, "use" | "route") {
        return reader.pass_routers(call, &ROUTER_NAMES, &PACKAGES, derive);
    }
    let router = call.chain().last().and_then(Call::receiver);
    if call.nth(0).is_none()
        || !call
            .receiver()
            .into_iter()
            .chain(router)
            .any(|site| is_router(reader, site))
    {
        return;
    }
    match verb {
        Some(verb) => register(reader, call, verb),
        None => mount(reader, call),
    }
}

fn register<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, verb: &str) {
    let has_own_path = !call
        .chain()
        .any(|link| link.name == "route" && link.nth(1).is_none());
    let paths = reader.parts(call.nth(0).filter(|_| has_own_path));
    // With only a name it reads a setting or a header.
    if has_own_path
        && (call.nth(1).is_none()
            || !paths
                .iter()
                .all(|path| path.starts_with(['/', '*']) || path.starts_with(UNKNOWN_TEXT)))
    {
        return;
    }
    let last = reader.items(call.positional().last()).pop();
    let (place, handler) = (
        reader.place(call.receiver(), call, derive),
        reader.handler(last, call),
    );
    paths
        .iter()
        .for_each(|path| reader.route(call, place.clone(), verb, path, handler));
}

fn mount<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    // What comes before a router is its path, unless it is middleware.
    let first = call.nth(0).filter(|_| call.nth(1).is_some());
    let has_path =
        !reader.texts(first).is_empty() || first.is_some_and(|first| is_setting(reader, first));
    let prefixes = reader.parts(first.filter(|_| has_path));
    let parent = reader.place(call.receiver(), call, derive);
    for argument in call.positional().skip(usize::from(has_path)) {
        for child in reader.items(Some(argument)) {
            if reader.inspector.comes_from(child, &PACKAGES) {
                let child = reader.place(Some(child), call, derive).router;
                prefixes
                    .iter()
                    .for_each(|prefix| reader.mount(parent.clone().under(prefix), child));
            }
        }
    }
}

/// Whether an argument is a computed path, such as `config.prefix`, by the name that it has.
fn is_setting<'a>(reader: &mut Reader<'_, 'a>, site: Site<'a>) -> bool {
    let name = match site.expr() {
        Expr::Parameter { function, index } => site
            .facts()
            .parameters(function)
            .get(index as usize)
            .map_or("", |it| site.facts().name(it.name)),
        _ => last_name(site),
    };
    let name = name.to_lowercase();
    ["path", "prefix", "base", "url", "root"]
        .iter()
        .any(|word| name.contains(word))
        && reader.function(Some(site)).is_none()
}
