//! Django's lists of patterns, and the routers of its REST framework.

use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Place, Style};
use crate::frameworks::reader::Reader;
use crate::resolve::{Def, Site, Value};

/// The methods that the framework calls on a class's instance to answer a request, by the kind of
/// the route.
const VIEW_ACTIONS: &str = "get post put patch delete head options form_valid form_invalid get_context_data get_object \
    get_success_url get_form_kwargs list create retrieve update destroy perform_create perform_update perform_destroy";
const LIST_ACTIONS: &str = "list create perform_create";
const DETAIL_ACTIONS: &str =
    "retrieve update partial_update destroy perform_update perform_destroy get_object";
const COMMON_ACTIONS: &str = "setup dispatch get_queryset get_serializer_class get_permissions";

/// A view, and if it is a class, those of these methods that the project gives it.
fn with_methods<'a, 'n>(
    reader: &mut Reader<'_, 'a>,
    view: Option<Def<'a>>,
    actions: impl Iterator<Item = &'n str>,
) -> Vec<Def<'a>> {
    let Some(class) = view.filter(|view| view.role() == Role::Type) else {
        return Vec::from_iter(view);
    };
    let mut handlers = vec![class];
    for name in actions.chain(COMMON_ACTIONS.split(' ')) {
        // In Django's own repository, every view would lead to the same few.
        if let Some(method) = reader.inspector.method(class, name)
            && !reader.inspector.lies_in(method, &["django"])
        {
            handlers.push(method);
        }
    }
    handlers
}

/// A route's name, under its module's `app_name`.
fn qualified(reader: &mut Reader, name: &str) -> String {
    let file = reader.file();
    let variable = reader.inspector.children(file, "app_name").next();
    let value = variable.and_then(|variable| reader.inspector.written_value(variable));
    reader
        .text(value)
        .map_or(name.to_owned(), |namespace| format!("{namespace}:{name}"))
}

/// A router's `urls` that no `include` takes are patterns of the list that they are written in.
pub fn bare_routers(reader: &mut Reader) {
    let file = reader.file();
    for used in file
        .facts()
        .uses()
        .iter()
        .filter(|used| last_name(file.site(used.expr)) == "urls")
    {
        let (urls, holder) = (
            file.site(used.expr),
            Def {
                id: used.from,
                ..file
            },
        );
        let Expr::Member { object, .. } = urls.expr() else {
            continue;
        };
        let is_included = reader
            .calls()
            .iter()
            .any(|call| call.name == "include" && call.nth(0).map(first_item) == Some(urls));
        reader.inspector.look_from(holder);
        if !is_included
            && reader
                .inspector
                .comes_from(urls.site(object), &["rest_framework"])
        {
            let router = Channel::of_value(reader.inspector.origin(urls.site(object)));
            reader.mount(Place::of(list_of(reader, holder)), router);
        }
    }
}

/// The patterns in `include((patterns, "namespace"))`.
fn first_item(included: Site) -> Site {
    let Expr::Tuple(items) = included.expr() else {
        return included;
    };
    included.sites(items).next().unwrap_or(included)
}

/// A list of patterns is known by its file and the name of what holds it. What a module adds to is
/// `urlpatterns`.
fn list_of<'a>(reader: &Reader<'_, 'a>, holder: Def<'a>) -> Channel {
    let name = if holder.role() == Role::Module {
        "urlpatterns"
    } else {
        holder.name().text
    };
    Channel::named(&["django", reader.inspector.path(holder), name])
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if call.name == "register" && reader.is_from(call, &["rest_framework"]) {
        let Some(router) = call
            .receiver()
            .map(|router| reader.inspector.origin(router))
        else {
            return;
        };
        let (prefix, views) = (
            reader.part(call.argument(0, &["prefix"])),
            reader.handler(call.argument(1, &["viewset"]), call),
        );
        let base = reader.text(call.argument(2, &["basename"]));
        for (rest, ending, actions) in [
            ("/", "list", LIST_ACTIONS),
            ("/<pk>/", "detail", DETAIL_ACTIONS),
        ] {
            let (path, place) = (
                format!("{prefix}{rest}"),
                Place::of(Channel::of_value(router)),
            );
            let handlers = with_methods(reader, views, actions.split(' '));
            let name = base
                .as_ref()
                .map(|base| qualified(reader, &format!("{base}-{ending}")));
            reader.naming(name, |reader| {
                reader.route_as(
                    Style::Pattern,
                    call,
                    place,
                    "",
                    path.trim_start_matches('/'),
                    handlers,
                )
            });
        }
    } else if is_pattern(reader, call) {
        pattern(reader, call, Place::of(list_of(reader, call.from)));
    }
}

/// In Django's own repository `path` is a variable, made by `partial`.
fn is_pattern<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> bool {
    let is_own = |reader: &mut Reader<'_, 'a>| {
        reader
            .inspector
            .named(call.callee())
            .is_some_and(|def| reader.inspector.lies_in(def, &["django"]))
    };
    matches!(call.name, "path" | "re_path" | "url")
        && matches!(
            call.callee().expr(),
            Expr::Name { .. } | Expr::Member { .. }
        )
        && call.argument(1, &["view"]).is_some()
        && (reader.inspector.comes_from(call.callee(), &["django"]) || is_own(reader))
}

fn pattern<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, place: Place) {
    let (path, view) = (
        reader.part(call.argument(0, &["route"])),
        call.argument(1, &["view"]),
    );
    let include = view
        .and_then(|view| call.inner(view))
        .filter(|include| include.name == "include");
    let Some(included) = include.and_then(|include| include.nth(0)) else {
        // `as_view({"get": "list"})` names the methods itself.
        let given = view
            .and_then(|view| call.inner(view))
            .and_then(|made| made.nth(0));
        let named: Vec<String> = reader
            .pairs(given)
            .into_iter()
            .filter_map(|(_, action)| reader.inspector.text(action))
            .collect();
        let usual = VIEW_ACTIONS.split(' ').filter(|_| named.is_empty());
        let view = reader.handler(view, call);
        let handlers = with_methods(reader, view, named.iter().map(String::as_str).chain(usual));
        let name = reader
            .text(call.labelled("name"))
            .map(|name| qualified(reader, &name));
        return reader.naming(name, |reader| {
            reader.route_as(Style::Pattern, call, place, "", &path, handlers)
        });
    };
    reader.taken.insert(call.site.id);
    let parent = Place {
        prefix: format!("{}{path}", place.prefix),
        ..place
    };
    let included = first_item(included);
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
    let value = match (reader.inspector.text(included), included.expr()) {
        (Some(dotted), _) => reader.inspector.module(included, &dotted),
        _ => reader.inspector.value(included),
    };
    match (value, included.expr()) {
        (Value::Module(module), _) => Some(list_of(reader, module)),
        (_, Expr::Member { object, .. }) if last_name(included) == "urls" => Some(
            Channel::of_value(reader.inspector.origin(included.site(object))),
        ),
        _ => reader
            .inspector
            .named(included)
            .map(|holder| list_of(reader, holder)),
    }
}
