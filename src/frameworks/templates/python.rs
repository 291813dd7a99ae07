//! Django's templates and Jinja: the views that render them, and the filters and tags that they use.

use super::mark;
use crate::extract::Role;
use crate::frameworks::call::Call;
use crate::frameworks::reader::Reader;
use crate::model::Position;
use crate::resolve::Def;

#[rustfmt::skip]
const RENDERERS: [&str; 9] = [
    "render", "render_template", "render_to_string", "render_to_response", "stream_template",
    "get_template", "TemplateResponse", "SimpleTemplateResponse", "inclusion_tag",
];
/// The decorators that give a function to templates.
#[rustfmt::skip]
const REGISTRARS: [&str; 9] = [
    "filter", "simple_tag", "inclusion_tag", "simple_block_tag", "tag",
    "template_filter", "template_global", "app_template_filter", "app_template_global",
];

pub fn visit(reader: &mut Reader) {
    reader.each_call(visit_call);
    let file = reader.file();
    for (id, definition) in file.facts().definitions() {
        let field = Def { id, ..file };
        if definition.role == Role::Variable && field.name().text.ends_with("template_name") {
            let (class, value) = (
                reader.inspector.parent(field),
                reader.inspector.written_value(field),
            );
            if class.role() == Role::Type
                && let Some(name) = reader.text(value)
            {
                reader.render(&Call::placeholder(class, Position::default()), &name, &[""]);
            }
        }
    }
}

fn visit_call<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if let Some(path) = mark(call, "member") {
        if let Some(function) = path.strip_suffix("()").filter(|it| !it.contains('.')) {
            return reader.call_helper(call, function);
        }
        return reader.call_members(call, path, |name| vec![name.to_owned()]);
    }
    if REGISTRARS.contains(&call.name) && call.decorates_function() && call.receiver().is_some() {
        let given = if call.name == "inclusion_tag" {
            call.labelled("name")
        } else {
            call.labelled("name").or(call.nth(0))
        };
        let name = reader
            .text(given)
            .unwrap_or(call.from.name().text.to_owned());
        reader.listen(reader.helper(&name), call.from);
    }
    if !RENDERERS.contains(&call.name) {
        return;
    }
    let labelled = ["template_name", "name", "template"]
        .into_iter()
        .filter_map(|it| call.labelled(it));
    let Some(name) = call
        .positional()
        .take(2)
        .chain(labelled)
        .find_map(|it| reader.inspector.text(it))
    else {
        return;
    };
    if let Some(template) = reader.render(call, &name, &[""]) {
        for (label, site) in call.arguments() {
            if matches!(label, "" | "context") {
                reader.give_all(template, Some(site));
            } else {
                let value = reader.inspector.value(site);
                reader.give(template, label, value);
            }
        }
    }
}
