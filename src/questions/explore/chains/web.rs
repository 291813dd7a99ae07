//! The part of the graph that lies around a question's matches, read as the search needs it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::{Said, Wording};
use crate::model::{FileId, NodeKey, NodeKind, Result, path};
use crate::query::paths::{Lead, Step, effects, steps};
use crate::query::rank::{Ranking, TermSet};
use crate::query::standing::Role;
use crate::query::survey::{Definition, Survey};

/// The most hops on either side of a match.
const MAX_HOPS: usize = 10;
/// To be one of more uses than this says nothing.
const CROWD: usize = 80;
/// What more files use is a helper, whose possible calls would join each user to the others' code.
const HELPER: usize = 4;
/// Possible calls are slow to read, and worth it only in a match this good.
const MIN_SCORE_FOR_POSSIBLE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Way {
    Up,
    Down,
}

/// A symbol that may be a hop.
pub struct Spot {
    pub definition: Definition,
    pub name: Said,
    /// Of its type and its file's name.
    pub place: Said,
    pub folder: TermSet,
    pub body: TermSet,
    /// Its rank for the question, from 0 to 1.
    pub score: f64,
    /// Read when a search first comes here.
    pub uses: Option<Uses>,
    links: [Option<Range<usize>>; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// How many other files of the product use it.
    pub files: usize,
    /// The terms that its ways out of the program stand for.
    pub effects: TermSet,
}

/// A step, seen from one of its ends.
pub struct Link {
    pub far: usize,
    pub step: Step,
    /// A plain call with no other beside it costs 1.
    pub cost: f64,
}

pub struct Web<'w> {
    survey: &'w Survey<'w>,
    pub ranking: &'w Ranking,
    wording: Wording<'w>,
    scores: FxHashMap<NodeKey, f64>,
    is_product: FxHashMap<FileId, bool>,
    numbers: FxHashMap<NodeKey, usize>,
    pub spots: Vec<Spot>,
    pub links: Vec<Link>,
}

impl<'w> Web<'w> {
    pub fn new(survey: &'w Survey, ranking: &'w Ranking) -> Web<'w> {
        let scores = ranking.nodes.iter().map(|it| (it.node.key, it.score));
        Web {
            survey,
            ranking,
            wording: Wording::new(&ranking.matches.vocabulary),
            scores: scores.collect(),
            is_product: <_>::default(),
            numbers: <_>::default(),
            spots: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Its place in `spots`.
    pub fn spot(&mut self, definition: &Definition) -> usize {
        let key = definition.key;
        let number = *self.numbers.entry(key).or_insert(self.spots.len());
        if number == self.spots.len() {
            let owner = definition.qualified_name.strip_suffix(&definition.name);
            let owner = owner.unwrap_or_default().trim_end_matches(':');
            let mut place = self.wording.of(path::stem(&definition.file_path));
            place |= self
                .wording
                .of(owner.rsplit([':', '.', '\\']).next().unwrap_or(owner));
            let symbols = &self.ranking.matches.symbols;
            self.spots.push(Spot {
                name: self.wording.of(&definition.name),
                place,
                folder: self.wording.of(path::parent(&definition.file_path)).same,
                body: symbols.get(&key).map_or(0, |found| found.terms),
                score: self.scores.get(&key).copied().unwrap_or(0.0),
                uses: None,
                links: [None, None],
                definition: definition.clone(),
            });
        }
        number
    }

    /// The cheapest ways from a spot to some number of others, each as its links. A step to a good
    /// match is cheap.
    pub fn ways(&mut self, root: usize, way: Way, reach: usize) -> Result<Vec<Vec<usize>>> {
        let mut ways: Vec<Vec<usize>> = Vec::new();
        // The way that each offer extends, and the link by which.
        let mut offers: Vec<Option<(usize, usize)>> = vec![None];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        let mut reached = FxHashSet::default();
        while let Some(Reverse((cost, offer))) = queue.pop()
            && ways.len() < reach
        {
            let spot = offers[offer].map_or(root, |(_, link)| self.links[link].far);
            if !reached.insert(spot) {
                continue;
            }
            self.read_uses(spot)?;
            let links = match offers[offer] {
                Some((before, link)) => [&ways[before][..], &[link]].concat(),
                None => Vec::new(),
            };
            if links.len() < MAX_HOPS {
                for link in self.links_of(spot, way)? {
                    let far = &self.spots[self.links[link].far];
                    let step = (self.links[link].cost - 2.0 * self.pull(far)).max(0.1);
                    queue.push(Reverse((cost + (step * 100.0) as u32, offers.len())));
                    offers.push(Some((ways.len(), link)));
                }
            }
            ways.push(links);
        }
        Ok(ways)
    }

    /// How much a spot draws the search, from 0 to 1.
    pub fn pull(&self, spot: &Spot) -> f64 {
        let vocabulary = &self.ranking.matches.vocabulary;
        let words = vocabulary.share(spot.name.alike | spot.place.same);
        spot.score.max(words)
    }

    fn read_uses(&mut self, spot: usize) -> Result<()> {
        if self.spots[spot].uses.is_some() {
            return Ok(());
        }
        let definition = self.spots[spot].definition.clone();
        let mut uses = Uses::default();
        for effect in effects::of(self.survey, &definition)? {
            uses.effects |= self.wording.of(effect.kind).alike;
        }
        for file in self.survey.reader.files_using(definition.key, CROWD)? {
            if !self.is_product.contains_key(&file) {
                let file_path = self.survey.reader.path_of(file)?.unwrap_or_default();
                let role = self.survey.role_of_file(&file_path);
                self.is_product.insert(file, role == Role::Product);
            }
            uses.files += usize::from(file != definition.key.file() && self.is_product[&file]);
        }
        self.spots[spot].uses = Some(uses);
        Ok(())
    }

    /// Their places in `links`.
    pub fn links_of(&mut self, spot: usize, way: Way) -> Result<Range<usize>> {
        if let Some(known) = &self.spots[spot].links[way as usize] {
            return Ok(known.clone());
        }
        let near = self.spots[spot].definition.clone();
        let mut steps = match way {
            Way::Up => steps::leading_to(self.survey, &near, CROWD)?,
            Way::Down => steps::known(self.survey, &near)?,
        };
        self.read_uses(spot)?;
        let is_helper = self.spots[spot]
            .uses
            .is_some_and(|uses| uses.files > HELPER);
        if way == Way::Down && !is_helper && self.pull(&self.spots[spot]) > MIN_SCORE_FOR_POSSIBLE {
            steps.extend(steps::possible(self.survey, &near, &FxHashSet::default())?);
        }
        steps.sort_by_key(|step| step.cost);
        let mut seen = FxHashSet::from_iter([near.key]);
        let first = self.links.len();
        for step in steps {
            let far = match way {
                Way::Up => self.survey.definition(step.from)?,
                Way::Down => self.survey.definition(step.to)?,
            };
            if can_run(&far) && seen.insert(far.key) {
                // A request, a job or an event is what a reader cannot follow alone.
                let cost = match &step.lead {
                    Lead::Edge(edge) if edge.rule.is_some() => 0.3,
                    _ => (f64::from(step.cost) / 10.0).powf(0.7),
                };
                let far = self.spot(&far);
                self.links.push(Link { far, step, cost });
            }
        }
        let links = first..self.links.len();
        let crowding = if way == Way::Up { 0.5 } else { 0.2 } * (links.len() as f64).ln();
        for link in &mut self.links[links.clone()] {
            link.cost += crowding;
        }
        self.spots[spot].links[way as usize] = Some(links.clone());
        Ok(links)
    }
}

pub fn can_run(definition: &Definition) -> bool {
    use NodeKind::{Component, Constant, File, Property, Route, Variable};
    matches!(definition.role, Role::Product | Role::Generated)
        && match definition.kind {
            Route | Component | File => true,
            Variable | Constant | Property => definition.lines().count() > 3,
            kind => kind.is_callable(),
        }
}
