//! What Nuxt imports without being told: composables, utilities and components. And its middleware,
//! named by its file.

use super::channel::Channel;
use super::contributions::{Audience, Message, Signal};
use super::reader::Reader;
use crate::extract::{DefId, Expr, Role};
use crate::model::{NodeKind, Rule, path, words};
use crate::resolve::{Def, Meaning, Value};

pub fn visit(reader: &mut Reader) {
    let Some(root) = reader.application_folder("nuxt", "nuxt.config") else {
        return;
    };
    let inside = reader.path()[root.len()..].trim_start_matches('/');
    let inside = inside.strip_prefix("app/").unwrap_or(inside);
    // The server and the pages see different names.
    let side = if path::is_within(inside, "server") {
        "server"
    } else {
        "app"
    };
    let channel = |side: &str, name: &str| Channel::named(&["nuxt", root, side, name]);
    for (name, def) in offered(reader, inside) {
        reader.listen(
            channel(
                if inside.starts_with("shared/") {
                    "shared"
                } else {
                    side
                },
                &name,
            ),
            def,
        );
    }
    reader.each_call(|reader, call| {
        let is_unknown = |meaning| matches!(meaning, Meaning::Value(Value::Unknown));
        if matches!(call.callee().expr(), Expr::Name { .. })
            && is_unknown(reader.inspector.meaning(call.callee()))
        {
            let name = call.name.strip_prefix("Lazy").unwrap_or(call.name);
            let channels = [channel(side, name), channel("shared", name)];
            let signal = Signal {
                audience: Audience::One,
                ..Signal::to(channels, Rule::AutoImport)
            };
            reader.send_message(call, Message::Signal(signal));
        }
        if call.name == "defineNuxtRouteMiddleware" && path::parent(inside) == "middleware" {
            let function = reader.function(call.nth(0));
            reader.declare(NodeKind::Function, path::stem(inside), call.at, function);
        }
    });
}

/// What a file offers, by the names that others use.
fn offered<'a>(reader: &mut Reader<'_, 'a>, inside: &str) -> Vec<(String, Def<'a>)> {
    let file = reader.file();
    let default = reader.inspector.exported_definition(file, "default");
    if let Some(component) = inside.strip_prefix("components/") {
        return Vec::from_iter(default.map(|def| (component_name(component), def)));
    }
    if !["composables", "utils", "server/utils", "shared/utils"].contains(&path::parent(inside)) {
        return Vec::new();
    }
    let names = file.facts().definitions().filter(|&(id, it)| {
        id != DefId::FILE && it.parent == DefId::FILE && it.role != Role::Statement
    });
    let named = |(id, _)| {
        let name = Def { id, ..file }.name().text;
        let def = reader.inspector.exported_definition(file, name)?;
        Some((
            if name == "default" {
                camel_case(path::stem(inside))
            } else {
                name.to_owned()
            },
            def,
        ))
    };
    names.filter_map(named).collect()
}

fn camel_case(stem: &str) -> String {
    let mut parts = stem.split('-');
    parts.next().unwrap_or_default().to_owned() + &parts.map(words::capitalised).collect::<String>()
}

/// `base/foo/Button.vue` is `BaseFooButton`. A folder that the file's name repeats counts once.
fn component_name(file: &str) -> String {
    let pascal_case = |name: &str| words::capitalised(&camel_case(name));
    let own = if path::stem(file) == "index" {
        String::new()
    } else {
        pascal_case(path::stem(file))
    };
    let folders: Vec<String> = path::parent(file).split('/').map(pascal_case).collect();
    let kept = (0..folders.len())
        .find(|&start| own.starts_with(&folders[start..].concat()))
        .unwrap_or(folders.len());
    folders[..kept].concat() + &own
}
