//! A symbol's callers and callees, nearest first.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::{Arrow, Omitted, Picture, Shape};
use crate::model::secrets;
use crate::model::{NodeKind, Result};
use crate::query::neighbours::{self, Direction, Neighbour};
use crate::query::survey::{Definition, Survey};

pub fn around(survey: &Survey, focus: &Definition, depth: usize, limit: usize) -> Result<Picture> {
    let mut drawn = vec![focus.clone()];
    let mut positions = FxHashMap::from_iter([(focus.key, 0)]);
    let mut arrows = BTreeMap::new();
    let (mut cut_nodes, mut cut_edges, mut possible) = (
        FxHashSet::default(),
        FxHashSet::default(),
        FxHashSet::default(),
    );
    let mut level = vec![(0, Direction::Callers), (0, Direction::Callees)];
    let mut followed = FxHashSet::from_iter([(0, true), (0, false)]);
    for _ in 0..depth {
        let mut reached = Vec::new();
        for (near, direction) in std::mem::take(&mut level) {
            let answer = neighbours::one_hop(survey, &drawn[near], direction)?;
            possible.extend(
                answer
                    .possible
                    .iter()
                    .map(|found| (found.site.source_key, found.site.at)),
            );
            let is_drawn = |far: &Neighbour| {
                far.is_called()
                    || far.definition.kind.is_callable()
                    || far.definition.kind == NodeKind::Route
            };
            // A function that is handed on as a value may be called; a constant that is read is
            // not.
            let takes_any = drawn[near].kind.is_callable() && direction == Direction::Callers;
            let far = answer
                .neighbours
                .into_iter()
                .filter(|far| takes_any || is_drawn(far));
            reached.extend(
                far.enumerate()
                    .map(|(rank, far)| (rank, near, direction, far)),
            );
        }
        // In turns, so that one busy symbol cannot take all the room.
        reached.sort_by_key(|(rank, _, _, far)| (far.definition.role, *rank));
        for (
            _,
            near,
            direction,
            Neighbour {
                definition, sites, ..
            },
        ) in reached
        {
            let is_caller = direction == Direction::Callers;
            if drawn.len() == limit && !positions.contains_key(&definition.key) {
                cut_nodes.insert(definition.key);
                cut_edges.insert((near, definition.key, is_caller));
                continue;
            }
            let leads_on =
                is_caller || definition.kind.is_callable() || definition.kind == NodeKind::Route;
            let far = *positions.entry(definition.key).or_insert_with(|| {
                drawn.push(definition);
                drawn.len() - 1
            });
            let (source, target) = if is_caller { (far, near) } else { (near, far) };
            let inferred = sites
                .iter()
                .all(|site| site.found.edge.rule.is_some() || site.found.through.is_some());
            arrows.entry((source, target)).or_insert(Arrow {
                source,
                target,
                count: sites.len(),
                inferred,
            });
            if leads_on && followed.insert((far, is_caller)) {
                level.push((far, direction));
            }
        }
    }
    let shape = |definition: &Definition| Shape {
        id: Some(definition.id.clone()),
        label: definition.label(),
        kind: definition.kind.as_str(),
        place: if definition.kind == NodeKind::File {
            definition.file_path.clone()
        } else {
            definition.place()
        },
        detail: secrets::mask(definition.signature.as_deref().unwrap_or_default()),
        role: definition.role,
        is_focus: definition.key == focus.key,
    };
    Ok(Picture {
        title: format!("Callers and callees of {}", focus.label()),
        nodes: drawn.iter().map(shape).collect(),
        edges: arrows.into_values().collect(),
        omitted: Omitted {
            nodes: cut_nodes.len(),
            edges: cut_edges.len(),
            possible: possible.len(),
        },
    })
}
