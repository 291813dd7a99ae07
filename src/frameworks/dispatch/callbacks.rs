//! What runs a stored callback leads to the functions that were registered there.

use crate::extract::{Expr, Operation, Role};
use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::Offered;
use crate::frameworks::reader::Reader;
use crate::model::Rule;
use crate::resolve::{Def, Meaning, Site};

/// What the names of the functions that take callbacks start with. Recording every function that is
/// passed anywhere would make linking as large as the program.
const REGISTERING: [&str; 9] = [
    "on",
    "add",
    "set",
    "register",
    "subscribe",
    "listen",
    "watch",
    "observe",
    "connect",
];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    keep(reader, call);
    register(reader, call);
    run(reader, call);
}

fn is_registering(name: &str) -> bool {
    REGISTERING.iter().any(|start| {
        name.get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start))
    })
}

/// The variables that an expression names, if they are the project's.
fn variables<'a>(reader: &mut Reader<'_, 'a>, site: Site<'a>) -> Vec<Def<'a>> {
    let is_name = matches!(site.expr(), Expr::Member { .. } | Expr::Name { .. });
    let Some(Meaning::Found(found)) = is_name.then(|| reader.inspector.meaning(site)) else {
        return Vec::new();
    };
    found
        .candidates
        .iter()
        .map(|candidate| candidate.def)
        .filter(|def| def.role() == Role::Variable && !def.is_stub())
        .collect()
}

/// The parameter that an expression is, if its function is one that registers.
fn registered(site: Site) -> Option<Channel> {
    let Expr::Parameter { function, index } = site.expr() else {
        return None;
    };
    let function = Def {
        unit: site.unit,
        id: function,
    };
    is_registering(function.name().text).then(|| Channel::of_parameter(function, index as usize))
}

/// `this.listeners.add(listener)`, or `append(s.listeners, listener)`, where `listener` is a
/// parameter.
fn keep<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<()> {
    let is_adding = matches!(
        call.name,
        "add" | "Add" | "push" | "append" | "unshift" | "insert"
    );
    let parameter = registered(call.positional().last().filter(|_| is_adding)?)?;
    let list = *variables(reader, call.receiver().or(call.nth(0))?).first()?;
    reader.offer(Channel::of(list), Offered::Relay(parameter.into()));
    Some(())
}

/// `shelf.onChange(repaint)`
fn register<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<()> {
    let taker = is_registering(call.name).then(|| reader.inspector.called(call.site))??;
    for (index, (_, argument)) in call.arguments().enumerate() {
        if let Some(listener) = reader.function(Some(argument)) {
            reader.listen(Channel::of_parameter(taker, index), listener);
        }
    }
    Some(())
}

/// `for (const listener of this.listeners) listener()`, the same with `forEach`, or
/// `this.listener()`.
fn run<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<()> {
    let mut channels = Vec::new();
    if let Expr::Local(local) = call.callee().expr() {
        let list = match call.site.site(local).expr() {
            Expr::Operate(Operation::Element, list) => call.site.site(list),
            Expr::Parameter { function, index: 0 } => call
                .taking(Def {
                    id: function,
                    ..call.from
                })
                .filter(|each| each.name == "forEach")?
                .receiver()?,
            _ => return None,
        };
        channels.extend(variables(reader, list).first().copied().map(Channel::of));
    } else {
        for variable in variables(reader, call.callee()) {
            channels.extend(
                reader
                    .inspector
                    .written_value(variable)
                    .and_then(registered),
            );
        }
    }
    reader.send(call, channels, Rule::Callback);
    Some(())
}
