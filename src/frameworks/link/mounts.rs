//! The full paths of a route: its own, under each of the ways in which its router is mounted.

use super::board::Board;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Offered, Place, Route, Style, Unmounted};
use crate::frameworks::urls;
use crate::resolve::UNKNOWN_TEXT;

/// A router is seldom mounted in more places, or deeper, than this.
const MOUNT_LIMIT: usize = 8;

pub fn full_paths(board: &mut Board, route: &Route, is_test: bool) -> Vec<String> {
    let join = |prefixes: Vec<String>| {
        let parts: Vec<&str> = prefixes
            .iter()
            .chain([&route.path])
            .map(String::as_str)
            .collect();
        match route.style {
            Style::Strict if route.path == "/" => {
                format!("{}/", urls::join(&parts).trim_end_matches('/'))
            }
            Style::Url | Style::Strict | Style::VerbLast => urls::join(&parts),
            Style::Pattern => join_patterns(&parts),
            Style::Topic => route.path.clone(),
        }
    };
    let mut walk = Walk {
        board,
        is_test,
        open: Vec::new(),
        passed: None,
    };
    let mut paths: Vec<String> = walk.prefixes(&route.place).into_iter().map(join).collect();
    paths.sort_unstable();
    paths.dedup();
    // What is served with and without a base path from the settings is one route.
    let known = paths.clone();
    paths.retain(|path| {
        let rest = path
            .strip_prefix('/')
            .and_then(|it| it.strip_prefix(UNKNOWN_TEXT));
        rest.is_none_or(|rest| !known.iter().any(|other| other == rest))
    });
    paths
}

/// The way from a router up to its application.
struct Walk<'w, 'l> {
    board: &'w mut Board<'l>,
    /// Where a test mounts a router of the product says nothing of the product.
    is_test: bool,
    open: Vec<Channel>,
    /// While the mounts of unknown routers are read: the routers that those lie on.
    passed: Option<Vec<Channel>>,
}

impl Walk<'_, '_> {
    fn prefixes(&mut self, place: &Place) -> Vec<Vec<String>> {
        self.passed
            .iter_mut()
            .for_each(|passed| passed.push(place.router));
        self.open.push(place.router);
        let mut all = self.mounts(place.router, &place.own);
        if all.is_empty() {
            all = match &place.unmounted {
                Unmounted::Under(parent) => self.prefixes(parent),
                Unmounted::Among(strays) if self.may_be_among(*strays, place.router) => {
                    vec![vec![UNKNOWN_TEXT.to_owned()]]
                }
                _ => vec![Vec::new()],
            };
            all.iter_mut()
                .for_each(|parts| parts.push(place.own.clone()));
        }
        self.open.pop();
        all.iter_mut()
            .for_each(|parts| parts.push(place.prefix.clone()));
        all
    }

    fn mounts(&mut self, router: Channel, own: &str) -> Vec<Vec<String>> {
        let (mut all, posted, is_test) = (Vec::new(), self.board.read(router), self.is_test);
        let files = posted.iter().filter(|file| is_test || !file.is_test);
        for offer in files.flat_map(|file| &file.offers) {
            if all.len() >= MOUNT_LIMIT || self.open.len() > MOUNT_LIMIT {
                break;
            }
            if let Offered::Mount(mount) = &offer.what
                && !self.open.contains(&mount.parent.router)
            {
                for mut parts in self.prefixes(&mount.parent) {
                    if !mount.replaces_own {
                        parts.push(own.to_owned());
                    }
                    all.push(parts);
                }
            }
        }
        all
    }

    /// Whether some unknown router is mounted under a prefix, and not on this one.
    fn may_be_among(&mut self, strays: Channel, router: Channel) -> bool {
        if self.passed.is_some() {
            return false;
        }
        let (open, passed) = (Vec::new(), Some(Vec::new()));
        let mut walk = Walk {
            board: self.board,
            is_test: self.is_test,
            open,
            passed,
        };
        let prefixes = walk.mounts(strays, "");
        prefixes
            .iter()
            .flatten()
            .any(|part| !part.trim_matches('/').is_empty())
            && !walk.passed.is_some_and(|passed| passed.contains(&router))
    }
}

/// An anchor means something only at the start of the whole.
fn join_patterns(parts: &[&str]) -> String {
    let mut joined = String::new();
    for part in parts {
        joined.push_str(if joined.is_empty() {
            part
        } else {
            part.trim_start_matches('^')
        });
    }
    if joined.is_empty() {
        "/".to_owned()
    } else {
        joined
    }
}
