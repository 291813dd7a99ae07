//! The shapes that the JSON of several commands shares.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::model::Node;
use crate::query::lookup::Lookup;
use crate::query::uses::Possible;

pub fn reference(node: &Node) -> Value {
    json!({ "name": node.name, "kind": node.kind, "filePath": node.file_path, "startLine": node.span.start_line })
}

pub fn definition(node: &Node) -> Value {
    with(
        reference(node),
        json!({ "id": node.id, "qualifiedName": node.qualified_name, "language": node.language }),
    )
}

/// Which definitions an answer is about.
pub fn common(symbol: &str, file: Option<&str>, lookup: Option<&Lookup>) -> Value {
    let targets = lookup.map_or(&[][..], |lookup| &lookup.definitions);
    without_nulls(json!({
        "symbol": symbol,
        "targets": Vec::from_iter(targets.iter().map(|target| definition(target))),
        "ambiguous": targets.len() > 1,
        "aggregation": if targets.len() > 1 { "union" } else { "definition" },
        "filteredOut": lookup.is_some_and(|lookup| lookup.is_file_ignored),
        "file": file,
        "note": lookup.and_then(|lookup| lookup.note.as_ref()),
    }))
}

/// Each site once, with the symbol that holds it.
pub fn possible<'p>(sites: impl Iterator<Item = &'p Possible>) -> Vec<Value> {
    let mut seen = FxHashSet::default();
    let distinct =
        sites.filter(|found| seen.insert((found.site.source_key, found.site.at, &found.site.name)));
    let shape = |Possible { within, site, text }: &Possible| {
        let own =
            json!({ "line": site.at.line, "calls": site.name, "doubt": site.doubt, "text": text });
        with(reference(within), without_nulls(own))
    };
    distinct.map(shape).collect()
}

/// One object with the keys of another added.
pub fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(object) = &mut object {
        object.retain(|_, value| !value.is_null());
    }
    object
}
