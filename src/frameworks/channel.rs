//! Where the parts of something meet across files.

use serde::{Deserialize, Serialize};

use crate::extract::{Flags, Hash};
use crate::resolve::{Def, Site};

/// A hash of names, or of the definition or expression that makes a router, an emitter or a
/// variable.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Channel(#[serde(with = "postcard::fixint::le")] pub u64);

impl Channel {
    pub(super) fn named(names: &[&str]) -> Channel {
        let join = |channel: Channel, name: &&str| channel.and(name);
        names.iter().fold(Channel::default(), join)
    }

    pub(super) fn and(self, name: &str) -> Channel {
        Channel(xxhash_rust::xxh3::xxh3_64_with_seed(
            name.as_bytes(),
            self.0,
        ))
    }

    /// Of what is kept in a variable, or done with a class.
    pub(super) fn of(def: Def) -> Channel {
        def.facts().entry_of(def.id).into()
    }

    /// Of the members of a class's instances. A class that many files open has one.
    pub(super) fn of_instances(class: Def) -> Channel {
        let scope = match class.is(Flags::OPEN) {
            true => class.facts().namespace(class.id),
            false => class.scope(),
        };
        scope.entry(Hash::of("<instances>")).into()
    }

    /// Of what is given to one parameter of a function.
    pub(super) fn of_parameter(function: Def, index: usize) -> Channel {
        let parameters = Channel::from(function.scope().entry(Hash::of("<parameter>")));
        Channel(parameters.0.wrapping_add(index as u64)).and("")
    }

    /// Where a lambda's own file offers it, for the files that can only refer to it.
    pub(super) fn of_lambda(lambda: Def) -> Channel {
        lambda.scope().entry(Hash::of("<lambda>")).into()
    }

    /// Of the value that one expression makes.
    pub(super) fn of_value(site: Site) -> Channel {
        site.facts().identity(site.id).into()
    }
}

impl From<Hash> for Channel {
    fn from(hash: Hash) -> Channel {
        Channel(hash.bits())
    }
}

/// The hash of a member's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Member(#[serde(with = "postcard::fixint::le")] u32);

impl From<Hash> for Member {
    fn from(hash: Hash) -> Member {
        Member(hash.bits() as u32)
    }
}

/// What travels on a channel, or one member of that, such as a prop of a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Port {
    pub channel: Channel,
    pub member: Option<Member>,
}

impl From<Channel> for Port {
    fn from(channel: Channel) -> Port {
        Port {
            channel,
            member: None,
        }
    }
}
