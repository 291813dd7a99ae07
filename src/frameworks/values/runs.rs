//! A call of a value leads to the functions that the value may be.

use super::sources::{self, Part};
use crate::extract::{Expr, Flags};
use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Audience, Message, Signal};
use crate::frameworks::reader::Reader;
use crate::model::Rule;
use crate::resolve::{Called, Site, Value};

/// The methods by which a function is run as an object.
const RUNNERS: [&str; 4] = ["call", "apply", "invoke", "Invoke"];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(called) = called_value(reader, call) else {
        return;
    };
    let mut found = sources::find(reader, called, Part::Whole);
    // What a lambda calls, the symbol around it calls already.
    let (file, source) = (reader.file(), reader.inspector.node_around(call.from));
    found.functions.retain(|&function| {
        function.node().is_some()
            || function.unit.file != file.unit.file
            || reader.inspector.node_around(function) != source
    });
    if !found.functions.is_empty() {
        let own = Channel::of_value(call.site);
        found
            .functions
            .into_iter()
            .for_each(|function| reader.listen(own, function));
        found.ports.push(own.into());
    }
    if found.ports.is_empty() {
        return;
    }
    // `retry(fn)` must not join all of its callers to all of their callbacks.
    let audience = Audience::UnlessPassed(found.passed);
    let signal = Signal {
        ports: found.ports,
        namesakes: Vec::new(),
        audience,
        rule: Rule::Callback,
    };
    reader.send_message(call, Message::Signal(signal));
}

/// The value that a call runs, unless the call names a function.
fn called_value<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Site<'a>> {
    if call.is_settings() || matches!(call.site.expr(), Expr::New { .. }) {
        return None;
    }
    let called = reader.inspector.what_is_called(call.site);
    if let Some(receiver) = call.receiver() {
        let method = reader.inspector.called_anywhere(call.site);
        let value = reader.inspector.value(receiver);
        // Java: `task.run()`, where a lambda can stand for the interface.
        let is_only_method = method.is_some_and(|it| it.is(Flags::SIGNATURE | Flags::ABSTRACT))
            && matches!(value, Value::Instance(..))
            && reader.inspector.is_function(value);
        if is_only_method || (called != Called::Named && RUNNERS.contains(&call.name)) {
            return Some(receiver);
        }
    }
    let has_node = |reader: &mut Reader<'_, 'a>| {
        reader
            .inspector
            .called(call.site)
            .is_none_or(|it| it.node().is_some())
    };
    (called == Called::Value || !has_node(reader)).then(|| call.written_callee())
}
