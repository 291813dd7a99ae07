//! Callers and callees as data. Each list is under `callers` or `callees`, as was asked.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use super::Neighbourhood;
use super::find::{Neighbours, Options};
use crate::model::{Edge, EdgeKind};
use crate::query::neighbours::{Adjacent, Direction, Neighbour, Onward, QuotedUse};
use crate::reply::json::{ListedDefinition, ListedSymbol, PossibleCall, Subject};
use crate::reply::text;

/// The lists at its top are the union over all definitions of the name.
#[derive(Serialize, TS)]
#[ts(rename = "Neighbours", optional_fields)]
pub struct Answer {
    #[serde(flatten)]
    subject: Subject,
    #[serde(skip_serializing_if = "Option::is_none")]
    callers: Option<Vec<ListedNeighbour>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callees: Option<Vec<ListedNeighbour>>,
    total: usize,
    limit: usize,
    truncated: bool,
    possible: Vec<PossibleCall>,
    definitions: Vec<DefinitionNeighbours>,
}

#[derive(Serialize, TS)]
pub struct ListedNeighbour {
    #[serde(flatten)]
    symbol: ListedSymbol,
    relationships: BTreeSet<EdgeKind>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DefinitionNeighbours {
    definition: ListedDefinition,
    roots: [String; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    callers: Option<Vec<NeighbourTree>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callees: Option<Vec<NeighbourTree>>,
    edges: Vec<Edge>,
    total: usize,
    limit: usize,
    truncated: bool,
    /// Uses that pass no control: imports, subtypes, overrides and mentions of a type.
    mentions: Vec<ListedMention>,
    /// Calls into dependencies and built-ins.
    external: Vec<String>,
    possible_total: usize,
}

#[derive(Serialize, TS)]
pub struct ListedMention {
    #[serde(flatten)]
    within: ListedSymbol,
    relationship: EdgeKind,
    line: u32,
}

/// A neighbour with its sites, and its own neighbours if the depth reaches them.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct NeighbourTree {
    #[serde(flatten)]
    neighbour: ListedNeighbour,
    sites: Vec<CallSite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callers: Option<Vec<NeighbourTree>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callees: Option<Vec<NeighbourTree>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    possible_total: Option<usize>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CallSite {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// The base method that the site names.
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inferred_by: Option<&'static str>,
}

pub fn answer(around: &Neighbourhood, options: Options, found: Option<&Neighbours>) -> Answer {
    let answers = found.map_or(&[][..], |found| &found.answers);
    let all = answers.iter().flat_map(|answer| &answer.neighbours);
    let union = text::groups(all, |neighbour| neighbour.definition.key);
    let shown = union.iter().skip(options.offset).take(options.limit());
    let (callers, callees) = sides(options, shown.map(|same| listed(same)));
    let possible = answers.iter().flat_map(|answer| &answer.possible);
    Answer {
        subject: Subject::of(
            &around.symbol,
            around.file.as_deref(),
            found.map(|found| &found.lookup),
        ),
        callers,
        callees,
        total: union.len(),
        limit: options.limit(),
        truncated: union.len().saturating_sub(options.offset) > options.limit(),
        possible: PossibleCall::all(possible),
        definitions: answers
            .iter()
            .map(|answer| definition(answer, options))
            .collect(),
    }
}

/// A list as the callers or as the callees.
fn sides<T>(options: Options, list: impl Iterator<Item = T>) -> (Option<Vec<T>>, Option<Vec<T>>) {
    match options.direction {
        Direction::Callers => (Some(list.collect()), None),
        Direction::Callees => (None, Some(list.collect())),
    }
}

/// `same` is one symbol, as the neighbour of several definitions.
fn listed(same: &[&Neighbour]) -> ListedNeighbour {
    let sites = same.iter().flat_map(|neighbour| &neighbour.sites);
    ListedNeighbour {
        symbol: ListedSymbol::of(&same[0].definition),
        relationships: sites.map(|site| site.found.edge.kind).collect(),
    }
}

fn definition(answer: &Adjacent, options: Options) -> DefinitionNeighbours {
    let shown = answer
        .neighbours
        .iter()
        .skip(options.offset)
        .take(options.limit());
    let (callers, callees) = sides(options, shown.clone().map(|one| tree(one, options)));
    let mentions = answer.mentions.iter().map(|found| ListedMention {
        within: ListedSymbol::of(&found.other),
        relationship: found.edge.kind,
        line: found.line(),
    });
    DefinitionNeighbours {
        definition: ListedDefinition::of(&answer.definition),
        roots: [answer.definition.id.clone()],
        callers,
        callees,
        edges: shown
            .flat_map(|one| &one.sites)
            .map(|site| site.found.edge.clone())
            .collect(),
        total: answer.neighbours.len(),
        limit: options.limit(),
        truncated: answer.neighbours.len().saturating_sub(options.offset) > options.limit(),
        mentions: mentions.collect(),
        external: answer.external.clone(),
        possible_total: answer.possible.len(),
    }
}

fn tree(neighbour: &Neighbour, options: Options) -> NeighbourTree {
    let site = |QuotedUse { found, text }: &QuotedUse| CallSite {
        line: found.edge.at.map(|at| at.line),
        text: text.clone(),
        through: found
            .through
            .as_ref()
            .map(|base| base.qualified_name.clone()),
        inferred_by: found.edge.rule.map(|rule| rule.as_str()),
    };
    let mut branch = NeighbourTree {
        neighbour: listed(&[neighbour]),
        sites: neighbour.sites.iter().map(site).collect(),
        callers: None,
        callees: None,
        total: None,
        possible_total: None,
    };
    if let Onward::Followed {
        neighbours,
        possible,
    } = &neighbour.onward
    {
        let next = neighbours.iter().take(options.limit());
        (branch.callers, branch.callees) = sides(options, next.map(|next| tree(next, options)));
        (branch.total, branch.possible_total) = (Some(neighbours.len()), Some(*possible));
    }
    branch
}
