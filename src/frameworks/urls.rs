//! The paths of routes: joining them, and matching a request against one.

use crate::resolve::UNKNOWN_TEXT;

/// The verb of a link in a server's page. It asks as `GET` does, but is a navigation.
pub const FOLLOW: &str = "FOLLOW";

/// Joins with single slashes. The last part keeps a closing slash, since frameworks tell the two
/// apart.
pub fn join(parts: &[&str]) -> String {
    let segments: Vec<&str> = parts
        .iter()
        .flat_map(|part| part.split('/'))
        .filter(|segment| !segment.is_empty())
        .collect();
    let has_closing_slash = parts
        .last()
        .is_some_and(|last| last.len() > 1 && last.ends_with('/'));
    format!(
        "/{}{}",
        segments.join("/"),
        if has_closing_slash && !segments.is_empty() {
            "/"
        } else {
            ""
        }
    )
}

/// The verb that a method of a router or of a client is named after.
pub fn verb_of(name: &str) -> Option<&'static str> {
    let verbs = [
        "GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "ANY",
    ];
    verbs
        .into_iter()
        .find(|verb| verb.eq_ignore_ascii_case(name))
        .or(name.eq_ignore_ascii_case("all").then_some("ANY"))
}

/// One step of a route's path, in any framework's spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Segment {
    Exact(String),
    Number,
    Any,
    Optional,
    /// All that is left.
    Rest,
    /// A computed part, which no request can be shown to match.
    Unknown,
    /// A slash at the end, which only chooses between routes that are otherwise equal.
    Slash,
}

/// Express puts what may be left out in braces: `/loans{/:id}`, `/report{.:format}`.
fn without_optional_groups(route: &str) -> String {
    let mut pieces = route.split('{');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((group, rest)) if group.starts_with('/') => {
                plain.extend(group.split('/').skip(1).flat_map(|step| ["/", step, "?"]));
                plain.push_str(rest);
            }
            Some((group, rest)) if group.starts_with(".:") => plain.push_str(rest),
            // Go's `{$}` only ends the path.
            Some(("$", rest)) => plain.push_str(rest),
            _ => plain.extend(["{", piece]),
        }
    }
    plain
}

pub fn parse(route: &str) -> Vec<Segment> {
    let segment = |text: &str| match text {
        _ if text.contains(UNKNOWN_TEXT) => Segment::Unknown,
        _ if ["*", "<path:", "{*"]
            .iter()
            .any(|start| text.starts_with(start)) =>
        {
            Segment::Rest
        }
        _ if ["...}", "..>", ":path}", ".*)", ".+)", "(.*)*"]
            .iter()
            .any(|end| text.ends_with(end)) =>
        {
            Segment::Rest
        }
        _ if text.starts_with("<int:") || text.ends_with(":int}") => Segment::Number,
        _ if text.ends_with('?') || text.ends_with("?}") => Segment::Optional,
        _ if text.starts_with('$') || text.contains([':', '{', '<', '(', '[']) => Segment::Any,
        _ => Segment::Exact(text.replace('\\', "")),
    };
    // Rails puts what may be left out in parentheses.
    let route = route
        .split_once("(.")
        .filter(|(_, rest)| rest.starts_with(':'))
        .map_or(route, |(start, _)| start);
    let route = route
        .split_once("(/")
        .map_or(route.to_owned(), |(start, _)| format!("{start}/*"));
    let plain = without_optional_groups(&route)
        .replace("[^/", "[^")
        .replace("/?$", "");
    let plain = plain.trim_start_matches('^').trim_end_matches('$');
    let mut segments: Vec<Segment> = plain
        .split('/')
        .filter(|text| !text.is_empty())
        .map(segment)
        .collect();
    if plain.ends_with('/') && !segments.is_empty() {
        segments.push(Segment::Slash);
    }
    segments
}

/// The steps of a requested path, without its query, and without the `(group)` that a link may
/// name.
pub fn steps(request: &str) -> impl Iterator<Item = &str> {
    request
        .split(['?', '#'])
        .next()
        .unwrap_or(request)
        .split('/')
        .filter(|step| !step.is_empty() && !step.starts_with('('))
}

/// If a request matches a route: how many of its segments it spells out, and how well it fits
/// besides, by the numbers that it gives and then by its closing slash.
pub fn closeness(route: &[Segment], request: &str) -> Option<(usize, usize)> {
    let (mut steps, mut spelled) = (steps(request), (0, 0));
    let has_slash = request
        .split(['?', '#'])
        .next()
        .is_some_and(|path| path.ends_with('/'));
    spelled.1 += usize::from(has_slash == route.ends_with(&[Segment::Slash]));
    for segment in route {
        match (segment, steps.next()) {
            (Segment::Rest, _) => return Some(spelled),
            (Segment::Exact(text), Some(step)) if text == step => spelled.0 += 1,
            (Segment::Number, Some(step))
                if step == UNKNOWN_TEXT || step.parse::<u64>().is_ok() =>
            {
                spelled.1 += 2
            }
            (Segment::Any, Some(_)) | (Segment::Optional, _) | (Segment::Slash, None) => {}
            _ => return None,
        }
    }
    steps.next().is_none().then_some(spelled)
}

#[cfg(test)]
mod tests {
    use super::{closeness, parse};

    #[test]
    fn matches_every_spelling_of_a_parameter() {
        for (route, request, expected) in [
            ("/loans/:id", "/loans/7?full=1", Some(1)),
            ("/loans/:id", "/loans", None),
            ("/loans/:id?", "/loans", Some(1)),
            ("/loans{/:id}", "/loans", Some(1)),
            ("/loans/", "/loans", Some(1)),
            ("/loans/<int:id>", "/loans/new", None),
            ("/loans/<int:id>", "/loans/…", Some(1)),
            ("/top(/:length)(.:format)", "/top", Some(1)),
            ("/loans/new", "/loans/…", None),
            ("/…/loans", "/v1/loans", None),
            ("/files/{*rest}", "/files/a/b", Some(1)),
            (
                "^loans/(?P<id>[^/]+)/renew\\.json$",
                "/loans/7/renew.json",
                Some(2),
            ),
        ] {
            assert_eq!(
                closeness(&parse(route), request).map(|it| it.0),
                expected,
                "{route} {request}"
            );
        }
    }
}
