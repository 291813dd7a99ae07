//! Gin, chi, gorilla/mux and `net/http`, with Echo and Fiber, which read the same.

use super::Step;
use crate::frameworks::call::Call;
use crate::frameworks::reader::Reader;
use crate::frameworks::urls::verb_of;

const FRAMEWORKS: [&str; 5] = [
    "github.com/gin-gonic/gin",
    "github.com/go-chi/chi",
    "github.com/gorilla/mux",
    "github.com/labstack/echo",
    "github.com/gofiber/fiber",
];
const ROUTER_TYPES: [&str; 8] = [
    "Engine",
    "RouterGroup",
    "IRouter",
    "IRoutes",
    "Router",
    "Mux",
    "Group",
    "App",
];

fn derive<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Step {
    match call.name {
        // chi's `Group` takes only a function.
        "Group" | "Route" | "PathPrefix" | "Path" => Step::Group(reader.part(call.first_value())),
        _ => Step::Same,
    }
}

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let is_standard = matches!(call.name, "Handle" | "HandleFunc");
    let is_other = matches!(
        call.name,
        "Handler"
            | "HandlerFunc"
            | "Method"
            | "MethodFunc"
            | "Match"
            | "Methods"
            | "Mount"
            | "Route"
            | "Group"
    );
    if !is_standard && !is_other && verb_of(call.name).is_none() {
        return reader.pass_routers(call, &ROUTER_TYPES, &FRAMEWORKS, derive);
    }
    if !(reader.is_from(call, &FRAMEWORKS) || is_standard && reader.is_from(call, &["net/http"])) {
        return;
    }
    match call.name {
        "Mount" => {
            let (child, prefix) = (
                reader.place(call.nth(1), call, derive).router,
                reader.part(call.nth(0)),
            );
            let parent = reader.place(call.receiver(), call, derive).under(&prefix);
            reader.mount(parent, child);
        }
        "Route" | "Group"
            if reader.is_from(call, &["github.com/go-chi/chi", "github.com/gofiber/fiber"]) =>
        {
            let (parent, function) = (
                reader.place(Some(call.site), call, derive),
                reader.function(call.positional().last()),
            );
            reader.mount_function(parent, function);
        }
        "Route" | "Group" => {}
        // gorilla names the verbs anywhere in the chain of a route.
        _ => {
            let chain = call.chain().take_while(|link| link.name != "Subrouter");
            let named = chain
                .clone()
                .filter(|link| link.name == "Methods")
                .flat_map(Call::positional);
            let verbs = named.flat_map(|verb| reader.verbs(Some(verb))).collect();
            let is_registration = |link: &Call| {
                link.name.starts_with("Handle")
                    || (link.site == call.site && call.name != "Methods")
            };
            if let Some(link) = chain.into_iter().find(is_registration) {
                register(reader, &link, verbs);
            }
        }
    }
}

fn register<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, mut verbs: Vec<&'static str>) {
    let is_led = verb_of(call.name).is_none() && call.nth(2).is_some();
    let leading = reader.verbs(call.nth(0).filter(|_| is_led));
    let written = match call.name {
        // The end of a chain that has given the path.
        "Handler" | "HandlerFunc" if call.nth(0).is_some() => String::new(),
        // `c.Get(key)` takes no handler.
        _ if call.nth(1).is_none() => return,
        _ => reader.part(call.nth(usize::from(is_led))),
    };
    // Since Go 1.22 a pattern may start with its verb.
    let (verb, path) = written
        .split_once(' ')
        .map_or((None, written.as_str()), |(verb, path)| {
            (verb_of(verb), path)
        });
    let place = reader.place(call.receiver(), call, derive);
    if path.is_empty() && place.prefix.is_empty() && verb_of(call.name).is_none() {
        return;
    }
    verbs.extend(leading.into_iter().chain(verb).chain(verb_of(call.name)));
    verbs.extend(verbs.is_empty().then_some("ANY"));
    // Echo has its middleware after the handler, and the others before.
    let is_echo = reader.is_from(call, &["github.com/labstack/echo"]);
    let handler = reader.handler(
        if is_echo {
            call.nth(1)
        } else {
            call.positional().last()
        },
        call,
    );
    if handler.is_some() || verb_of(call.name).is_none() || path.starts_with('/') || path.is_empty()
    {
        verbs
            .iter()
            .for_each(|verb| reader.route(call, place.clone(), verb, path, handler));
    }
}
