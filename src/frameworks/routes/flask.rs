//! Flask and FastAPI, with Quart and Starlette, which read the same.

use super::Step;
use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::contributions::{Mount, Offered, Style};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::resolve::Def;

const PACKAGES: [&str; 4] = ["flask", "quart", "fastapi", "starlette"];

fn prefix_of<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> String {
    let given = call.labelled("url_prefix").or(call.labelled("prefix"));
    reader.part(given.filter(|given| given.expr() != Expr::Nothing))
}

fn derive<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Step {
    let is_new = ["Blueprint", "Router", "Flask", "FastAPI"]
        .iter()
        .any(|ending| call.name.ends_with(ending));
    if is_new {
        Step::New(prefix_of(reader, call))
    } else {
        Step::Same
    }
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let is_mount = matches!(call.name, "register_blueprint" | "include_router" | "mount");
    let is_direct = matches!(
        call.name,
        "add_url_rule"
            | "add_api_route"
            | "add_route"
            | "add_api_websocket_route"
            | "add_websocket_route"
    );
    let is_decorator = call.is_decorator()
        && (verb_of(call.name).is_some()
            || matches!(
                call.name,
                "route" | "api_route" | "trace" | "websocket" | "websocket_route"
            ));
    // A webhook describes a request that the application makes.
    if call
        .receiver()
        .is_some_and(|it| last_name(it) == "webhooks" && matches!(it.expr(), Expr::Member { .. }))
    {
        return;
    }
    if !(is_mount || is_direct || is_decorator) || !reader.is_from(call, &PACKAGES) {
        return;
    }
    let place = reader.place(call.receiver(), call, derive);
    if is_mount {
        let (child, prefix) = match call.name {
            "mount" => (
                call.argument(1, &["app"]),
                reader.part(call.argument(0, &["path"])),
            ),
            _ => (
                call.argument(0, &["blueprint", "router"]),
                prefix_of(reader, call),
            ),
        };
        let (parent, replaces_own) = (place.under(&prefix), call.labelled("url_prefix").is_some());
        for child in child.map_or(Vec::new(), |child| reader.mounted(child, call, derive)) {
            let parent = parent.clone();
            reader.offer(
                child,
                Offered::Mount(Mount {
                    parent,
                    replaces_own,
                }),
            );
        }
        return;
    }
    let view = match call.name {
        "add_url_rule" => call.argument(2, &["view_func"]),
        _ => call.argument(1, &["endpoint"]),
    };
    // A rule without a view only gives a name to one that exists.
    if !is_decorator && view.is_none() {
        return;
    }
    let view = view.map(|view| reader.inspector.origin(view));
    let handler = if is_decorator {
        Some(call.from)
    } else {
        reader.handler(view, call)
    };
    let path = reader.part(call.argument(0, &["rule", "path"]));
    let name = name_of(reader, call, handler);
    reader.naming(name, |reader| {
        for (verb, handler) in endpoints(reader, call, handler) {
            reader.route_as(Style::Strict, call, place.clone(), verb, &path, handler);
        }
    });
}

/// What `url_for` calls a route: its function's name, after that of its blueprint.
fn name_of<'a>(
    reader: &mut Reader<'_, 'a>,
    call: &Call<'a>,
    handler: Option<Def<'a>>,
) -> Option<String> {
    let given = match call.name {
        "add_url_rule" => call.argument(1, &["endpoint"]),
        _ => call.labelled("endpoint").or(call.labelled("name")),
    };
    let own = reader
        .text(given)
        .or(handler.map(|it| it.name().text.to_owned()))?;
    let maker = call.inner(reader.inspector.origin(call.receiver()?));
    match maker.filter(|maker| maker.name.ends_with("Blueprint")) {
        Some(maker) => Some(format!(
            "{}.{own}",
            reader.text(maker.argument(0, &["name"]))?
        )),
        None => Some(own),
    }
}

/// Each verb with what handles it. A class has a method for each of its verbs, or else one for all.
fn endpoints<'a>(
    reader: &mut Reader<'_, 'a>,
    call: &Call<'a>,
    handler: Option<Def<'a>>,
) -> Vec<(&'static str, Option<Def<'a>>)> {
    let (listed, class) = (
        call.labelled("methods"),
        handler.filter(|handler| handler.role() == Role::Type),
    );
    let mut verbs = reader.verbs(listed);
    let own = |name: &str| Some((verb_of(name)?, Some(reader.inspector.method(class?, name)?)));
    let mut methods: Vec<_> = ["get", "post", "put", "patch", "delete"]
        .into_iter()
        .filter_map(own)
        .collect();
    if !methods.is_empty() {
        methods.retain(|(verb, _)| verbs.is_empty() || verbs.contains(verb));
        return methods;
    }
    let default = match call.name {
        name if name.contains("websocket") => "WS",
        "trace" => "TRACE",
        _ if listed.is_some() || class.is_some() => "ANY",
        name => verb_of(name).unwrap_or("GET"),
    };
    verbs.extend(verbs.is_empty().then_some(default));
    verbs.into_iter().map(|verb| (verb, handler)).collect()
}
