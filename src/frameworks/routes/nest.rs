//! NestJS: controllers, resolvers, gateways and message handlers.

use crate::extract::Expr;
use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Place, Style};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::model::path;

/// The controllers of an application share a router, known by the folder of its sources.
fn application(reader: &Reader) -> Channel {
    let sources = path::ancestors(reader.path())
        .find(|folder| path::file_name(folder) == "src")
        .unwrap_or_default();
    Channel::named(&["@nestjs", sources])
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let verb = match call.name {
        "Query" => "QUERY",
        "Mutation" => "MUTATION",
        "Subscription" => "SUBSCRIPTION",
        "MessagePattern" => "MESSAGE",
        "EventPattern" => "EVENT",
        "SubscribeMessage" => "WS",
        "Sse" => "GET",
        "setGlobalPrefix" => {
            let (prefix, application) = (reader.part(call.nth(0)), application(reader));
            return reader.mount(Place::default().under(&prefix), application);
        }
        name => verb_of(name).unwrap_or_default(),
    };
    if verb.is_empty() || !call.decorates_function() || !reader.is_from(call, &["@nestjs"]) {
        return;
    }
    if verb_of(verb).is_none() {
        let given = [
            call.nth(0),
            reader.field(call.nth(1), "name"),
            reader.field(call.nth(0), "cmd"),
        ];
        let name = given
            .into_iter()
            .find_map(|site| reader.text(site))
            .unwrap_or(call.from.name().text.to_owned());
        return reader.route_as(
            Style::Topic,
            call,
            Place::default(),
            verb,
            &name,
            Some(call.from),
        );
    }
    let class = reader.inspector.parent(call.from);
    let given = call
        .decorator_of(class, "Controller")
        .and_then(|controller| controller.nth(0));
    let has_options = given.is_some_and(|given| matches!(given.expr(), Expr::Definition(_)));
    let prefixes = if has_options {
        reader.field(given, "path")
    } else {
        given
    };
    for prefix in reader.parts(prefixes) {
        for path in reader.parts(call.nth(0)) {
            reader.route(
                call,
                Place::of(application(reader)).under(&prefix),
                verb,
                &path,
                Some(call.from),
            );
        }
    }
}
