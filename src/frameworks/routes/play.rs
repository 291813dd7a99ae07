//! Play's `conf/routes`, and the `*.routes` files that it mounts.

use crate::frameworks::call::Call;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::Place;
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;
use crate::model::path;

/// `staff.routes` is the router `staff.Routes`.
fn router(package: &str) -> Channel {
    Channel::named(&["play", package])
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let Some(verb) = reader.text(call.labelled("verb")) else {
        return;
    };
    let (path, action) = (
        reader.part(call.labelled("path")),
        reader.part(call.labelled("handler")),
    );
    let place = Place::of(router(
        path::file_name(reader.path()).trim_end_matches(".routes"),
    ));
    let Some((owner, last)) = action.trim_start_matches('@').rsplit_once('.') else {
        return;
    };
    if let Some(verb) = verb_of(&verb) {
        let class = reader
            .inspector
            .at_path("jvm", &owner.split('.').collect::<Vec<_>>());
        let handler = class.and_then(|class| reader.inspector.method(class, last));
        reader.route(call, place, verb, &path, handler);
    } else if last == "Routes" {
        reader.mount(place.under(&path), router(owner));
    }
}
