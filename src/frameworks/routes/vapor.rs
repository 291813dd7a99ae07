//! Vapor, whose paths are lists of components.

use super::Step;
use crate::extract::Expr;
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::resolve::{Site, Value};

/// A group may be given middleware in place of a path, so what is no string is left out.
fn components<'a>(
    reader: &mut Reader<'_, 'a>,
    arguments: impl Iterator<Item = Site<'a>>,
) -> String {
    arguments
        .flat_map(|argument| reader.texts(Some(argument)))
        .collect::<Vec<_>>()
        .join("/")
}

fn derive<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Step {
    if matches!(call.name, "grouped" | "group") {
        Step::Group(components(reader, call.positional()))
    } else {
        Step::Same
    }
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let is_known =
        verb_of(call.name).is_some() || matches!(call.name, "on" | "webSocket" | "register");
    let is_client = call
        .receiver()
        .is_none_or(|receiver| last_name(receiver) == "client");
    if !is_known || is_client || !reader.imports("Vapor") {
        return;
    }
    if let Some(collection) = call.labelled("collection") {
        let Value::Instance(class, _) = reader.inspector.value(collection) else {
            return;
        };
        let (parent, boot) = (
            reader.place(call.receiver(), call, derive),
            reader.inspector.method(class, "boot"),
        );
        return reader.mount_function(parent, boot);
    }
    let closure = call
        .positional()
        .last()
        .filter(|last| matches!(last.expr(), Expr::Definition(_)));
    let Some(handler) = call.labelled("use").or(closure) else {
        return;
    };
    let verb = match call.name {
        "on" => reader.verbs(call.nth(0)).pop(),
        "webSocket" => Some("WS"),
        name => verb_of(name),
    };
    let (place, path) = (
        reader.place(call.receiver(), call, derive),
        components(reader, call.positional()),
    );
    let handler = reader.handler(Some(handler), call);
    verb.into_iter()
        .for_each(|verb| reader.route(call, place.clone(), verb, &path, handler));
}
