//! Who listens on each channel.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::POSSIBLE_LIMIT;
use crate::frameworks::contributions::{Channel, Listener};

#[derive(Default)]
pub struct Channels {
    listeners: FxHashMap<Channel, BTreeSet<Listener>>,
    /// For each channel, the others whose listeners it has too.
    relayed: FxHashMap<Channel, Vec<Channel>>,
}

impl Channels {
    pub fn listen(&mut self, channel: Channel, listener: Listener) {
        self.listeners.entry(channel).or_default().insert(listener);
    }

    pub fn relay<'c>(&mut self, relays: impl Iterator<Item = &'c (Channel, Channel)>) {
        relays.for_each(|&(from, to)| self.relayed.entry(to).or_default().push(from));
    }

    /// By name. Of a crowd it gives only the first, so that many senders do not each pay for all of
    /// it.
    pub fn listeners(&self, channels: &[Channel]) -> Vec<&Listener> {
        let relayed = channels
            .iter()
            .filter_map(|channel| self.relayed.get(channel))
            .flatten();
        let sets = channels
            .iter()
            .chain(relayed)
            .filter_map(|channel| self.listeners.get(channel));
        let all: BTreeSet<&Listener> = sets
            .flat_map(|set| set.iter().take(POSSIBLE_LIMIT))
            .collect();
        all.into_iter().collect()
    }
}
