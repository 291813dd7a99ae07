//! The routers of Django's REST framework, which give a viewset a pattern for each of its actions.

use super::django::{qualified, with_methods};
use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Place, Style};
use crate::frameworks::reader::Reader;
use crate::resolve::{Def, Value};

/// One of the two patterns that a viewset may have by itself.
struct Standard {
    is_detail: bool,
    /// What its name ends in.
    ending: &'static str,
    actions: &'static str,
    /// What the framework's own actions call.
    hooks: &'static str,
}

const STANDARD: [Standard; 2] = [
    Standard {
        is_detail: false,
        ending: "list",
        actions: "list create",
        hooks: "perform_create",
    },
    Standard {
        is_detail: true,
        ending: "detail",
        actions: "retrieve update partial_update destroy",
        hooks: "perform_update perform_destroy get_object",
    },
];

/// A pattern under a viewset's prefix.
struct Pattern<'a> {
    is_detail: bool,
    path: String,
    ending: String,
    handlers: Vec<Def<'a>>,
}

pub fn register<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(router) = call.receiver().map(|it| reader.inspector.origin(it)) else {
        return;
    };
    let prefix = reader.part(call.argument(0, &["prefix"]));
    let views = reader.handler(call.argument(1, &["viewset"]), call);
    let class = views.filter(|views| views.role() == Role::Type);
    let base = reader.text(call.argument(2, &["basename"]));
    let option = call
        .inner(router)
        .and_then(|maker| maker.labelled("trailing_slash"));
    let slash = if reader.truth(option) == Some(false) {
        ""
    } else {
        "/"
    };
    let lookup = ["lookup_url_kwarg", "lookup_field"]
        .into_iter()
        .find_map(|name| setting(reader, class?, name));
    let lookup = format!("<{}>", lookup.as_deref().unwrap_or("pk"));

    let mut patterns = Vec::new();
    for standard in &STANDARD {
        if class.is_none_or(|class| has_any(reader, class, standard)) {
            let methods = standard.actions.split(' ').chain(standard.hooks.split(' '));
            patterns.push(Pattern {
                is_detail: standard.is_detail,
                path: String::new(),
                ending: standard.ending.to_owned(),
                handlers: with_methods(reader, views, methods),
            });
        }
    }
    patterns.extend(
        class
            .into_iter()
            .flat_map(|class| extra_actions(reader, call, class)),
    );
    for Pattern {
        is_detail,
        path,
        ending,
        handlers,
    } in patterns
    {
        let mut steps = vec![&*prefix, if is_detail { &lookup } else { "" }, &path];
        steps.retain(|step| !step.is_empty());
        let path = steps.join("/") + if steps.is_empty() { "" } else { slash };
        let name = base
            .as_ref()
            .map(|base| qualified(reader, &format!("{base}-{ending}")));
        let place = Place::of(Channel::of_value(router));
        reader.naming(name, |reader| {
            reader.route_as(Style::Pattern, call, place, "", &path, handlers)
        });
    }
}

/// The text of a class's attribute, inherited or not.
fn setting<'a>(reader: &mut Reader<'_, 'a>, class: Def<'a>, name: &str) -> Option<String> {
    let classes = reader.inspector.classes(Value::This(class));
    let field = classes
        .into_iter()
        .find_map(|class| reader.inspector.children(class, name).next())?;
    let value = reader.inspector.written_value(field);
    reader.text(value)
}

/// Whether a viewset has one of a pattern's actions. A base that is not known may have any.
fn has_any<'a>(reader: &mut Reader<'_, 'a>, class: Def<'a>, standard: &Standard) -> bool {
    if standard
        .actions
        .split(' ')
        .any(|name| reader.inspector.method(class, name).is_some())
    {
        return true;
    }
    let classes = reader.inspector.classes(Value::This(class));
    let mut bases = classes
        .iter()
        .flat_map(|class| class.sites(class.get().supertypes));
    bases.any(|base| match last_name(base) {
        "ViewSet" | "GenericViewSet" | "ViewSetMixin" | "GenericAPIView" | "APIView"
        | "Generic" => false,
        "ListModelMixin" | "CreateModelMixin" => !standard.is_detail,
        "RetrieveModelMixin" | "UpdateModelMixin" | "DestroyModelMixin" => standard.is_detail,
        name => classes.iter().all(|class| class.name().text != name),
    })
}

/// The methods that are marked `@action`.
fn extra_actions<'a>(
    reader: &mut Reader<'_, 'a>,
    call: &Call<'a>,
    class: Def<'a>,
) -> Vec<Pattern<'a>> {
    let mut methods: Vec<Def> = reader.inspector.methods(class).collect();
    methods.extend(reader.inherited(class, |method| {
        call.decorator_of(method, "action").is_some()
    }));
    let mut patterns = Vec::new();
    for &method in &methods {
        let Some(action) = call.decorator_of(method, "action") else {
            continue;
        };
        let name = method.name().text;
        // `@notes.mapping.delete` answers another verb of the same path.
        let is_mapped = |other: &Def<'a>| {
            let mut mappings = call.decorators_of(*other).filter_map(Call::receiver);
            mappings.any(|mapping| match mapping.expr() {
                Expr::Member { object, .. } => last_name(mapping.site(object)) == name,
                _ => false,
            })
        };
        patterns.push(Pattern {
            is_detail: reader.truth(action.argument(1, &["detail"])) == Some(true),
            path: action
                .labelled("url_path")
                .map_or(name.to_owned(), |it| reader.part(Some(it))),
            ending: reader
                .text(action.labelled("url_name"))
                .unwrap_or(name.replace('_', "-")),
            handlers: [method]
                .into_iter()
                .chain(methods.iter().copied().filter(is_mapped))
                .collect(),
        });
    }
    patterns
}
