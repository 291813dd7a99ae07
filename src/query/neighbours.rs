//! The callers or callees of one definition, with their sites.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::Mentions;
use super::survey::{Definition, Survey};
use super::uses::{self, Possible, Use};
use crate::model::{EdgeKind, Result, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

pub struct Adjacent {
    pub definition: Definition,
    /// All of them, ranked. Only those within the limit have their text and further hops.
    pub neighbours: Vec<Neighbour>,
    /// Sites that may be calls.
    pub possible: Vec<Possible>,
    /// Uses that pass no control: imports, subtypes, overrides and mentions of a type.
    pub mentions: Vec<Use>,
    /// The other lines with its name, where a query has looked.
    pub unexplained: Mentions,
    /// Calls into dependencies and built-ins.
    pub external: Vec<String>,
    /// Calls with an unknown target that no definition in the project fits.
    pub unresolved: usize,
}

pub struct Neighbour {
    pub definition: Definition,
    pub sites: Vec<QuotedUse>,
    pub onward: Onward,
}

pub struct QuotedUse {
    pub found: Use,
    pub text: Option<String>,
}

/// The next hop of a tree.
pub enum Onward {
    NotFollowed,
    /// It is followed at another place in the tree.
    Repeated,
    Followed {
        neighbours: Vec<Neighbour>,
        possible: usize,
    },
}

/// The neighbours of one definition, without the text of their sites.
pub fn one_hop(survey: &Survey, definition: &Definition, direction: Direction) -> Result<Adjacent> {
    let mut answer = Adjacent {
        definition: definition.clone(),
        neighbours: Vec::new(),
        unexplained: Mentions::default(),
        possible: Vec::new(),
        mentions: Vec::new(),
        external: Vec::new(),
        unresolved: 0,
    };
    let mut calls: Vec<Use>;
    match direction {
        Direction::Callers => {
            (calls, answer.mentions) = uses::incoming(survey, definition)?
                .into_iter()
                .partition(Use::is_call_like);
            answer
                .mentions
                .sort_by_key(|mention| (mention.edge.kind, mention.other.role));
            answer.possible = uses::possible_incoming(survey, definition)?;
        }
        Direction::Callees => {
            calls = uses::outgoing(survey, definition)?;
            calls.retain(Use::is_call_like);
            let sites = uses::possible_outgoing(survey, definition)?;
            answer.unresolved = sites
                .iter()
                .filter(|site| site.candidates.is_empty())
                .count();
            answer
                .possible
                .extend(sites.into_iter().filter(|site| !site.candidates.is_empty()));
            answer.external = survey.reader.external_calls(definition.key)?;
        }
    }
    answer.neighbours = group(calls);
    // The sort is stable, so callers stay in the order of their paths, and callees in that of their
    // sites.
    answer.neighbours.sort_by_key(|neighbour| {
        let strength = |site: &QuotedUse| {
            let Use { edge, through, .. } = &site.found;
            (
                edge.kind == EdgeKind::References,
                edge.rule.is_some() || through.is_some(),
            )
        };
        let is_far = direction == Direction::Callers
            && neighbour.definition.file_path != definition.file_path;
        (
            neighbour.definition.role,
            neighbour.sites.iter().map(strength).min(),
            is_far,
        )
    });
    Ok(answer)
}

fn group(calls: Vec<Use>) -> Vec<Neighbour> {
    let mut neighbours: Vec<Neighbour> = Vec::new();
    let mut positions = FxHashMap::default();
    for found in calls {
        let position = *positions.entry(found.other.key).or_insert_with(|| {
            let definition = found.other.clone();
            neighbours.push(Neighbour {
                definition,
                sites: Vec::new(),
                onward: Onward::NotFollowed,
            });
            neighbours.len() - 1
        });
        neighbours[position]
            .sites
            .push(QuotedUse { found, text: None });
    }
    // `@route("/")` both calls and decorates, and is one site.
    for Neighbour { sites, .. } in &mut neighbours {
        let line = |site: &QuotedUse| site.found.edge.at.map(|at| at.line);
        let decorated = FxHashSet::from_iter(
            sites
                .iter()
                .filter(|site| site.found.edge.kind == EdgeKind::Decorates)
                .map(line),
        );
        sites.retain(|site| {
            site.found.edge.kind == EdgeKind::Decorates || !decorated.contains(&line(site))
        });
    }
    neighbours
}

impl QuotedUse {
    /// Whether it is the inferred step from a base method to an override, which has no place in the
    /// source.
    pub fn is_dispatch(&self) -> bool {
        self.found.edge.rule == Some(Rule::InterfaceImpl)
    }
}

impl Neighbour {
    /// Whether any of its sites is more than a mention of the name.
    pub fn is_called(&self) -> bool {
        self.sites
            .iter()
            .any(|site| site.found.edge.kind != EdgeKind::References)
    }
}
