//! The route that a request means. A tree may hold many applications, and its tests many more.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::frameworks::contributions::{Listener, Request, Route, Style, Wanted};
use crate::frameworks::urls::{self, Segment};
use crate::model::path;

const EXAMPLE_FOLDERS: [&str; 4] = ["examples", "example", "samples", "demos"];

struct Endpoint<'c> {
    target: Listener,
    file: &'c str,
    /// The file or folder whose requests it may serve.
    audience: &'c str,
    verb: &'c str,
    segments: Vec<Segment>,
    line: u32,
}

#[derive(Default)]
pub struct Endpoints<'c> {
    /// By their first segment if that is exact, and else by the empty one.
    by_start: FxHashMap<String, Vec<Rc<Endpoint<'c>>>>,
    by_name: FxHashMap<&'c str, Vec<Rc<Endpoint<'c>>>>,
}

/// A test's own application serves only that test, and an example's only that example.
fn audience(file: &str) -> &str {
    // Deeper down, such a folder is as likely a part of a package's name.
    let is_example = |folder: &&str| {
        EXAMPLE_FOLDERS.contains(&path::file_name(path::parent(folder)))
            && folder.matches('/').count() <= 3
    };
    if path::is_test(path::file_name(file)) {
        file
    } else if let Some(example) = [file]
        .into_iter()
        .chain(path::ancestors(file))
        .find(is_example)
    {
        example
    } else if path::is_test(file) {
        path::parent(file)
    } else {
        ""
    }
}

impl<'c> Endpoints<'c> {
    pub fn add(&mut self, route: &'c Route, path: &str, file: &'c str, target: Listener) {
        let verb = match (route.style, route.verb.as_str()) {
            (Style::Topic, _) => return,
            (Style::Pattern | Style::VerbLast, "") => "ANY",
            (_, verb) => verb,
        };
        let segments = urls::parse(path);
        let first = if let Some(Segment::Exact(first)) = segments.first() {
            first.clone()
        } else {
            String::new()
        };
        let endpoint = Rc::new(Endpoint {
            target,
            file,
            audience: audience(file),
            verb,
            segments,
            line: route.at.line,
        });
        if !route.name.is_empty() {
            self.by_name
                .entry(&route.name)
                .or_default()
                .push(endpoint.clone());
        }
        self.by_start.entry(first).or_default().push(endpoint);
    }

    /// The routes that fit best, by name: the nearest, then the most exact, and in a test the last
    /// one before it.
    pub fn requested(&self, request: &Request, from: &str) -> Vec<&Listener> {
        let (path, lists) = match &request.wanted {
            Wanted::Path(path) => (
                Some(path),
                [urls::steps(path).next(), Some("")].map(|first| self.by_start.get(first?)),
            ),
            Wanted::Name(name) => (None, [self.by_name.get(name.as_str()), None]),
        };
        let first = path.and_then(|path| urls::steps(path).next());
        let takes_verb = |endpoint: &Endpoint| match (endpoint.verb, request.verb.as_str()) {
            ("", asked) => matches!(asked, "" | "GET"),
            (verb, asked) => {
                !asked.is_empty()
                    && (verb == asked || verb == "ANY" || verb.split(',').any(|one| one == asked))
            }
        };
        let rank = |endpoint: &Endpoint| {
            let spelled = path.map_or(Some((0, 0)), |path| {
                urls::closeness(&endpoint.segments, path)
            })?;
            let is_own = endpoint.file == from;
            // A route of parameters alone matches nearly anything.
            if spelled.0 == 0 && first.is_some() && !is_own {
                return None;
            }
            let distance =
                path::ancestors(from).position(|folder| path::is_within(endpoint.file, folder));
            let lines_back = request
                .at
                .line
                .checked_sub(endpoint.line)
                .filter(|_| endpoint.audience == from);
            let is_local = !endpoint.audience.is_empty();
            let key = (
                Reverse(endpoint.audience.len()),
                lines_back.unwrap_or(u32::MAX),
                Reverse(spelled),
            );
            Some((key, distance.filter(|_| !is_local), endpoint.verb == "ANY"))
        };
        let candidates = lists.into_iter().flatten().flatten();
        let candidates = candidates
            .filter(|endpoint| takes_verb(endpoint) && path::is_within(from, endpoint.audience));
        let ranked: Vec<_> = candidates
            .filter_map(|endpoint| Some((rank(endpoint)?, &endpoint.target)))
            .collect();
        let best = ranked.iter().map(|(rank, _)| rank).min();
        let mut targets: Vec<&Listener> = ranked
            .iter()
            .filter(|(rank, _)| Some(rank) == best)
            .map(|it| it.1)
            .collect();
        targets.sort_unstable();
        targets
    }
}
