//! `setState` leads to the `render` of the same component.

use crate::extract::Expr;
use crate::frameworks::call::Call;
use crate::frameworks::reader::Reader;
use crate::model::{EdgeKind, Rule};
use crate::resolve::Def;

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(receiver) = call
        .receiver()
        .filter(|_| matches!(call.name, "setState" | "forceUpdate"))
    else {
        return;
    };
    let Expr::This(id) = receiver.expr() else {
        return;
    };
    let render = reader.inspector.method(Def { id, ..call.from }, "render");
    if let Some(render) =
        render.filter(|_| reader.inspector.comes_from(receiver, &["react", "preact"]))
    {
        reader.link(call, EdgeKind::Calls, render, Rule::ReactRender);
    }
}
