//! The full paths of a route: its own, under each of the ways in which its router is mounted.

use rustc_hash::FxHashMap;

use super::Contributor;
use crate::frameworks::contributions::{Channel, Mount, Place, Route, Style};
use crate::frameworks::urls;
use crate::model::path;

/// A router is seldom mounted in more places, or deeper, than this.
const MOUNT_LIMIT: usize = 8;

/// The mounts of each router, each with whether a test made it.
pub struct Mounts<'c>(FxHashMap<Channel, Vec<(&'c Mount, bool)>>);

impl<'c> Mounts<'c> {
    pub fn new(files: &'c [Contributor]) -> Mounts<'c> {
        let mut by_child: FxHashMap<Channel, Vec<_>> = FxHashMap::default();
        for file in files {
            for mount in &file.contributions.mounts {
                by_child
                    .entry(mount.child)
                    .or_default()
                    .push((mount, path::is_test(&file.path)));
            }
        }
        Mounts(by_child)
    }

    pub fn full_paths(&self, route: &'c Route, file_path: &str) -> Vec<String> {
        let join = |mut parts: Vec<&'c str>| {
            parts.push(&route.path);
            match route.style {
                Style::Url | Style::VerbLast => urls::join(&parts),
                Style::Pattern => join_patterns(&parts),
                Style::Topic => route.path.clone(),
            }
        };
        let prefixes = self.prefixes(&route.place, path::is_test(file_path), &mut Vec::new());
        let mut paths: Vec<String> = prefixes.into_iter().map(join).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// Where a test mounts a router of the product says nothing of the product.
    fn prefixes(
        &self,
        place: &'c Place,
        is_test: bool,
        open: &mut Vec<Channel>,
    ) -> Vec<Vec<&'c str>> {
        let mut all: Vec<Vec<&str>> = Vec::new();
        open.push(place.router);
        let mounts = self
            .0
            .get(&place.router)
            .into_iter()
            .flatten()
            .filter(|(_, by_test)| is_test || !by_test);
        for (mount, _) in mounts {
            if all.len() >= MOUNT_LIMIT || open.len() > MOUNT_LIMIT {
                break;
            }
            if !open.contains(&mount.parent.router) {
                for mut parts in self.prefixes(&mount.parent, is_test, open) {
                    parts.extend([
                        if mount.replaces_own {
                            ""
                        } else {
                            place.own.as_str()
                        },
                        &place.prefix,
                    ]);
                    all.push(parts);
                }
            }
        }
        open.pop();
        if all.is_empty() {
            vec![vec![&place.own, &place.prefix]]
        } else {
            all
        }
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
