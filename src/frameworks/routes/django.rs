//! Django's lists of patterns, and the routers of its REST framework.

use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::contributions::{Channel, Place, Style};
use crate::frameworks::reader::{Reader, identity};
use crate::resolve::{Def, Site, Value};

/// A list of patterns is known by its file and the name of what holds it. What a module adds to is `urlpatterns`.
fn list_of(reader: &Reader, holder: Def) -> Channel {
    let name = if holder.role() == Role::Module { "urlpatterns" } else { holder.name().text };
    Channel::named(&["django", reader.evaluator.path(holder.unit), name])
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if call.name == "register" && reader.is_from(call, &["rest_framework"]) {
        let Some(router) = call.receiver().map(|router| reader.evaluator.origin(router)) else { return };
        let (prefix, views) =
            (reader.part(call.argument(0, &["prefix"])), reader.handler(call.argument(1, &["viewset"]), call));
        for rest in ["/", "/<pk>/"] {
            let path = format!("{prefix}{rest}");
            reader.route_as(Style::Pattern, call, Place::of(identity(router)), "", path.trim_start_matches('/'), views);
        }
    } else if is_pattern(reader, call) {
        pattern(reader, call, Place::of(list_of(reader, call.from)));
    }
}

/// In Django's own repository `path` is a variable, made by `partial`.
fn is_pattern<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> bool {
    let is_own = |reader: &mut Reader<'_, 'a>| {
        reader.evaluator.named(call.callee()).is_some_and(|def| reader.evaluator.lies_in(def, &["django"]))
    };
    matches!(call.name, "path" | "re_path" | "url")
        && matches!(call.callee().expr(), Expr::Name { .. } | Expr::Member { .. })
        && call.argument(1, &["view"]).is_some()
        && (reader.evaluator.comes_from(call.callee(), &["django"]) || is_own(reader))
}

fn pattern<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, place: Place) {
    let (path, view) = (reader.part(call.argument(0, &["route"])), call.argument(1, &["view"]));
    let include = view.and_then(|view| call.inner(view)).filter(|include| include.name == "include");
    let Some(included) = include.and_then(|include| include.nth(0)) else {
        let handler = reader.handler(view, call);
        return reader.route_as(Style::Pattern, call, place, "", &path, handler);
    };
    reader.taken.insert(call.site.id);
    let parent = Place { prefix: format!("{}{path}", place.prefix), ..place };
    // `include((patterns, "namespace"))`
    let included = if let Expr::Tuple(items) = included.expr() {
        included.sites(items).next().unwrap_or(included)
    } else {
        included
    };
    if let Expr::Collection { items, .. } = included.expr() {
        for inner in included.sites(items).filter_map(|item| call.inner(item)) {
            if is_pattern(reader, &inner) {
                pattern(reader, &inner, parent.clone());
            }
        }
    } else if let Some(child) = included_list(reader, included) {
        reader.mount(parent, child);
    }
}

fn included_list<'a>(reader: &mut Reader<'_, 'a>, included: Site<'a>) -> Option<Channel> {
    let value = match (reader.evaluator.text(included), included.expr()) {
        (Some(dotted), _) => reader.evaluator.module(included.unit, reader.evaluator.arena.alloc_str(&dotted)),
        _ => reader.evaluator.value(included),
    };
    match (value, included.expr()) {
        (Value::Module(module), _) => Some(list_of(reader, module)),
        (_, Expr::Member { object, .. }) if last_name(included) == "urls" => {
            Some(identity(reader.evaluator.origin(included.site(object))))
        }
        _ => reader.evaluator.named(included).map(|holder| list_of(reader, holder)),
    }
}
