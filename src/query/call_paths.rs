//! The shortest path of calls between two sets of symbols.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Definition, Survey};
use super::uses;
use crate::model::{Edge, EdgeKind, NodeKey, Result};

/// A breadth-first search along calls.
pub struct PathSearch {
    /// Each symbol that was reached, with the edge that first led to it.
    pub reached: FxHashMap<NodeKey, Option<Edge>>,
    pub end: Option<NodeKey>,
}

impl PathSearch {
    pub fn run(
        survey: &Survey,
        from: &[Definition],
        to: &[Definition],
        max_symbols: usize,
    ) -> Result<PathSearch> {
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
        Ok(PathSearch { reached, end })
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
