//! Spring's annotated controllers, in Java and Kotlin.

use crate::frameworks::call::Call;
use crate::frameworks::contributions::Place;
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::resolve::Value;

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(kind) = call
        .name
        .strip_suffix("Mapping")
        .filter(|&kind| kind == "Request" || verb_of(kind).is_some())
    else {
        return;
    };
    let class = reader.inspector.parent(call.from);
    // A Feign client describes the requests that it makes in the same words.
    if !call.decorates_function() || call.decorator_of(class, "FeignClient").is_some() {
        return;
    }
    let mut verbs = reader.verbs(call.labelled("method"));
    verbs.extend(verbs.is_empty().then(|| verb_of(kind).unwrap_or("ANY")));
    let classes = reader.inspector.classes(Value::This(class));
    let mapping = classes
        .into_iter()
        .find_map(|class| call.decorator_of(class, "RequestMapping"));
    let paths = paths_of(reader, Some(*call));
    for prefix in paths_of(reader, mapping) {
        for (path, verb) in paths
            .iter()
            .flat_map(|path| verbs.iter().map(move |verb| (path, verb)))
        {
            reader.route(
                call,
                Place::default().under(&prefix),
                verb,
                path,
                Some(call.from),
            );
        }
    }
}

/// Kotlin lists several as arguments of their own.
fn paths_of<'a>(reader: &mut Reader<'_, 'a>, mapping: Option<Call<'a>>) -> Vec<String> {
    let given = mapping
        .into_iter()
        .flat_map(Call::arguments)
        .filter(|(label, _)| matches!(*label, "" | "value" | "path"));
    let paths: Vec<String> = given
        .flat_map(|(_, site)| reader.parts(Some(site)))
        .collect();
    if paths.is_empty() {
        reader.parts(None)
    } else {
        paths
    }
}
