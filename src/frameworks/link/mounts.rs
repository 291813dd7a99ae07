//! The full paths of a route: its own, under each of the ways in which its router is mounted.

use super::board::Board;
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Offered, Place, Route, Style};
use crate::frameworks::urls;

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
            Style::Url | Style::VerbLast => urls::join(&parts),
            Style::Pattern => join_patterns(&parts),
            Style::Topic => route.path.clone(),
        }
    };
    let prefixes = prefixes(board, &route.place, is_test, &mut Vec::new());
    let mut paths: Vec<String> = prefixes.into_iter().map(join).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// Where a test mounts a router of the product says nothing of the product.
fn prefixes(
    board: &mut Board,
    place: &Place,
    is_test: bool,
    open: &mut Vec<Channel>,
) -> Vec<Vec<String>> {
    let mut all: Vec<Vec<String>> = Vec::new();
    open.push(place.router);
    let posted = board.read(place.router);
    let files = posted.iter().filter(|file| is_test || !file.is_test);
    for offer in files.flat_map(|file| &file.offers) {
        if all.len() >= MOUNT_LIMIT || open.len() > MOUNT_LIMIT {
            break;
        }
        if let Offered::Mount(mount) = &offer.what
            && !open.contains(&mount.parent.router)
        {
            for mut parts in prefixes(board, &mount.parent, is_test, open) {
                if !mount.replaces_own {
                    parts.push(place.own.clone());
                }
                parts.push(place.prefix.clone());
                all.push(parts);
            }
        }
    }
    open.pop();
    if all.is_empty() {
        all.push(vec![place.own.clone(), place.prefix.clone()]);
    }
    all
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
