//! The routes that a change takes away, and the requests that still ask for them.

use super::contributions::{Message, Placed, Request, Route, Style, Wanted};
use super::urls::{self, Segment};
use crate::model::{NodeKey, Position};

pub struct LostRoutes<'p>(Vec<&'p Route>);

impl<'p> LostRoutes<'p> {
    /// Takes each changed file's places before and after. A route that moved to another file stays.
    pub fn between(files: &[(&'p Placed, &'p Placed)]) -> LostRoutes<'p> {
        let identity =
            |route: &'p Route| (&route.verb, &route.place.prefix, &route.path, &route.name);
        let kept = Vec::from_iter(files.iter().flat_map(|it| &it.1.routes).map(identity));
        let former = files.iter().flat_map(|it| &it.0.routes);
        LostRoutes(
            former
                .filter(|it| it.style != Style::Topic && !kept.contains(&identity(it)))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The requests of a file that ask for one, each with that route. Another may answer them now.
    pub fn requested_in(&self, placed: &Placed) -> Vec<(NodeKey, Position, String)> {
        let requests = placed.senders.iter().filter_map(|sender| {
            let Message::Request(request) = &sender.message else {
                return None;
            };
            let route = self.0.iter().find(|route| is_for(request, route))?;
            let name = format!(
                "{} {}",
                route.verb,
                urls::join(&[&route.place.prefix, &route.path])
            );
            Some((sender.source, sender.at, name.trim_start().to_owned()))
        });
        requests.collect()
    }
}

/// Where the route's router was mounted is not known here, so any start of the path will do.
fn is_for(request: &Request, route: &Route) -> bool {
    let path = match &request.wanted {
        Wanted::Name(name) => return *name == route.name,
        Wanted::Path(path) | Wanted::Ending { path, .. } => path,
    };
    let segments = urls::parse(&urls::join(&[&route.place.prefix, &route.path]));
    let steps = Vec::from_iter(urls::steps(path));
    let fits = |start| urls::closeness(&segments, &steps[start..].join("/")).is_some();
    (route.verb == request.verb || route.verb == "ANY" || route.style == Style::Pattern)
        && segments
            .iter()
            .any(|segment| matches!(segment, Segment::Exact(_)))
        && (0..steps.len()).any(fits)
}
