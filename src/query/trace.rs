//! The shortest path of calls from one symbol to another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::Excerpt;
use super::lookup::{self, Lookup, Wanted};
use super::neighbours::{self, Answer, Direction};
use super::survey::{Definition, Survey};
use super::uses::{self, Possible};
use crate::model::{Edge, EdgeKind, NodeKey, Result};

/// The most symbols on a path.
pub const MAX_SYMBOLS: usize = 7;

pub struct Trace {
    pub from: Lookup,
    pub to: Lookup,
    /// Empty when there is no path.
    pub hops: Vec<Hop>,
    /// What the last symbol calls; or without a path, what each definition of `from` does.
    pub onward: Vec<Answer>,
    /// Without a path: the possible calls of `to` that `from` reaches.
    pub possible: Vec<Possible>,
    /// Without a path: whether there is one the other way.
    pub is_reversed: bool,
}

pub struct Hop {
    pub definition: Definition,
    /// The edge that leads here from the hop before, and the text of its site.
    pub call: Option<(Edge, Option<String>)>,
    pub code: Option<Excerpt>,
}

pub fn find(survey: &Survey, from: &str, to: &str) -> Result<Trace> {
    let (from, to) = (
        lookup::symbol(survey, Wanted::named(from))?,
        lookup::symbol(survey, Wanted::named(to))?,
    );
    let search = Search::run(survey, &from.definitions, &to.definitions, MAX_SYMBOLS)?;
    let mut hops: Vec<Hop> = Vec::new();
    for (definition, edge) in search.path(survey)? {
        let text = match (hops.last(), edge.as_ref().and_then(|edge| edge.at)) {
            (Some(caller), Some(at)) => {
                survey.site_text(&caller.definition.file_path, at.line, at.column)?
            }
            _ => None,
        };
        hops.push(Hop {
            code: Excerpt::of(survey, &definition)?,
            definition,
            call: edge.map(|edge| (edge, text)),
        });
    }
    let ends = hops.last().map_or(&from.definitions[..], |last| {
        std::slice::from_ref(&last.definition)
    });
    let onward = ends
        .iter()
        .take(3)
        .map(|end| neighbours::one_hop(survey, end, Direction::Callees));
    let onward = onward.collect::<Result<_>>()?;
    let mut trace = Trace {
        from,
        to,
        hops,
        onward,
        possible: Vec::new(),
        is_reversed: false,
    };
    if trace.hops.is_empty() {
        let mut sites = FxHashSet::default();
        for target in &trace.to.definitions {
            for mut possible in uses::possible_incoming(survey, target)? {
                let site = (possible.site.source_key, possible.site.at);
                if search.reached.contains_key(&site.0) && sites.insert(site) {
                    possible.read_text(survey)?;
                    trace.possible.push(possible);
                }
            }
        }
        trace.is_reversed = Search::run(
            survey,
            &trace.to.definitions,
            &trace.from.definitions,
            MAX_SYMBOLS,
        )?
        .end
        .is_some();
    }
    Ok(trace)
}

/// A breadth-first search along calls.
pub struct Search {
    /// Each symbol that was reached, with the edge that first led to it.
    reached: FxHashMap<NodeKey, Option<Edge>>,
    end: Option<NodeKey>,
}

impl Search {
    pub fn run(
        survey: &Survey,
        from: &[Definition],
        to: &[Definition],
        max_symbols: usize,
    ) -> Result<Search> {
        let targets = FxHashSet::from_iter(to.iter().map(|target| target.key));
        let mut reached = FxHashMap::from_iter(from.iter().map(|start| (start.key, None)));
        // A name may stand for both ends, as an override and its base do. A path needs two symbols.
        let mut level = Vec::from_iter(from.iter().map(|start| start.key));
        if level.iter().any(|key| !targets.contains(key)) {
            level.retain(|key| !targets.contains(key));
            reached.retain(|key, _| !targets.contains(key));
        }
        let mut end = level.iter().copied().find(|key| targets.contains(key));
        for _ in 1..max_symbols {
            if end.is_some() {
                break;
            }
            let mut edges = Vec::new();
            for key in std::mem::take(&mut level) {
                edges.extend(uses::onward(
                    survey,
                    &survey.definition(key)?,
                    &[EdgeKind::Calls, EdgeKind::Instantiates],
                )?);
            }
            // Among paths of one length, a proven step beats an inferred one.
            edges.sort_by_key(|edge| edge.rule.is_some());
            for edge in edges {
                let (key, kind) = (edge.target_key, edge.kind);
                reached.entry(key).or_insert_with(|| {
                    end = end.or(targets.get(&key).copied());
                    level.extend((kind != EdgeKind::Instantiates).then_some(key));
                    Some(edge)
                });
            }
        }
        Ok(Search { reached, end })
    }

    /// The symbols from start to end, each with the edge that leads to it. Empty if the end was not
    /// reached.
    pub fn path(&self, survey: &Survey) -> Result<Vec<(Definition, Option<Edge>)>> {
        let back = std::iter::successors(self.end, |key| {
            self.reached[key].as_ref().map(|edge| edge.source_key)
        });
        let mut path = back
            .map(|key| Ok((survey.definition(key)?, self.reached[&key].clone())))
            .collect::<Result<Vec<_>>>()?;
        path.reverse();
        Ok(path)
    }
}
