//! Finds the chains of calls that answer a question.
//!
//! A question names where something starts and what comes of it, and the steps between have few of
//! its words. So from each of the best matches the search goes up through callers and down through
//! callees, and keeps the chain that covers most of the question for its length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{NodeKey, NodeKind, Result, path};
use crate::query::paths::{Lead, Step, effects, steps};
use crate::query::rank::{Ranking, TermSet, members};
use crate::query::standing::Role;
use crate::query::survey::{Definition, Survey};

/// How many of the best matches are searched from, and how many symbols each way from each.
const ANCHORS: usize = 20;
const REACH: usize = 100;
/// A chain that has all of the question's words in its names is worth 1. To that, the best match
/// adds this, and so does a first hop that leaves the program.
const MATCH_WORTH: f64 = 0.1;
const EFFECT_WORTH: f64 = 0.04;
/// What a step takes away for each unit of its cost beyond the free part. So an only caller is
/// nearly free.
const STEP_PRICE: f64 = 0.025;
const FREE_COST: f64 = 0.8;
/// A further chain must add this much, beside what the first was worth.
const MIN_SHARE_OF_FIRST: f64 = 0.2;
const MAX_SIDES: usize = 24;
/// The most hops on either side of a match.
const MAX_HOPS: usize = 10;
/// To be one of more uses than this says nothing.
const CROWD: usize = 80;

/// A way that a flow does not take.
pub struct Side {
    pub definition: Definition,
    pub hop: Definition,
    /// It leads to the hop, and not the other way.
    pub is_caller: bool,
    pub is_possible: bool,
}

/// A step, seen from one of its ends.
#[derive(Clone)]
struct Link {
    far: Definition,
    step: Step,
    /// A plain call with no other beside it costs 1.
    cost: f64,
}

/// The end of one of the cheapest ways from a match.
struct Branch {
    definition: Definition,
    /// The branch that it grows from, and how.
    from: Option<(usize, Link)>,
    hops: usize,
}

/// What a chain is worth so far.
#[derive(Clone, Default)]
struct Tally {
    /// How well its best hop has each term.
    strengths: Vec<f64>,
    keys: Vec<NodeKey>,
    has_effect: bool,
    worth: f64,
}

pub struct Chains<'c> {
    survey: &'c Survey<'c>,
    ranking: &'c Ranking,
    scores: FxHashMap<NodeKey, f64>,
    links: FxHashMap<(NodeKey, bool), Rc<[Link]>>,
    /// The terms of each symbol that was reached, in sets of one strength.
    terms: FxHashMap<NodeKey, [(TermSet, f64); 3]>,
    /// Those of them that leave the program, as for a database or the network.
    effects: FxHashSet<NodeKey>,
    /// For each of the best matches, the ways up and the ways down.
    trees: Vec<[Vec<Branch>; 2]>,
    shown: FxHashSet<NodeKey>,
    whole_weight: f64,
    first_worth: Option<f64>,
}

impl<'c> Chains<'c> {
    pub fn new(survey: &'c Survey, ranking: &'c Ranking) -> Result<Chains<'c>> {
        let vocabulary = &ranking.matches.vocabulary;
        let mut chains = Chains {
            survey,
            ranking,
            scores: ranking
                .nodes
                .iter()
                .map(|it| (it.node.key, it.score))
                .collect(),
            links: <_>::default(),
            terms: <_>::default(),
            effects: <_>::default(),
            trees: Vec::new(),
            shown: <_>::default(),
            whole_weight: vocabulary.weight(vocabulary.select(|_| true)).max(1.0),
            first_worth: None,
        };
        let matches = ranking
            .nodes
            .iter()
            .map(|ranked| survey.adopt(ranked.node.clone()));
        for anchor in matches.filter(can_run).take(ANCHORS) {
            let trees = [chains.tree(&anchor, true)?, chains.tree(&anchor, false)?];
            chains.trees.push(trees);
        }
        Ok(chains)
    }

    /// The chain that adds most to the hops that are shown, if it adds enough. It has a step or
    /// more.
    pub fn next_after<'d>(
        &mut self,
        shown: impl Iterator<Item = &'d Definition>,
    ) -> Option<Vec<Step>> {
        let mut covered = Tally::default();
        for hop in shown {
            self.terms.insert(hop.key, self.terms_of(hop));
            self.shown.remove(&hop.key);
            self.count(&mut covered, hop.key, 0.0);
        }
        self.shown = covered.keys.iter().copied().collect();
        // A second chain may well be another way to the same end.
        let start = Tally {
            strengths: covered.strengths.iter().map(|it| it * 0.6).collect(),
            ..Tally::default()
        };
        let is_new = |step: &Step| {
            ![step.from, step.to]
                .iter()
                .all(|key| self.shown.contains(key))
        };
        let chains = self
            .trees
            .iter()
            .map(|[up, down]| self.best_chain(up, down, &start));
        let chains = chains.filter(|(_, steps)| steps.iter().any(is_new));
        let (worth, mut steps) =
            chains.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        // Of an earlier chain, only the hop where this one parts or joins is repeated.
        steps.truncate(steps.iter().rposition(is_new)? + 1);
        steps.drain(..steps.iter().position(is_new)?);
        (worth > MIN_SHARE_OF_FIRST * *self.first_worth.get_or_insert(worth)).then_some(steps)
    }

    /// The likeliest of what the hops lead to or come from, which no flow shows.
    pub fn beside(&mut self, hops: &[&Definition]) -> Result<Vec<Side>> {
        let mut sides = Vec::new();
        for (position, &hop) in hops.iter().enumerate() {
            for is_caller in [false, true] {
                for link in self.links(hop, is_caller)?.iter() {
                    let [(in_name, _), ..] = self.terms_of(&link.far);
                    let words = self.ranking.matches.vocabulary.weight(in_name) / self.whole_weight;
                    let merit = self.score(link.far.key) + words
                        - 0.04 * link.cost
                        - 0.003 * position as f64;
                    let side = Side {
                        definition: link.far.clone(),
                        hop: hop.clone(),
                        is_caller,
                        is_possible: matches!(link.step.lead, Lead::Possible(_)),
                    };
                    sides.push((merit, side));
                }
            }
        }
        sides.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let mut seen = FxHashSet::from_iter(hops.iter().map(|hop| hop.key));
        let sides = sides.into_iter().map(|(_, side)| side);
        let new = sides.filter(|side| {
            side.definition.kind != NodeKind::File && seen.insert(side.definition.key)
        });
        Ok(new.take(MAX_SIDES).collect())
    }

    fn score(&self, key: NodeKey) -> f64 {
        self.scores.get(&key).copied().unwrap_or(0.0)
    }

    /// The cheapest ways up to callers or down to callees. A step to a good match is cheap.
    fn tree(&mut self, root: &Definition, is_up: bool) -> Result<Vec<Branch>> {
        let mut tree: Vec<Branch> = Vec::new();
        let mut offered = vec![Some(Branch {
            definition: root.clone(),
            from: None,
            hops: 0,
        })];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        let mut reached = FxHashSet::default();
        while let Some(Reverse((cost, at))) = queue.pop()
            && tree.len() < REACH
        {
            let Some(branch) = offered[at].take() else {
                continue;
            };
            let key = branch.definition.key;
            if !reached.insert(key) {
                continue;
            }
            if !self.terms.contains_key(&key) {
                self.terms.insert(key, self.terms_of(&branch.definition));
                if !effects::of(self.survey, &branch.definition)?.is_empty() {
                    self.effects.insert(key);
                }
            }
            if branch.hops < MAX_HOPS {
                for link in self.links(&branch.definition, is_up)?.iter() {
                    let step = (link.cost - 2.0 * self.score(link.far.key)).max(0.1);
                    queue.push(Reverse((cost + (step * 100.0) as u32, offered.len())));
                    offered.push(Some(Branch {
                        definition: link.far.clone(),
                        from: Some((tree.len(), link.clone())),
                        hops: branch.hops + 1,
                    }));
                }
            }
            tree.push(branch);
        }
        Ok(tree)
    }

    fn links(&mut self, near: &Definition, is_up: bool) -> Result<Rc<[Link]>> {
        if let Some(known) = self.links.get(&(near.key, is_up)) {
            return Ok(known.clone());
        }
        let mut steps = if is_up {
            steps::leading_to(self.survey, near, CROWD)?
        } else {
            steps::known(self.survey, near)?
        };
        // Possible calls are slow to read, and worth it only in a good match.
        if !is_up && self.score(near.key) > 0.3 {
            steps.extend(steps::possible(self.survey, near, |_| false)?);
        }
        steps.sort_by_key(|step| step.cost);
        let mut seen = FxHashSet::from_iter([near.key]);
        let mut links = Vec::new();
        for step in steps {
            let far = self
                .survey
                .definition(if is_up { step.from } else { step.to })?;
            if can_run(&far) && seen.insert(far.key) {
                // A request, a job or an event is what a reader cannot follow alone.
                let is_wiring = matches!(&step.lead, Lead::Edge(edge) if edge.rule.is_some());
                let cost = if is_wiring {
                    0.3
                } else {
                    (f64::from(step.cost) / 10.0).powf(0.7)
                };
                links.push(Link { far, step, cost });
            }
        }
        let crowding = if is_up { 0.5 } else { 0.2 } * (links.len() as f64).ln();
        links.iter_mut().for_each(|link| link.cost += crowding);
        Ok(self
            .links
            .entry((near.key, is_up))
            .or_insert(links.into())
            .clone())
    }

    fn terms_of(&self, hop: &Definition) -> [(TermSet, f64); 3] {
        let matches = &self.ranking.matches;
        let place = format!("{} {}", hop.qualified_name, path::stem(&hop.file_path));
        let anywhere = matches.symbols.get(&hop.key).map_or(0, |found| found.terms);
        // A long function has many words by chance.
        let brevity = (40.0 / hop.lines().count() as f64).sqrt().min(1.0);
        [
            (matches.vocabulary.hits(&hop.name).terms, 1.0),
            (matches.vocabulary.hits(&place).terms, 0.75),
            (anywhere, 0.4 * brevity),
        ]
    }

    /// Adds a hop to a tally. A term counts once for a chain, at its strongest.
    fn count(&self, tally: &mut Tally, hop: NodeKey, cost: f64) {
        let terms = &self.ranking.matches.vocabulary.terms;
        tally.strengths.resize(terms.len(), 0.0);
        tally.keys.push(hop);
        if self.shown.contains(&hop) {
            return;
        }
        if !tally.has_effect && self.effects.contains(&hop) {
            tally.has_effect = true;
            tally.worth += EFFECT_WORTH;
        }
        for (set, strength) in self.terms[&hop] {
            for term in members(set) {
                let gain = (strength - tally.strengths[term]).max(0.0);
                tally.strengths[term] += gain;
                tally.worth += gain * terms[term].weight / self.whole_weight;
            }
        }
        tally.worth += MATCH_WORTH * self.score(hop).powi(2) - STEP_PRICE * (cost - FREE_COST);
    }

    /// The steps that add most to a tally which has the tree's root, the farthest first, and the
    /// tally with them.
    fn best_way(&self, tree: &[Branch], start: Tally) -> (Vec<Step>, Tally) {
        let mut tallies = vec![Some(start)];
        for (before, link) in tree.iter().flat_map(|branch| &branch.from) {
            let mut tally = tallies[*before]
                .clone()
                .filter(|it| !it.keys.contains(&link.far.key));
            if let Some(tally) = &mut tally {
                self.count(tally, link.far.key, link.cost);
            }
            tallies.push(tally);
        }
        let tallies = tallies
            .into_iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it?)));
        let best = tallies.reduce(|best, next| {
            if next.1.worth > best.1.worth {
                next
            } else {
                best
            }
        });
        let (end, tally) = best.expect("the root has a tally");
        let back =
            std::iter::successors(tree[end].from.as_ref(), |(at, _)| tree[*at].from.as_ref());
        (back.map(|(_, link)| link.step.clone()).collect(), tally)
    }

    fn best_chain(&self, up: &[Branch], down: &[Branch], start: &Tally) -> (f64, Vec<Step>) {
        let mut tally = start.clone();
        self.count(&mut tally, up[0].definition.key, 0.0);
        let (mut steps, tally) = self.best_way(up, tally);
        let (tail, tally) = self.best_way(down, tally);
        steps.extend(tail.into_iter().rev());
        (tally.worth, steps)
    }
}

fn can_run(definition: &Definition) -> bool {
    let is_value = matches!(
        definition.kind,
        NodeKind::Variable | NodeKind::Constant | NodeKind::Property
    );
    definition.role == Role::Product
        && (definition.kind.is_callable()
            || matches!(
                definition.kind,
                NodeKind::Route | NodeKind::Component | NodeKind::File
            )
            || is_value && definition.lines().count() > 3)
}
