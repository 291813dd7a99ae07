//! The URLs that templates put into `data-` attributes, for scripts to request.

use crate::extract::Expr;
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Lambda, Message, Offered, Request, Wanted};
use crate::frameworks::reader::Reader;
use crate::model::Rule;
use crate::model::words::capitalised;

const VERBS: [&str; 5] = ["POST", "PUT", "PATCH", "DELETE", "GET"];

fn channel(attribute: &str, verb: &str) -> Channel {
    Channel::named(&["<data attribute>", attribute, verb])
}

/// Only the script knows the verb, so the request is offered with each.
pub(super) fn offer(reader: &mut Reader, attribute: &str, wanted: &Wanted) {
    let host = reader.inspector.node_around(reader.file());
    for verb in VERBS {
        let request = Request {
            verb: verb.to_owned(),
            wanted: wanted.clone(),
        };
        let lambda = Lambda {
            host,
            calls: Vec::new(),
            messages: vec![Message::Request(request)],
        };
        reader.offer(channel(attribute, verb), Offered::Lambda(lambda));
    }
}

/// `fetch(button.dataset.saveUrl, …)`, or a function with the verb in its name.
pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(url) = call
        .nth(0)
        .filter(|it| matches!(it.expr(), Expr::Member { .. }))
    else {
        return;
    };
    if !matches!(url.expr(), Expr::Member { object, .. } if last_name(url.site(object)) == "dataset")
    {
        return;
    }
    let verb = match (call.name, reader.field(call.nth(1), "method")) {
        (_, Some(method)) => reader.verbs(Some(method)).pop(),
        ("fetch", None) if call.nth(1).is_none() => Some("GET"),
        (name, None) => VERBS.into_iter().find(|verb| {
            let lower = verb.to_lowercase();
            name.contains(verb) || name.starts_with(&lower) || name.contains(&capitalised(&lower))
        }),
    };
    if let Some(verb) = verb {
        reader.send_to_one(call, channel(last_name(url), verb), Rule::TemplateUrl);
    }
}
