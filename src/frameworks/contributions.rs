//! What one file adds to the facts of the whole program.

use serde::{Deserialize, Serialize};

use crate::extract::Hash;
use crate::model::{NodeKey, NodeKind, Position, Rule};

#[derive(Default, Serialize, Deserialize)]
pub struct Contributions {
    pub(super) routes: Vec<Route>,
    pub(super) mounts: Vec<Mount>,
    pub(super) requests: Vec<Request>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) listeners: Vec<(Channel, Listener)>,
    /// What listens on the first channel also listens on the second.
    pub(super) relays: Vec<(Channel, Channel)>,
    pub(super) senders: Vec<Sender>,
}

impl Contributions {
    pub fn is_empty(&self) -> bool {
        let Contributions {
            routes,
            mounts,
            requests,
            declarations,
            listeners,
            relays,
            senders,
        } = self;
        routes.len()
            + mounts.len()
            + requests.len()
            + declarations.len()
            + listeners.len()
            + relays.len()
            + senders.len()
            == 0
    }
}

/// What joins the parts of something across files: a router's identity, or an emitter's with the
/// name of an event.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Channel(u64);

impl Channel {
    pub fn named(names: &[&str]) -> Channel {
        names
            .iter()
            .fold(Channel::default(), |channel, name| channel.and(name))
    }

    pub fn and(self, name: &str) -> Channel {
        Channel(xxhash_rust::xxh3::xxh3_64_with_seed(
            name.as_bytes(),
            self.0,
        ))
    }
}

impl From<Hash> for Channel {
    fn from(hash: Hash) -> Channel {
        Channel(hash.bits())
    }
}

/// Where routes are registered: a router, and the prefix that has been built on it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Place {
    pub router: Channel,
    /// The prefix that the router was made with, which a mount may replace.
    pub own: String,
    pub prefix: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Style {
    /// `GET /loans`, or `/loans` for a page.
    Url,
    /// `/loans [POST]`, or `/loans` for any verb.
    VerbLast,
    /// For any verb, with its parts joined as they are written: `loans/<int:pk>/`.
    Pattern,
    /// No URL, such as `EVENT loan.returned`.
    Topic,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Route {
    pub place: Place,
    /// Empty for a page.
    pub verb: String,
    pub path: String,
    pub style: Style,
    /// What code may call it in place of its path, or the empty text.
    pub name: String,
    pub at: Position,
    /// Its handler, or what a handler without a name calls.
    pub targets: Vec<(NodeKey, Position)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mount {
    pub parent: Place,
    pub child: Channel,
    pub replaces_own: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub source: NodeKey,
    pub at: Position,
    /// Empty for a navigation to a page.
    pub verb: String,
    pub wanted: Wanted,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Wanted {
    Path(String),
    /// As Django's `reverse`, Laravel's `route` and Rails's helpers give it.
    Name(String),
}

/// A node that a framework declares and the language does not, such as a native component.
#[derive(Serialize, Deserialize)]
pub(super) struct Declaration {
    pub kind: NodeKind,
    pub name: String,
    pub at: Position,
    /// What it refers to.
    pub targets: Vec<(NodeKey, Position)>,
    /// Senders on the first channel reach it, and it reaches the listeners of the second.
    pub passes: Option<(Channel, Channel, Rule)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Listener {
    /// For the possible calls that stand in for edges when there are too many.
    pub name: String,
    pub node: NodeKey,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sender {
    pub channels: Vec<Channel>,
    pub source: NodeKey,
    pub at: Position,
    pub rule: Rule,
}
