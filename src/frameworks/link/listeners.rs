//! Who listens on a port: those that are offered there, and on all that is relayed to it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::board::Board;
use crate::frameworks::channel::Port;
use crate::frameworks::contributions::{Lambda, Listener, Offered};

/// How many offers one search reads. A function that half the program passes things to is past it,
/// and many senders must not each pay for all of that.
const OFFER_LIMIT: usize = 600;

#[derive(Default)]
pub struct Listeners {
    pub functions: Vec<Listener>,
    pub lambdas: Vec<Lambda>,
    /// Those of the classes whose instances arrive.
    pub methods: Vec<Listener>,
    /// Whether there may be more.
    pub is_cut_short: bool,
}

impl Listeners {
    pub fn count(&self) -> usize {
        self.functions.len() + self.lambdas.len()
    }
}

/// Breadth first and by path, so that the limit cuts at the same place in every index of a tree.
/// What tests offer, only tests hear.
pub fn find(board: &mut Board, ports: &[Port], is_test: bool) -> Listeners {
    let mut found = Listeners::default();
    let mut seen: FxHashSet<Port> = ports.iter().copied().collect();
    let mut waiting: VecDeque<Port> = ports.iter().copied().collect();
    let mut budget = OFFER_LIMIT;
    while let Some(port) = waiting.pop_front() {
        let posted = board.read(port.channel);
        let offers = posted
            .iter()
            .flat_map(|file| file.offers.iter().map(move |it| (file, it)));
        let (mut next, mut bases, mut has_method) = (Vec::new(), Vec::new(), false);
        for (file, offer) in offers {
            if budget == 0 {
                found.is_cut_short = true;
                return found.distinct();
            }
            let is_wanted = offer.member == port.member;
            let is_heard = is_test || !file.is_test;
            match &offer.what {
                Offered::Relay(from) if is_wanted => next.push(*from),
                // A whole value is passed on, and its members with it.
                Offered::Relay(from) if offer.member.is_none() && from.member.is_none() => {
                    next.push(Port {
                        member: port.member,
                        ..*from
                    });
                }
                Offered::Base(base) => bases.push(Port {
                    channel: *base,
                    ..port
                }),
                Offered::Method(method) if is_wanted => {
                    has_method = true;
                    found.methods.extend(is_heard.then(|| method.clone()));
                }
                // Passing over a class's other methods is quick, and there may be hundreds.
                Offered::Method(_) => continue,
                Offered::Function(it) if is_wanted && is_heard => found.functions.push(it.clone()),
                Offered::Lambda(it) if is_wanted && is_heard => found.lambdas.push(it.clone()),
                _ => {}
            }
            budget -= 1;
        }
        if !has_method {
            next.append(&mut bases);
        }
        waiting.extend(next.into_iter().filter(|&port| seen.insert(port)));
    }
    found.distinct()
}

impl Listeners {
    fn distinct(mut self) -> Listeners {
        for listeners in [&mut self.functions, &mut self.methods] {
            let mut seen = FxHashSet::default();
            listeners.retain(|listener| seen.insert(listener.node));
        }
        // Those that only send the same messages are one listener.
        let mut seen = FxHashSet::default();
        self.lambdas.retain(|it| {
            !it.calls.is_empty() || it.messages.is_empty() || seen.insert(it.messages.clone())
        });
        self
    }
}
