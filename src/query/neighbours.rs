//! Callers and callees, with their sites, for each definition of a name apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{self, Lookup, Wanted};
use super::mentions::{self, Mention};
use super::survey::{Definition, Survey};
use super::uses::{self, CALL_KINDS, Possible, Use};
use crate::model::{EdgeKind, NodeKey, Result, Rule};

pub const DEFAULT_LIMIT: usize = 20;
pub const MAX_DEPTH: usize = 10;
/// With more definitions than this a reply only offers choices, so the rest are not read in detail.
pub const MAX_DETAILED: usize = 8;
/// How many sites of one neighbour, and how many possible sites, come with their text.
pub const MAX_QUOTED: usize = 5;
/// For the lines that have the name of a symbol without callers.
const MAX_FILES_READ: usize = 20;
/// More than any budget can show.
const MAX_TREE_NODES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Direction::Callers => "callers",
            Direction::Callees => "callees",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options {
    pub direction: Direction,
    /// Unset, it is [`DEFAULT_LIMIT`], and a reply may sum up the callers in tests.
    pub limit: Option<usize>,
    pub depth: usize,
}

impl Options {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }
}

pub struct Neighbours {
    pub lookup: Lookup,
    pub options: Options,
    /// One for each definition.
    pub answers: Vec<Answer>,
    /// When no caller was found, the files that were not read and so may hold one.
    pub unread: Vec<String>,
}

pub struct Answer {
    pub definition: Definition,
    /// All of them, ranked. Only those within the limit have their text and further hops.
    pub neighbours: Vec<Neighbour>,
    /// Sites that may be calls, with the definitions that they may mean when looking for callees.
    pub possible: Vec<(Possible, Vec<Definition>)>,
    /// Uses that pass no control: imports, subtypes, overrides and mentions of a type.
    pub mentions: Vec<Use>,
    /// Where no caller was found: the lines with its name that nothing explains.
    pub unexplained: Vec<Mention>,
    /// Calls into dependencies and built-ins.
    pub external: Vec<String>,
    /// Calls with an unknown target that no definition in the project fits.
    pub unresolved: usize,
}

pub struct Neighbour {
    pub definition: Definition,
    pub sites: Vec<Site>,
    pub onward: Onward,
}

pub struct Site {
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

pub fn find(survey: &Survey, wanted: Wanted, options: Options) -> Result<Neighbours> {
    let lookup = lookup::symbol(survey, wanted)?;
    let mut answers = Vec::new();
    for (index, definition) in lookup.definitions.iter().enumerate() {
        let mut answer = one_hop(survey, definition, options.direction)?;
        if index < MAX_DETAILED {
            follow(survey, &mut answer, options)?;
            if options.direction == Direction::Callers
                && answer.neighbours.is_empty()
                && answer.possible.is_empty()
            {
                answer.unexplained =
                    mentions::doubtful(survey, definition, MAX_FILES_READ)?.unwrap_or_default();
            }
            for (possible, _) in answer
                .possible
                .iter_mut()
                .take(MAX_QUOTED.max(options.limit.unwrap_or(0)))
            {
                possible.read_text(survey)?;
            }
        }
        answers.push(answer);
    }
    let lacks_callers = options.direction == Direction::Callers
        && answers.iter().any(|one| one.neighbours.is_empty());
    let unread = if lacks_callers {
        survey.reader.unread_paths()?
    } else {
        Vec::new()
    };
    Ok(Neighbours {
        lookup,
        options,
        answers,
        unread,
    })
}

/// The neighbours of one definition, without the text of their sites.
pub fn one_hop(survey: &Survey, definition: &Definition, direction: Direction) -> Result<Answer> {
    let mut answer = Answer {
        definition: definition.clone(),
        neighbours: Vec::new(),
        unexplained: Vec::new(),
        possible: Vec::new(),
        mentions: Vec::new(),
        external: Vec::new(),
        unresolved: 0,
    };
    let mut calls = Vec::new();
    match direction {
        Direction::Callers => {
            (calls, answer.mentions) = uses::incoming(survey, definition)?
                .into_iter()
                .partition(Use::is_call_like);
            answer
                .mentions
                .sort_by_key(|mention| (mention.edge.kind, mention.other.role));
            answer.possible.extend(
                uses::possible_incoming(survey, definition)?
                    .into_iter()
                    .map(|site| (site, vec![])),
            );
        }
        Direction::Callees => {
            for edge in survey.reader.edges_from(definition.key, &CALL_KINDS)? {
                calls.push(Use {
                    other: survey.definition(edge.target_key)?,
                    edge,
                    through: None,
                });
            }
            let sites = uses::possible_outgoing(survey, definition)?;
            answer.unresolved = sites
                .iter()
                .filter(|(_, candidates)| candidates.is_empty())
                .count();
            answer.possible.extend(
                sites
                    .into_iter()
                    .filter(|(_, candidates)| !candidates.is_empty()),
            );
            answer.external = survey.reader.external_calls(definition.key)?;
        }
    }
    answer.neighbours = group(calls);
    // The sort is stable, so callers stay in the order of their paths, and callees in that of their
    // sites.
    answer.neighbours.sort_by_key(|neighbour| {
        let strength = |site: &Site| {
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
        neighbours[position].sites.push(Site { found, text: None });
    }
    // `@route("/")` both calls and decorates, and is one site.
    for Neighbour { sites, .. } in &mut neighbours {
        let line = |site: &Site| site.found.edge.at.map(|at| at.line);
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

/// Reads the sites' text and adds further hops, a level at a time, so that a symbol is followed
/// where it is nearest.
fn follow(survey: &Survey, answer: &mut Answer, options: Options) -> Result<()> {
    let mut seen: FxHashSet<NodeKey> = FxHashSet::from_iter([answer.definition.key]);
    let mut level = Vec::from_iter(answer.neighbours.iter_mut().take(options.limit()));
    for hops_left in (0..options.depth.clamp(1, MAX_DEPTH)).rev() {
        let mut next = Vec::new();
        for neighbour in level {
            for site in neighbour.sites.iter_mut().take(MAX_QUOTED) {
                if let Some(at) = site.found.edge.at {
                    let holder = survey.definition(site.found.edge.source_key)?;
                    site.text = survey.site_text(&holder.file_path, at.line, at.column)?;
                }
            }
            if hops_left == 0
                || seen.len() > MAX_TREE_NODES
                || !leads_on(neighbour, options.direction)
            {
                continue;
            }
            if !seen.insert(neighbour.definition.key) {
                neighbour.onward = Onward::Repeated;
                continue;
            }
            let Answer {
                neighbours,
                possible,
                ..
            } = one_hop(survey, &neighbour.definition, options.direction)?;
            neighbour.onward = Onward::Followed {
                neighbours,
                possible: possible.len(),
            };
            if let Onward::Followed { neighbours, .. } = &mut neighbour.onward {
                next.extend(neighbours.iter_mut().take(options.limit()));
            }
        }
        level = next;
    }
    Ok(())
}

/// What a constant or a class refers to is not called by those who mention it.
fn leads_on(neighbour: &Neighbour, direction: Direction) -> bool {
    direction == Direction::Callers
        || neighbour.definition.kind.is_callable()
        || neighbour
            .sites
            .iter()
            .any(|site| site.found.edge.kind == EdgeKind::Calls)
}

impl Site {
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
