//! Expo's modules, which Swift and Kotlin define in the same words.

use super::Host;
use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::contributions::{Listener, Offered};
use crate::frameworks::reader::Reader;

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let is_function = matches!(call.name, "Function" | "AsyncFunction");
    if !is_function && call.name != "View" {
        return;
    }
    let Some(module) = module_around(reader, call) else {
        return;
    };
    if !is_function {
        let class = call.nth(0).map(|class| {
            if let Expr::TypeOf(inner) = class.expr() {
                class.site(inner)
            } else {
                class
            }
        });
        if let Some(view) = class.and_then(|class| reader.inspector.named(class)) {
            reader.listen(Host::Expo.view(&module), view);
        }
        return;
    }
    // What a view or a class exports is called on its instances, not on the module.
    if call
        .blocks()
        .iter()
        .any(|block| matches!(block.name, "View" | "Class"))
    {
        return;
    }
    // Its model has made a method of the call.
    if let Some((name, node)) = reader.text(call.nth(0)).zip(call.from.node()) {
        let channel = Host::Expo.method(&module, &name);
        reader.offer(channel, Offered::Function(Listener { name, node }));
    }
}

/// The name of the module whose class a call is written in: what `Name` gives, or else the class's
/// own.
pub(super) fn module_around<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<String> {
    let class = call.enclosing().find(|def| def.role() == Role::Type)?;
    let definition = reader.inspector.children(class, "definition").next()?;
    let is_own = |name: &&Call| {
        name.name == "Name"
            && name.enclosing().any(|def| def == definition)
            && name
                .blocks()
                .iter()
                .all(|block| block.name == "ModuleDefinition")
    };
    let is_module = class
        .sites(class.get().supertypes)
        .any(|supertype| last_name(supertype).ends_with("Module"));
    let name = reader
        .calls()
        .iter()
        .find(is_own)
        .and_then(|name| name.nth(0));
    match name {
        Some(name) => reader.inspector.text(name),
        None => is_module.then(|| class.name().text.to_owned()),
    }
}
