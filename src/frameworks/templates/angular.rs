//! Angular. A template sees the members of its component, and all components, directives and pipes
//! by their selectors and names.

use super::mark;
use crate::extract::{Flags, Role};
use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::reader::Reader;
use crate::model::{EdgeKind, Rule, path};
use crate::resolve::{Def, Value};

fn selector(label: &str, name: &str) -> Channel {
    Channel::named(&["angular", label, name])
}

pub fn visit(reader: &mut Reader) {
    let is_template = reader.path().ends_with(".html");
    if !is_template && !reader.imports("@angular/") {
        return;
    }
    let component = is_template.then(|| component_beside(reader)).flatten();
    reader.each_call(|reader, call| {
        if let Some(path) = mark(call, "member") {
            let inline = Some(call.from).filter(|it| it.role() == Role::Type);
            bind(reader, call, component.or(inline), path);
        } else if let Some(name) = mark(call, "tag") {
            reader.send_to_one(call, selector("tag", name), Rule::TemplateRender);
        } else if let Some(name) = mark(call, "attribute") {
            reader.send_to_one(call, selector("attribute", name), Rule::TemplateHelper);
        } else if matches!(call.name, "Component" | "Directive" | "Pipe") && call.is_decorator() {
            declare(reader, call);
        }
    });
}

/// The component in the script of the same name, if this is its template.
fn component_beside<'a>(reader: &mut Reader<'_, 'a>) -> Option<Def<'a>> {
    let name = path::file_name(reader.path());
    let stem = name.trim_end_matches(".html").trim_end_matches(".ng");
    let script = reader.inspector.file_beside(&format!("{stem}.ts"))?;
    reader
        .inspector
        .types_in(script)
        .into_iter()
        .find(|&class| {
            let options = reader
                .top()
                .decorator_of(class, "Component")
                .and_then(|it| it.nth(0));
            let url = reader.field(options, "templateUrl");
            reader
                .text(url)
                .is_some_and(|url| url.trim_start_matches("./") == name)
        })
}

fn declare<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let [selectors, name, url] = ["selector", "name", "templateUrl"].map(|name| {
        let given = reader.field(call.nth(0), name);
        reader.text(given)
    });
    if let Some(template) = url.and_then(|url| reader.inspector.file_beside(&url)) {
        reader.link(call, EdgeKind::Calls, template, Rule::TemplateRender);
    }
    if let Some((name, transform)) = name.zip(reader.inspector.method(call.from, "transform")) {
        reader.listen(reader.helper(&name), transform);
    }
    // Of `button[appSave][type]`, the first attribute tells it from others.
    for one in selectors.iter().flat_map(|it| it.split(',')).map(str::trim) {
        let channel = match one.split_once('[') {
            Some((_, rest)) => selector("attribute", rest.split(']').next().unwrap_or(rest)),
            None => selector("tag", one),
        };
        reader.listen(channel, call.from);
    }
}

/// Follows a path such as `shelf.books[].lend()` from the component.
fn bind<'a>(
    reader: &mut Reader<'_, 'a>,
    call: &Call<'a>,
    component: Option<Def<'a>>,
    path: &'a str,
) {
    let mut value = component.map_or(Value::Unknown, Value::This);
    for step in path.split('.') {
        let (name, mut suffixes) = step.split_at(step.find(['(', '[']).unwrap_or(step.len()));
        let (call, is_called) = (Call { name, ..*call }, suffixes.starts_with('('));
        let found = reader.inspector.member_of(value, call.from.word(name));
        match found.and_then(|(meaning, _)| meaning.first()) {
            Some(member) => {
                let kind = match is_called || member.is(Flags::GETTER) {
                    true => EdgeKind::Calls,
                    false => EdgeKind::References,
                };
                reader.link(&call, kind, member, Rule::TemplateBinding);
            }
            None if is_called && !value.is_known() => reader.add_possible(&call),
            None => {}
        }
        value = found.map_or(Value::Unknown, |(_, value)| value);
        while let Some((suffix, rest)) = suffixes.split_at_checked(2) {
            value = match suffix {
                "()" => reader.inspector.result_of_calling(value),
                _ => reader.inspector.element(call.from, value),
            };
            suffixes = rest;
        }
    }
}
