//! Spring's annotated controllers, in Java and Kotlin.

use crate::extract::Flags;
use crate::frameworks::call::Call;
use crate::frameworks::contributions::Place;
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::resolve::{Def, Value};

/// The verb that an annotation maps, which is `ANY` if its arguments say.
fn verb_in(annotation: &Call) -> Option<&'static str> {
    match annotation.name {
        "RequestMapping" | "HttpExchange" => Some("ANY"),
        name => verb_of(
            name.strip_suffix("Mapping")
                .or(name.strip_suffix("Exchange"))?,
        ),
    }
}

fn is_controller(annotation: &Call) -> bool {
    matches!(annotation.name, "RestController" | "Controller")
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if is_controller(call) && call.is_decorator() {
        let mapping_of = |method| call.decorators_of(method).find(|it| verb_in(it).is_some());
        for method in reader.inherited(call.from, |method| mapping_of(method).is_some()) {
            let name = method.name().text;
            let count = |it: Def| it.facts().parameters(it.id).len();
            let mut own = reader.inspector.children(call.from, name);
            let handler = own.find(|&it| count(it) == count(method)).unwrap_or(method);
            if let Some(mapping) = mapping_of(method) {
                add(reader, call, &mapping, call.from, handler);
            }
        }
    } else if verb_in(call).is_some() && call.decorates_function() {
        let class = reader.inspector.parent(call.from);
        // An interface or a base serves only through its controllers, and a client describes the
        // requests that it makes in the same words.
        if !class.is(Flags::CONTRACT | Flags::ABSTRACT) {
            add(reader, call, call, class, call.from);
        }
    }
}

/// The routes of one mapping of a controller's method, placed `at` a call of this file.
fn add<'a>(
    reader: &mut Reader<'_, 'a>,
    at: &Call<'a>,
    mapping: &Call<'a>,
    class: Def<'a>,
    handler: Def<'a>,
) {
    let classes = reader.inspector.classes(Value::This(class));
    let outer = classes
        .into_iter()
        .find_map(|class| at.decorators_of(class).find(|it| verb_in(it).is_some()));
    let mut verbs = Vec::from_iter(verb_in(mapping).filter(|&verb| verb != "ANY"));
    for annotation in [*mapping].into_iter().chain(outer) {
        verbs.extend(reader.verbs(annotation.labelled("method")));
    }
    verbs.extend(verbs.is_empty().then_some("ANY"));
    verbs.sort_unstable();
    verbs.dedup();
    let paths = paths_of(reader, Some(*mapping));
    for prefix in paths_of(reader, outer) {
        for path in &paths {
            for verb in &verbs {
                reader.route(
                    at,
                    Place::default().under(&prefix),
                    verb,
                    path,
                    Some(handler),
                );
            }
        }
    }
}

/// Kotlin lists several as arguments of their own.
fn paths_of<'a>(reader: &mut Reader<'_, 'a>, mapping: Option<Call<'a>>) -> Vec<String> {
    let given = mapping
        .into_iter()
        .flat_map(Call::arguments)
        .filter(|(label, _)| matches!(*label, "" | "value" | "path" | "url"));
    let paths: Vec<String> = given
        .flat_map(|(_, site)| reader.parts(Some(site)))
        .collect();
    if paths.is_empty() {
        reader.parts(None)
    } else {
        paths
    }
}
