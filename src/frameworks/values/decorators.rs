//! A decorator is given the function that it decorates, and callers get what it gives back.

use crate::extract::{Flags, Role};
use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::reader::Reader;
use crate::model::{EdgeKind, Rule};
use crate::resolve::{Def, Site, Value};

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if call.decorates_function() {
        if let Some(decorator) = applied(reader, call.site) {
            reader.listen(Channel::of_parameter(decorator, 0), call.from);
        }
    } else if let Some(function) = reader.inspector.called(call.site) {
        let wrapper = function
            .sites(function.get().decorators)
            .find_map(|decorator| {
                let decorator = applied(reader, decorator)?;
                inner_function(reader, decorator)
            });
        if let Some(wrapper) = wrapper {
            reader.link(call, EdgeKind::Calls, wrapper, Rule::Decorator);
        }
    }
}

/// The function that gets the decorated one: `@logged` itself, or what `@retry(3)` gives.
fn applied<'a>(reader: &mut Reader<'_, 'a>, decorator: Site<'a>) -> Option<Def<'a>> {
    let named = reader
        .inspector
        .called(decorator)
        .filter(|def| def.role() == Role::Function)?;
    let has_arguments = reader.top().inner(decorator)?.arguments().next().is_some();
    let first = named.facts().parameters(named.id).first();
    let needs_function = first.is_some_and(|first| {
        !first
            .flags
            .intersects(Flags::OPTIONAL | Flags::VARIADIC | Flags::LABELS)
    });
    if needs_function && !has_arguments {
        return Some(named);
    }
    inner_function(reader, named)
}

/// The function that is written inside another, and that it gives.
fn inner_function<'a>(reader: &mut Reader<'_, 'a>, outer: Def<'a>) -> Option<Def<'a>> {
    let returned = reader.inspector.written_value(outer)?;
    // `return update_wrapper(wrapper, f)`
    let first = reader.top().inner(returned).and_then(|call| call.nth(0));
    [returned].into_iter().chain(first).find_map(|site| {
        let value = reader.inspector.value(site);
        value.alternatives().iter().find_map(|value| match value {
            Value::Function(found) if reader.inspector.parent(found.first()) == outer => {
                Some(found.first())
            }
            _ => None,
        })
    })
}
