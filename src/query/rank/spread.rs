//! Passes score from the best matches to the code around them. The answer to "how does this work"
//! is a chain of calls, and most steps of a chain have few of the question's words.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Ranked;
use super::symbols::{Ranker, by_rank};
use crate::model::{EdgeKind, FileId, NodeKey, Result, path};
use crate::query::structure;
use crate::query::walk::{self, Direction};

/// How many of the best matches pass on a share of their score, what share, and for how many calls.
const SEEDS: usize = 60;
const SHARE: f64 = 0.5;
const HOPS: usize = 2;
/// To be one of more callers, callees or methods than this says nothing.
const CROWD: usize = 100;

/// The calls within the product, read as they are needed.
#[derive(Default)]
pub(super) struct Calls {
    neighbours: FxHashMap<(NodeKey, bool), Rc<[NodeKey]>>,
    is_product: FxHashMap<FileId, bool>,
}

impl Ranker<'_> {
    /// Down to callees and up to callers, but never turning round: two callers of one helper have
    /// little in common.
    pub(super) fn spread_along_calls(&mut self) -> Result<()> {
        let seeds = Vec::from_iter(
            self.best(SEEDS)
                .iter()
                .map(|seed| (seed.node.key, seed.score)),
        );
        for direction in [Direction::Outgoing, Direction::Incoming] {
            let mut front = seeds.clone();
            for _ in 0..HOPS {
                front = self.hop(&front, direction)?;
            }
        }
        Ok(())
    }

    /// Gives those that gained most, with their gains.
    fn hop(
        &mut self,
        front: &[(NodeKey, f64)],
        direction: Direction,
    ) -> Result<Vec<(NodeKey, f64)>> {
        let is_down = direction == Direction::Outgoing;
        let mut gains: FxHashMap<NodeKey, f64> = FxHashMap::default();
        for &(near, score) in front {
            let onward = self.neighbours(near, is_down)?;
            if onward.len() > CROWD {
                continue;
            }
            for &far in onward.iter() {
                let back = self.neighbours(far, !is_down)?.len().max(1);
                let (callees, callers) = if is_down {
                    (onward.len(), back)
                } else {
                    (back, onward.len())
                };
                // What many call is a utility. What calls many is still a step of each of their
                // chains.
                let dilution = (callers as f64 * (callees as f64).sqrt()).sqrt();
                *gains.entry(far).or_default() += SHARE * score / dilution;
            }
        }
        let mut gained = Vec::new();
        for node in self.reader.unsorted_nodes(gains.keys().copied())? {
            let gain = gains[&node.key];
            gained.push(Ranked {
                score: gain * self.prior(&node),
                node: node.clone(),
                is_named: false,
                is_match: false,
            });
            self.add(node, gain, false);
        }
        gained.sort_unstable_by(by_rank);
        Ok(gained
            .iter()
            .take(SEEDS)
            .map(|ranked| (ranked.node.key, ranked.score))
            .collect())
    }

    fn neighbours(&mut self, key: NodeKey, is_down: bool) -> Result<Rc<[NodeKey]>> {
        if let Some(known) = self.calls.neighbours.get(&(key, is_down)) {
            return Ok(known.clone());
        }
        let Ranker {
            reader,
            standing,
            calls,
            ..
        } = self;
        let is_product = &mut |file| match calls.is_product.entry(file) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(slot) => {
                let file_path = reader.path_of(file)?.unwrap_or_default();
                Ok(*slot.insert(!path::is_test(&file_path) && !standing.is_secondary(&file_path)))
            }
        };
        let found = if is_down {
            reader.callee_keys(key, is_product)?
        } else {
            reader.caller_keys(key, is_product)?
        };
        Ok(self
            .calls
            .neighbours
            .entry((key, is_down))
            .or_insert(found.into())
            .clone())
    }

    /// The methods of a type work on the same state, so they share in what the type and its members
    /// have scored.
    pub(super) fn spread_within_types(&mut self) -> Result<()> {
        let mut types: Vec<(NodeKey, f64)> = Vec::new();
        for Ranked { node, score, .. } in self.best(SEEDS / 2) {
            let containers = walk::links(
                self.reader,
                node.key,
                Direction::Incoming,
                &[EdgeKind::Contains],
            )?;
            let mut around = [node]
                .into_iter()
                .chain(containers.iter().map(|link| &link.node));
            let Some(owner) = around.find(|node| node.kind.is_class_like()) else {
                continue;
            };
            match types.iter_mut().find(|(key, _)| *key == owner.key) {
                Some((_, total)) => *total += score,
                None => types.push((owner.key, *score)),
            }
        }
        for (owner, total) in types {
            let mut methods = structure::children(self.reader, owner)?;
            methods.retain(|member| member.kind.is_callable());
            let gain = SHARE * total / methods.len() as f64;
            if methods.len() <= CROWD {
                methods
                    .into_iter()
                    .for_each(|method| self.add(method, gain, false));
            }
        }
        Ok(())
    }
}
