//! The JavaScript side of React Native and Expo: calls on native modules, native components, and
//! listeners.

use super::Host;
use crate::extract::Expr;
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Listener, Message, Offered, Signal};
use crate::frameworks::reader::Reader;
use crate::model::{NodeKind, Rule};
use crate::resolve::{Site, Value};

const PACKAGES: [&str; 3] = ["react-native", "expo", "expo-modules-core"];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if let Some((host, name)) = view(reader, call) {
        let rule = if host == Host::Expo {
            Rule::ExpoModuleExtract
        } else {
            Rule::FabricNativeImpl
        };
        if let Some(node) = reader.declare(NodeKind::Component, &name, call.at, None) {
            reader.send_from(
                node,
                call,
                Message::Signal(Signal::to([host.view(&name)], rule)),
            );
            reader.offer(
                Channel::of_value(call.site),
                Offered::Function(Listener { name, node }),
            );
        }
    } else if matches!(call.name, "addListener" | "once") {
        listen(reader, call);
    } else if call.name.starts_with(char::is_uppercase) {
        let views = reader
            .inspector
            .origins(call.callee())
            .into_iter()
            .filter_map(|origin| call.inner(origin));
        let channels = views
            .filter(|made| view(reader, made).is_some())
            .map(|made| Channel::of_value(made.site))
            .collect();
        reader.send(call, channels, Rule::JsxRender);
    } else if let Some(receiver) = call.receiver() {
        for (host, module) in modules(reader, call, receiver) {
            let rule = if host == Host::Expo {
                Rule::ExpoModuleExtract
            } else {
                Rule::RnNativeModule
            };
            reader.send(call, vec![host.method(&module, call.name)], rule);
            reader.settle(call);
        }
    }
}

/// The native component that a call asks for.
fn view<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<(Host, String)> {
    let host = match call.name {
        "codegenNativeComponent" | "requireNativeComponent" => Host::ReactNative,
        "requireNativeViewManager" | "requireNativeView" => Host::Expo,
        _ => return None,
    };
    Some((host, reader.text(call.nth(0))?))
}

/// The native modules that a value may be.
fn modules<'a>(
    reader: &mut Reader<'_, 'a>,
    call: &Call<'a>,
    site: Site<'a>,
) -> Vec<(Host, String)> {
    // Most receivers are plainly something else. A module with a declared type is an instance of
    // that.
    let value = reader.inspector.value(site);
    let may_be = |value: &Value| match value {
        Value::Instance(def, _) => !def.is_stub() && def.role().has_members(),
        _ => matches!(value, Value::Outside(_) | Value::Unknown | Value::Both(_)),
    };
    if !value.alternatives().iter().any(may_be)
        || reader
            .inspector
            .called(call.site)
            .is_some_and(|def| def.get().value.is_some())
    {
        return Vec::new();
    }
    let origins = reader.inspector.origins(site);
    let mut modules: Vec<_> = origins
        .into_iter()
        .filter_map(|origin| module(reader, call, origin))
        .collect();
    modules.dedup();
    modules
}

fn module<'a>(
    reader: &mut Reader<'_, 'a>,
    beside: &Call<'a>,
    origin: Site<'a>,
) -> Option<(Host, String)> {
    let (host, name, source) = match (origin.expr(), beside.inner(origin)) {
        (_, Some(call)) => {
            let host = match (call.name, call.receiver().map(last_name)) {
                ("get" | "getEnforcing", Some("TurboModuleRegistry")) => Host::ReactNative,
                ("requireNativeModule" | "requireOptionalNativeModule", _) => Host::Expo,
                _ => return None,
            };
            (host, reader.text(call.nth(0))?, call.callee())
        }
        (Expr::Member { object, .. }, _) => (
            host_of(origin.site(object))?,
            last_name(origin).to_owned(),
            origin.site(object),
        ),
        (Expr::Apply { base, arguments }, _) => (
            host_of(origin.site(base))?,
            reader.text(origin.sites(arguments).next())?,
            origin.site(base),
        ),
        _ => return None,
    };
    reader
        .inspector
        .comes_from(source, &PACKAGES)
        .then_some((host, name))
}

fn host_of(modules: Site) -> Option<Host> {
    match last_name(modules) {
        "NativeModules" => Some(Host::ReactNative),
        "NativeModulesProxy" => Some(Host::Expo),
        _ => None,
    }
}

/// On one of React Native's emitters, on one of Expo's modules, or on an emitter that was made for
/// one.
fn listen<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<()> {
    let (receiver, listener) = (call.receiver()?, call.nth(1)?);
    let (event, origin) = (reader.text(call.nth(0))?, reader.inspector.origin(receiver));
    if last_name(origin).ends_with("EventEmitter")
        && reader.inspector.comes_from(receiver, &["react-native"])
    {
        reader.subscribe(Host::ReactNative.event("", &event), listener);
        return Some(());
    }
    let wrapped = call
        .inner(origin)
        .filter(|made| made.name.ends_with("EventEmitter"))
        .and_then(|made| made.nth(0));
    for (host, module) in modules(reader, call, wrapped.unwrap_or(receiver)) {
        reader.subscribe(host.event(&module, &event), listener);
    }
    Some(())
}
