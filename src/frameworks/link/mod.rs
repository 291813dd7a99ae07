//! Joins the contributions of all files into route nodes and inferred edges.

mod channels;
mod endpoints;
mod mounts;

use rustc_hash::FxHashMap;

use self::channels::Channels;
use self::endpoints::Endpoints;
use self::mounts::Mounts;
use super::contributions::{Channel, Contributions, Listener, Route, Style};
use crate::extract::Symbol;
use crate::model::{Doubt, EdgeKind, FileId, NodeKey, NodeKind, Position, Rule};
use crate::resolve::{Link, Possible};

/// A sender with more listeners than this is a bus, whose edges would say nothing.
const LISTENER_LIMIT: usize = 8;
/// How many names one such site lists as possible.
const POSSIBLE_LIMIT: usize = 100;

pub struct Contributor {
    pub file: FileId,
    pub path: String,
    pub contributions: Contributions,
}

/// What linking adds to one file.
#[derive(Default)]
pub struct Linked {
    /// They take the slots from [`NodeKey::FIRST_LINKED_SLOT`] on.
    pub symbols: Vec<Symbol>,
    pub links: Vec<Link>,
    pub possible: Vec<Possible>,
}

/// Takes the files in the order of their paths, and gives what each gets.
pub fn link(files: &[Contributor]) -> Vec<Linked> {
    let (mounts, mut endpoints, mut channels) = (
        Mounts::new(files),
        Endpoints::default(),
        Channels::default(),
    );
    let mut outputs: Vec<Output> = files.iter().map(Output::new).collect();
    for output in &mut outputs {
        let Contributor {
            path: file_path,
            contributions,
            ..
        } = output.file;
        for route in &contributions.routes {
            for path in mounts.full_paths(route, file_path) {
                let name = name_of(route, &path);
                let Some(node) = output.add_node(NodeKind::Route, &name, route.at, &route.targets)
                else {
                    continue;
                };
                endpoints.add(route, &path, file_path, Listener { name, node });
            }
        }
        for it in &contributions.declarations {
            let node = output.add_node(it.kind, &it.name, it.at, &it.targets);
            if let Some((node, (from, to, rule))) = node.zip(it.passes) {
                channels.listen(
                    from,
                    Listener {
                        name: it.name.clone(),
                        node,
                    },
                );
                output.passing.push((node, it.at, to, rule));
            }
        }
        contributions
            .listeners
            .iter()
            .for_each(|(channel, listener)| channels.listen(*channel, listener.clone()));
    }
    channels.relay(files.iter().flat_map(|file| &file.contributions.relays));
    for output in &mut outputs {
        let Contributor {
            path,
            contributions,
            ..
        } = output.file;
        for request in &contributions.requests {
            let rule = if request.verb.is_empty() {
                Rule::Navigation
            } else {
                Rule::HttpRequest
            };
            output.add_edges(
                request.source,
                request.at,
                &endpoints.requested(request, path),
                1,
                rule,
            );
        }
        for sender in &contributions.senders {
            let limit = if sender.rule == Rule::AutoImport {
                1
            } else {
                LISTENER_LIMIT
            };
            output.add_edges(
                sender.source,
                sender.at,
                &channels.listeners(&sender.channels),
                limit,
                sender.rule,
            );
        }
        for (node, at, channel, rule) in std::mem::take(&mut output.passing) {
            output.add_edges(
                node,
                at,
                &channels.listeners(&[channel]),
                LISTENER_LIMIT,
                rule,
            );
        }
    }
    outputs.into_iter().map(Output::finish).collect()
}

fn name_of(route: &Route, path: &str) -> String {
    match (route.style, route.verb.as_str()) {
        (_, "") => path.to_owned(),
        (Style::VerbLast, verb) => format!("{path} [{verb}]"),
        (_, verb) => format!("{verb} {path}"),
    }
}

struct Output<'c> {
    file: &'c Contributor,
    linked: Linked,
    ranks: FxHashMap<(NodeKind, String), u64>,
    /// The declared nodes that send on a channel.
    passing: Vec<(NodeKey, Position, Channel, Rule)>,
}

impl<'c> Output<'c> {
    fn new(file: &'c Contributor) -> Output<'c> {
        Output {
            file,
            linked: Linked::default(),
            ranks: FxHashMap::default(),
            passing: Vec::new(),
        }
    }

    /// Gives nothing once the file's range of keys is full.
    fn add_node(
        &mut self,
        kind: NodeKind,
        name: &str,
        at: Position,
        targets: &[(NodeKey, Position)],
    ) -> Option<NodeKey> {
        let Linked { symbols, links, .. } = &mut self.linked;
        let count = u32::try_from(symbols.len())
            .ok()
            .filter(|&count| count < NodeKey::FIRST_LINKED_SLOT)?;
        let [file, node] =
            [0, NodeKey::FIRST_LINKED_SLOT + count].map(|slot| NodeKey::new(self.file.file, slot));
        let rank = self
            .ranks
            .entry((kind, name.to_owned()))
            .and_modify(|rank| *rank += 1)
            .or_default();
        symbols.push(Symbol::linked(&self.file.path, kind, name, *rank, at));
        links.push(Link {
            source: file,
            at: None,
            kind: EdgeKind::Contains,
            target: node,
            rule: None,
        });
        let refer = |&(target, at)| Link {
            source: node,
            at: Some(at),
            kind: EdgeKind::References,
            target,
            rule: None,
        };
        links.extend(targets.iter().map(refer));
        Some(node)
    }

    /// With more targets than the limit, each is only possible.
    fn add_edges(
        &mut self,
        source: NodeKey,
        at: Position,
        targets: &[&Listener],
        limit: usize,
        rule: Rule,
    ) {
        let kind = if rule == Rule::Navigation {
            EdgeKind::Navigates
        } else {
            EdgeKind::Calls
        };
        if targets.len() <= limit {
            let link = |target: &&Listener| Link {
                source,
                at: Some(at),
                kind,
                target: target.node,
                rule: Some(rule),
            };
            return self.linked.links.extend(targets.iter().map(link));
        }
        let namesakes = targets
            .chunk_by(|one, other| one.name == other.name)
            .take(POSSIBLE_LIMIT);
        let doubt = Doubt::SeveralTargets;
        self.linked.possible.extend(namesakes.map(|same| Possible {
            source,
            name: same[0].name.clone(),
            kind,
            doubt,
            at,
        }));
    }

    fn finish(self) -> Linked {
        let mut linked = self.linked;
        linked.links.sort_unstable();
        linked.links.dedup();
        linked.links.truncate(NodeKey::FIRST_LINKED_SLOT as usize);
        linked
            .possible
            .truncate(NodeKey::FIRST_LINKED_SLOT as usize);
        linked
    }
}
