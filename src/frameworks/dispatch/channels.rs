//! Go's channels: what receives values of one of the project's types listens for that type.

use crate::extract::{Expr, Operation, Role};
use crate::frameworks::modelled;
use crate::frameworks::reader::Reader;
use crate::resolve::{Def, Value};

pub fn visit(reader: &mut Reader) {
    let file = reader.file();
    for used in file.facts().uses() {
        // `<-jobs`, or `range jobs`.
        let Expr::Operate(Operation::Key | Operation::Element, source) =
            file.facts().expr(used.expr)
        else {
            continue;
        };
        let from = Def {
            id: used.from,
            ..file
        };
        reader.inspector.look_from(from);
        if let Value::Instance(stub, &[Value::Instance(message, _)]) =
            reader.inspector.value(file.site(source))
            && stub.is_stub()
            && stub.name().text == "Channel"
            && message.role() == Role::Type
            && !message.is_stub()
        {
            reader.listen(modelled::channel_of_type("go-channel", message), from);
        }
    }
}
