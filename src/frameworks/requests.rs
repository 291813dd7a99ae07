//! Calls that ask for a URL: test clients, `fetch`, links and navigation.

use super::call::{Call, last_name};
use super::contributions::{Message, Request, Wanted};
use super::reader::Reader;
use super::urls::{self, verb_of};
use crate::extract::Expr;
use crate::resolve::{Site, UNKNOWN_TEXT};

const NAVIGATION: [&str; 8] = [
    "react-router",
    "react-router-dom",
    "next",
    "vue-router",
    "$app",
    "@sveltejs/kit",
    "expo-router",
    "@tanstack/react-router",
];
/// What clients put after a verb, as in `getJson`, `GetFromJsonAsync` and `postForEntity`.
const VERB_ENDINGS: [&str; 7] = [
    "Async",
    "Json",
    "From",
    "As",
    "String",
    "ForObject",
    "ForEntity",
];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let asked = navigation(reader, call)
        .map(|url| (String::new(), url))
        .or_else(|| request(reader, call));
    let Some((verb, url)) = asked else { return };
    if let Some(wanted) = route_name(reader, call, url)
        .map(Wanted::Name)
        .or_else(|| path(reader, call, url).map(Wanted::Path))
    {
        reader.send_message(call, Message::Request(Request { verb, wanted }));
    }
}

/// The route whose URL a framework is asked for, as in `reverse("shop:index")` or `posts_path`.
fn route_name<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, url: Site<'a>) -> Option<String> {
    let maker = call.inner(reader.inspector.origin(url))?;
    match maker.name {
        "reverse" | "reverse_lazy" | "route" => reader.text(maker.argument(0, &["viewname"])),
        name if maker
            .receiver()
            .is_none_or(|receiver| matches!(receiver.expr(), Expr::This(_)))
            && reader.inspector.called(maker.site).is_none() =>
        {
            name.strip_suffix("_path")
                .or(name.strip_suffix("_url"))
                .map(str::to_owned)
        }
        _ => None,
    }
}

/// The path that a URL asks of the project's own server.
fn path<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, url: Site<'a>) -> Option<String> {
    let text = reader
        .inspector
        .text(url)
        .or_else(|| formatted(reader, call, url))?;
    let base = base_path(reader, call)?;
    // Laravel's `getJson` and a client with a base need no slash, which elsewhere tells a URL from
    // a key.
    let is_relative = (!base.is_empty() || call.name.ends_with("Json"))
        && text.starts_with(char::is_alphabetic)
        && !text.contains("://");
    (is_relative || text.starts_with('/') && !text.starts_with("//"))
        .then(|| urls::join(&[&base, &text]))
}

/// What `fmt.Sprintf("/loans/%d", id)` and `"/loans/{}".format(id)` give.
fn formatted<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>, url: Site<'a>) -> Option<String> {
    let maker = call.inner(reader.inspector.origin(url))?;
    let is_formatter = matches!(maker.name, "Sprintf" | "sprintf" | "format" | "formatted");
    let template = maker
        .receiver()
        .into_iter()
        .chain(maker.nth(0))
        .filter(|_| is_formatter)
        .find_map(|it| reader.inspector.text(it))?;
    let steps = template.split('?').next()?.split('/').map(|step| {
        if step.contains(['%', '{']) {
            UNKNOWN_TEXT
        } else {
            step
        }
    });
    Some(Vec::from_iter(steps).join("/"))
}

/// The path that a client was made with. Gives nothing if it was made for another host.
fn base_path<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<String> {
    let maker = call
        .receiver()
        .and_then(|client| call.inner(reader.inspector.origin(client)));
    let given = maker.and_then(|maker| {
        maker.labelled("base_url").or_else(|| {
            ["baseURL", "prefixUrl"]
                .iter()
                .find_map(|name| reader.field(maker.nth(0), name))
        })
    });
    let base = reader.text(given).unwrap_or_default();
    let Some((_, rest)) = base.split_once("://") else {
        return Some(base.trim_start_matches(UNKNOWN_TEXT).to_owned());
    };
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    (!host.contains('.') || host.starts_with("127.")).then(|| path.to_owned())
}

/// Where a link or a navigation call leads.
fn navigation<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Site<'a>> {
    let target = match call.name {
        "" if call.is_settings() => call.labelled("link"),
        "Link" | "NavLink" | "Navigate" | "Redirect" => {
            call.labelled("to").or(call.labelled("href"))
        }
        // A browser's test driver has `goto` too.
        "goto" | "navigateTo" => call.nth(0),
        "push" | "replace" | "navigate" | "redirect" | "permanentRedirect" | ""
            if is_navigator(reader, call) =>
        {
            call.positional()
                .last()
                .filter(|_| call.name == "redirect")
                .or(call.nth(0))
        }
        _ => None,
    }?;
    ["to", "path", "pathname"]
        .into_iter()
        .find_map(|name| reader.field(Some(target), name))
        .or(Some(target))
}

fn is_navigator<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> bool {
    // Vue gives every component its router, and Nuxt and TanStack every module the means to get it.
    let holder = call.receiver().unwrap_or(call.callee());
    let is_given =
        |origin: Site| matches!(last_name(origin), "$router" | "useRouter" | "useNavigate");
    call.nth(0).is_some()
        && (reader.inspector.comes_from(call.callee(), &NAVIGATION)
            || is_given(reader.inspector.origin(holder)))
}

/// The verb and the URL of a request.
fn request<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<(String, Site<'a>)> {
    let first = call
        .nth(0)
        .or_else(|| call.labelled("url").or(call.labelled("path")))?;
    match call.name {
        "fetch" | "$fetch" | "useFetch" | "useLazyFetch" => {
            let verb = match reader.field(call.nth(1), "method") {
                Some(method) => reader.verbs(Some(method)).pop()?,
                // Options that are not written out may name any verb.
                None if call
                    .nth(1)
                    .is_some_and(|options| !is_written_out(reader, options)) =>
                {
                    return None;
                }
                None => "GET",
            };
            Some((verb.to_owned(), first))
        }
        // A builder, whose verb is another link of its chain.
        "uri" => {
            let verb_in = |link: Call<'a>| {
                verb_of(link.name).or_else(|| {
                    reader
                        .verbs(link.nth(0).filter(|_| link.name == "method"))
                        .pop()
                })
            };
            let verb = call
                .chain()
                .find_map(verb_in)
                .or_else(|| later_verb(reader, call));
            Some((verb.unwrap_or("GET").to_owned(), first))
        }
        "exchange" => Some((reader.verbs(call.nth(1)).pop()?.to_owned(), first)),
        name if name == "json"
            || name.ends_with("equest")
            || name.ends_with("equestWithContext") =>
        {
            let mut pairs = call.positional().zip(call.positional().skip(1));
            pairs.find_map(|(verb, url)| Some((reader.verbs(Some(verb)).pop()?.to_owned(), url)))
        }
        name => {
            let bare = VERB_ENDINGS.iter().fold(name, |name, ending| {
                name.strip_suffix(ending).unwrap_or(name)
            });
            let verb = verb_of(bare).filter(|&verb| verb != "ANY" && !call.is_decorator())?;
            // With a function after its path it registers a route, and a map of the language's own
            // is no client.
            let is_other = reader.function(call.positional().skip(1).last()).is_some()
                || reader
                    .inspector
                    .called_anywhere(call.site)
                    .is_some_and(|def| def.is_stub());
            (!is_other).then(|| (verb.to_owned(), first))
        }
    }
}

fn is_written_out<'a>(reader: &mut Reader<'_, 'a>, options: Site<'a>) -> bool {
    matches!(reader.inspector.origin(options).expr(), Expr::Definition(_))
}

/// The verb in `.uri(…).method(…)`.
fn later_verb<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<&'static str> {
    let calls = reader.calls();
    let method = calls
        .iter()
        .find(|other| other.name == "method" && other.chain().any(|link| link.site == call.site))?;
    reader.verbs(method.nth(0)).pop()
}
