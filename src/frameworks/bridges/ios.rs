//! React Native's modules and views in Objective-C, whose macros extraction keeps as decorators.

use super::{Host, selectors};
use crate::extract::{Flags, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::reader::Reader;
use crate::model::{EdgeKind, NodeKind, Position, Rule};
use crate::resolve::{Def, Value};

/// `holder` is an `@implementation`, or the `@interface` that exports a Swift class.
pub fn class<'a>(reader: &mut Reader<'_, 'a>, holder: Def<'a>) {
    if holder.semantics().bridge.is_none() {
        return;
    }
    let (class, own) = (reader.inspector.open_type(holder), holder.name().text);
    if holder.role() == Role::Extension && is_component_view(reader, holder) {
        let names = [
            Some(own),
            own.strip_suffix("ComponentView")
                .or(own.strip_suffix("View")),
        ];
        names
            .into_iter()
            .flatten()
            .for_each(|name| reader.listen(Host::ReactNative.view(name), class));
    }
    let Some(name) = module_name(reader, holder) else {
        return;
    };
    let classes = reader.inspector.classes(Value::This(holder));
    if classes
        .iter()
        .flat_map(|class| class.sites(class.get().supertypes))
        .any(|it| last_name(it).ends_with("ViewManager"))
    {
        let (view, at) = (
            name.strip_suffix("Manager").unwrap_or(&name),
            reader.start_of(holder),
        );
        reader.listen(Host::ReactNative.view(view), class);
        reader.declare(NodeKind::Component, view, at, Some(class));
    }
    let methods: Vec<Def> = reader
        .inspector
        .methods(holder)
        .filter(|method| !method.is(Flags::STATIC))
        .collect();
    let has_spec = methods
        .iter()
        .any(|method| method.name().text == "getTurboModule:");
    for &method in &methods {
        let exporter = reader
            .top()
            .decorators_of(method)
            .find(|it| it.name.starts_with("RCT_"));
        let remapped = reader.text(
            exporter
                .filter(|it| it.name.contains("REMAP"))
                .and_then(|it| it.nth(0)),
        );
        // A module with a spec may have plain methods, which go by the first word of their selector
        // too.
        let is_alone = || {
            methods
                .iter()
                .all(|&other| other == method || first_word(other) != first_word(method))
        };
        if exporter.is_some() || (has_spec && is_alone()) {
            reader.listen(
                Host::ReactNative.method(&name, remapped.as_deref().unwrap_or(first_word(method))),
                method,
            );
        }
        if exporter.is_some_and(|it| it.name.starts_with("RCT_EXTERN")) {
            let swift = reader
                .inspector
                .at_path("swift", &[own])
                .map(|class| Value::Instance(class, &[]));
            if let Some(target) =
                swift.and_then(|class| selectors::swift_method(reader, class, method.name().text))
            {
                reader.link(
                    &Call::placeholder(method, Position::default()),
                    EdgeKind::Calls,
                    target,
                    Rule::SwiftObjcBridge,
                );
            }
        }
    }
}

fn first_word<'a>(method: Def<'a>) -> &'a str {
    method.name().text.split(':').next().unwrap_or_default()
}

/// Fabric finds a view's class by this method.
fn is_component_view<'a>(reader: &mut Reader<'_, 'a>, holder: Def<'a>) -> bool {
    let class = reader.inspector.open_type(holder);
    class
        .sites(class.get().supertypes)
        .any(|supertype| last_name(supertype) == "RCTViewComponentView")
        || reader
            .inspector
            .methods(holder)
            .any(|method| method.name().text == "componentDescriptorProvider")
}

fn module_name<'a>(reader: &mut Reader<'_, 'a>, holder: Def<'a>) -> Option<String> {
    let top = reader.top();
    let is_exporter = |it: &Call| it.name.starts_with("RCT_EX") && it.name.contains("MODULE");
    if let Some(exporter) = top.decorators_of(holder).find(is_exporter) {
        return reader
            .text(exporter.nth(0))
            .or(Some(holder.name().text.to_owned()));
    }
    let methods: Vec<Def> = reader.inspector.methods(holder).collect();
    if let Some(&method) = methods
        .iter()
        .find(|method| method.name().text == "moduleName")
    {
        let returned = reader.inspector.written_value(method);
        return reader.text(returned);
    }
    let is_extern = |&method: &Def<'a>| {
        top.decorators_of(method)
            .any(|it| it.name.starts_with("RCT_EXTERN"))
    };
    methods
        .iter()
        .any(is_extern)
        .then(|| holder.name().text.to_owned())
}
