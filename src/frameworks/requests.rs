//! Calls that ask for a URL: test clients, `fetch`, links and navigation.

use super::call::{Call, last_name};
use super::contributions::Request;
use super::reader::Reader;
use super::urls::verb_of;
use crate::extract::Expr;
use crate::resolve::Site;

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
const VERB_ENDINGS: [&str; 7] = ["Async", "Json", "From", "As", "String", "ForObject", "ForEntity"];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let asked = navigation(reader, call).map(|url| (String::new(), url)).or_else(|| request(reader, call));
    let Some((verb, url)) = asked else { return };
    if let Some(path) = reader.evaluator.text(url).filter(|path| path.starts_with('/') && !path.starts_with("//")) {
        let request = Request { source: reader.evaluator.node_around(call.from), at: call.at, verb, path };
        reader.out.requests.push(request);
    }
}

/// Where a link or a navigation call leads.
fn navigation<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Site<'a>> {
    let target = match call.name {
        "" if call.is_settings() => call.labelled("link"),
        "Link" | "NavLink" | "Navigate" | "Redirect" => call.labelled("to").or(call.labelled("href")),
        // A browser's test driver has `goto` too.
        "goto" | "navigateTo" => call.nth(0),
        "push" | "replace" | "navigate" | "redirect" | "permanentRedirect" | "" if is_navigator(reader, call) => {
            call.positional().last().filter(|_| call.name == "redirect").or(call.nth(0))
        }
        _ => None,
    }?;
    ["to", "path", "pathname"].into_iter().find_map(|name| reader.field(Some(target), name)).or(Some(target))
}

fn is_navigator<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> bool {
    // Vue gives every component its router, and Nuxt and TanStack every module the means to get it.
    let holder = call.receiver().unwrap_or(call.callee());
    let is_given = |origin: Site| matches!(last_name(origin), "$router" | "useRouter" | "useNavigate");
    call.nth(0).is_some()
        && (reader.evaluator.comes_from(call.callee(), &NAVIGATION) || is_given(reader.evaluator.origin(holder)))
}

/// The verb and the URL of a request.
fn request<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<(String, Site<'a>)> {
    let first = call.nth(0).or_else(|| call.labelled("url").or(call.labelled("path")))?;
    match call.name {
        "fetch" | "$fetch" | "useFetch" | "useLazyFetch" => {
            let verb = match reader.field(call.nth(1), "method") {
                Some(method) => reader.verbs(Some(method)).pop()?,
                // Options that are not written out may name any verb.
                None if call.nth(1).is_some_and(|options| !is_written_out(reader, options)) => return None,
                None => "GET",
            };
            Some((verb.to_owned(), first))
        }
        // A builder, whose verb is another link of its chain.
        "uri" => {
            let verb_in = |link: Call<'a>| {
                verb_of(link.name).or_else(|| reader.verbs(link.nth(0).filter(|_| link.name == "method")).pop())
            };
            let verb = call.chain().find_map(verb_in).or_else(|| later_verb(reader, call));
            Some((verb.unwrap_or("GET").to_owned(), first))
        }
        name if name.ends_with("equest") || name.ends_with("equestWithContext") => {
            let mut pairs = call.positional().zip(call.positional().skip(1));
            pairs.find_map(|(verb, url)| Some((reader.verbs(Some(verb)).pop()?.to_owned(), url)))
        }
        name => {
            let bare = VERB_ENDINGS.iter().fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name));
            let verb = verb_of(bare).filter(|&verb| verb != "ANY" && !call.is_decorator())?;
            // With a function after its path it registers a route, and a map of the language's own is no client.
            let is_other = reader.function(call.positional().skip(1).last()).is_some()
                || reader.evaluator.called_anywhere(call.site).is_some_and(|def| def.is_stub());
            (!is_other).then(|| (verb.to_owned(), first))
        }
    }
}

fn is_written_out<'a>(reader: &mut Reader<'_, 'a>, options: Site<'a>) -> bool {
    matches!(reader.evaluator.origin(options).expr(), Expr::Definition(_))
}

/// The verb in `.uri(…).method(…)`.
fn later_verb<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<&'static str> {
    let calls = reader.calls();
    let method =
        calls.iter().find(|other| other.name == "method" && other.chain().any(|link| link.site == call.site))?;
    reader.verbs(method.nth(0)).pop()
}
