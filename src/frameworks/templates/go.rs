//! Go's templates: who executes them and with what, their named parts, and the functions of a
//! `FuncMap`.

use super::mark;
use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::{Channel, Port};
use crate::frameworks::contributions::Offered;
use crate::frameworks::reader::Reader;
use crate::model::Rule;
use crate::resolve::{Def, Value};

const ENDINGS: [&str; 4] = [".html", ".tmpl", ".gohtml", ".gotmpl"];

fn part(name: &str) -> Channel {
    Channel::named(&["go template", name])
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if let Some(path) = mark(call, "member") {
        reader.call_members(call, path, |name| vec![name.to_owned()]);
    } else if let Some(name) = mark(call, "define") {
        reader.listen(part(name), reader.file());
    } else if let Some(name) = mark(call, "block") {
        let is_own = reader
            .calls()
            .iter()
            .any(|it| mark(it, "define") == Some(name));
        if !is_own && template_named(reader, call, name).is_none() {
            reader.send_to_one(call, part(name), Rule::TemplateRender);
        }
    } else if call.name == "FuncMap" {
        for entry in call.positional() {
            if let Expr::Tuple(parts) = entry.expr()
                && let [key, value] = Vec::from_iter(entry.sites(parts))[..]
                && let Some(name) = reader.text(Some(key))
                && let Some(function) = reader
                    .function(Some(value))
                    .or_else(|| reader.inspector.called(value))
            {
                reader.listen(reader.helper(&name), function);
            }
        }
    } else if call.name == "Execute" {
        for name in parsed_files(reader, call) {
            let template = template_named(reader, call, &name);
            template.into_iter().for_each(|it| give(reader, call, it));
        }
    } else if matches!(call.name, "ExecuteTemplate" | "HTML")
        || call.name.to_lowercase().starts_with("render")
    {
        let Some(name) = call.positional().find_map(|it| reader.inspector.text(it)) else {
            return;
        };
        match template_named(reader, call, &name) {
            Some(template) => give(reader, call, template),
            None if call.name == "ExecuteTemplate" => {
                reader.send_to_one(call, part(&name), Rule::TemplateRender)
            }
            None => {}
        }
    }
}

/// The name may have its extension or not.
fn template_named<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, name: &str) -> Option<Def<'a>> {
    match ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        true => reader.render(call, name.trim_start_matches("./"), &[""]),
        false if call.is_settings() || call.name == "ExecuteTemplate" => None,
        false => reader.render(call, name, &ENDINGS),
    }
}

/// The files in `template.Must(template.ParseFiles(…))`, wherever that is kept.
fn parsed_files<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Vec<String> {
    let mut site = call.receiver();
    for _ in 0..4 {
        let Some(origin) = site.map(|it| reader.inspector.origin(it)) else {
            break;
        };
        site = match (origin.expr(), last_name(origin)) {
            (Expr::Nth(inner, _), _) => Some(origin.site(inner)),
            (_, "Must") => call.inner(origin).and_then(|it| it.nth(0)),
            (_, "ParseFiles" | "ParseFS") => {
                let given = call.inner(origin).into_iter().flat_map(Call::positional);
                return given.flat_map(|it| reader.texts(Some(it))).collect();
            }
            _ => None,
        };
    }
    Vec::new()
}

/// The last argument is the template's dot, and its fields or keys are the variables.
fn give<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, template: Def<'a>) {
    let Some(data) = call.positional().last() else {
        return;
    };
    let dot = reader.inspector.value(data);
    let mut values = vec![(String::new(), dot)];
    if let Value::Instance(class, _) = dot {
        for field in reader.inspector.fields(class) {
            let value = reader.inspector.member_of(dot, field.name());
            values.extend(value.map(|(_, value)| (field.name().text.to_owned(), value)));
        }
    }
    for (name, value) in values {
        let Some(class) = value
            .class()
            .filter(|it| it.role() == Role::Type && !it.is_stub())
        else {
            continue;
        };
        // Go's parameters have types, so no other rule has offered these.
        for method in reader.inspector.methods_apart(class) {
            let port = Port {
                channel: super::variable(template, &name),
                member: Some(method.name().hash.into()),
            };
            if let Some(listener) = reader.listener(method) {
                reader.offer(port, Offered::Method(listener));
            }
        }
    }
}
