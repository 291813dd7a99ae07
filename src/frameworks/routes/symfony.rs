//! Symfony's `#[Route]` attributes, which Drupal has too.

use crate::extract::Role;
use crate::frameworks::call::Call;
use crate::frameworks::contributions::{Place, Style};
use crate::frameworks::reader::Reader;

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if !call.name.eq_ignore_ascii_case("Route")
        || !call.is_decorator()
        || !reader.imports("Symfony")
    {
        return;
    }
    let (handler, outer) = match call.from.role() {
        Role::Function => {
            let class = reader.inspector.parent(call.from);
            (call.from, call.decorator_of(class, call.name))
        }
        // On a class it is a prefix, unless no method has a route.
        _ => {
            let mut methods = reader.inspector.methods(call.from);
            let is_prefix = methods.any(|method| call.decorator_of(method, call.name).is_some());
            match reader.inspector.method(call.from, "__invoke") {
                Some(method) if !is_prefix => (method, None),
                _ => return,
            }
        }
    };
    let [prefix, path] =
        [outer, Some(*call)].map(|it| reader.part(it.and_then(|it| it.argument(0, &["path"]))));
    let [start, name] =
        [outer, Some(*call)].map(|it| reader.text(it.and_then(|it| it.argument(1, &["name"]))));
    let name = name.map(|name| start.unwrap_or_default() + &name);
    let (mut verbs, place) = (
        reader.verbs(call.labelled("methods")),
        Place::default().under(&prefix),
    );
    let is_drupal = call
        .enclosing()
        .any(|it| it.role() == Role::Namespace && it.name().text == "Drupal");
    reader.naming(name, |reader| {
        if is_drupal {
            return reader.route_as(
                Style::VerbLast,
                call,
                place,
                &verbs.join(","),
                &path,
                [handler],
            );
        }
        verbs.extend(verbs.is_empty().then_some("ANY"));
        for verb in verbs {
            reader.route(call, place.clone(), verb, &path, [handler]);
        }
    });
}
