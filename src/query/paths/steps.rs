//! The ways on from one symbol, each with what it costs. A cheaper way is a likelier one.

use rustc_hash::FxHashSet;

use crate::model::{Edge, EdgeKind, NodeKey, NodeKind, Position, Result, Rule};
use crate::query::standing::Role;
use crate::query::survey::{Definition, Survey};
use crate::query::uses;
use crate::store::PossibleUse;

const CALL: u32 = 10;
/// To an implementation, or from a route to its handler: no code lies between.
const DISPATCH: u32 = 3;
const INFERRED: u32 = 12;
/// A function that is only passed on, or only defined, may never run.
const PASSED: u32 = 35;
/// Less than this, a search need not read any possible call.
pub const POSSIBLE: u32 = 45;
const BY_NAME: u32 = 70;
const EACH_NAMESAKE: u32 = 6;
/// A fake, or a test's own function, comes after any way through the product.
const INTO_TESTS: u32 = 500;
/// A name that more definitions have leads to none of them, unless one is sought.
const NAMESAKE_LIMIT: usize = 8;

/// Why one symbol leads to another.
#[derive(Clone, Debug)]
pub enum Lead {
    Edge(Edge),
    Possible(Position),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub from: NodeKey,
    pub to: NodeKey,
    pub lead: Lead,
    /// The symbol around the lambda that it passes through.
    pub via: Option<NodeKey>,
    pub cost: u32,
}

impl Lead {
    pub fn at(&self) -> Option<Position> {
        match self {
            Lead::Edge(edge) => edge.at,
            Lead::Possible(at) => Some(*at),
        }
    }
}

fn step(from: &Definition, to: &Definition, lead: Lead, via: Option<NodeKey>, cost: u32) -> Step {
    let is_detour = to.role != Role::Product && to.role != Role::Generated && from.role != to.role;
    let cost = cost
        + if is_detour || (is_fake(to) && !is_fake(from)) {
            INTO_TESTS
        } else {
            0
        };
    Step {
        from: from.key,
        to: to.key,
        lead,
        via,
        cost,
    }
}

/// A stand-in that lies among the product's files.
fn is_fake(definition: &Definition) -> bool {
    let is_named_so = |name: &str| {
        let rest = ["Fake", "Mock", "Stub", "Dummy", "NoOp"]
            .iter()
            .find_map(|it| name.strip_prefix(it));
        rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    definition.qualified_name.split("::").any(is_named_so)
}

/// Whether a reference to it may stand for running it later.
fn may_run(definition: &Definition) -> bool {
    use NodeKind::{Component, Constant, Function, Method, Property, Variable};
    matches!(
        definition.kind,
        Function | Method | Component | Constant | Variable | Property
    )
}

const KINDS: [EdgeKind; 4] = [
    EdgeKind::Calls,
    EdgeKind::Instantiates,
    EdgeKind::References,
    EdgeKind::Contains,
];

/// By edges.
pub fn known(survey: &Survey, from: &Definition) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for edge in survey.reader.edges_from(from.key, &KINDS)? {
        if edge.kind != EdgeKind::Contains || may_run(from) {
            steps.extend(along(from, &survey.definition(edge.target_key)?, edge));
        }
    }
    Ok(steps)
}

/// The steps that end at a symbol, by edges and by possible calls. None if there are more than
/// `most` of a kind.
pub fn leading_to(survey: &Survey, to: &Definition, most: usize) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    if survey.reader.count_edges_to(to.key, &KINDS, most + 1)? > most {
        return Ok(steps);
    }
    for edge in survey.reader.edges_to(to.key, &KINDS)? {
        steps.extend(along(&survey.definition(edge.source_key)?, to, edge));
    }
    if !(1..=most).contains(&survey.reader.count_possible_uses(&to.name, most + 1)?) {
        return Ok(steps);
    }
    let mut by_name = None;
    if !survey.has_more_namesakes(&to.name, NAMESAKE_LIMIT, |_| Ok(true))? {
        let namesakes = survey.named(&to.name)?;
        let count = namesakes
            .iter()
            .filter(|it| it.role == Role::Product)
            .count();
        by_name = Some(BY_NAME + EACH_NAMESAKE * count as u32);
    }
    let cost_of = |site: &PossibleUse| {
        if site.target.is_some() {
            Some(POSSIBLE)
        } else {
            by_name
        }
    };
    for call in uses::possible_incoming_where(survey, to, |site| cost_of(site).is_some())? {
        let lead = Lead::Possible(call.site.at);
        steps.extend(cost_of(&call.site).map(|cost| step(&call.within, to, lead, None, cost)));
    }
    Ok(steps)
}

fn along(from: &Definition, to: &Definition, edge: Edge) -> Option<Step> {
    use EdgeKind::{Contains, References};
    if to.key == from.key || (edge.kind == Contains && !may_run(from)) {
        return None;
    }
    let cost = match (edge.kind, edge.rule) {
        (References, _) if from.kind == NodeKind::Route => DISPATCH,
        // What is defined once for the whole program and names a function, such as a router or a
        // registry, is a list of parts. Reading it runs none of them.
        (References, _) if !to.kind.is_callable() && !from.kind.is_callable() => 2 * PASSED,
        (References | Contains, _) if may_run(to) => PASSED,
        (References | Contains, _) => return None,
        (_, Some(Rule::InterfaceImpl)) => DISPATCH,
        (_, Some(_)) => INFERRED,
        (_, None) => CALL,
    };
    let via = edge
        .via
        .filter(|&via| from.kind != NodeKind::Route || via != NodeKey::new(from.key.file(), 0));
    Some(step(from, to, Lead::Edge(edge), via, cost))
}

/// By possible calls. A common name leads only to what is `sought`.
pub fn possible(
    survey: &Survey,
    from: &Definition,
    sought: &FxHashSet<NodeKey>,
) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for site in survey.reader.possible_uses_from(from.key)? {
        if let Some(target) = site.target {
            let to = survey.definition(target)?;
            steps.push(step(from, &to, Lead::Possible(site.at), site.via, POSSIBLE));
        }
    }
    // With nothing sought, a common name can give no step.
    let most = sought.is_empty().then_some(NAMESAKE_LIMIT);
    for call in uses::possible_outgoing_up_to(survey, from, most)? {
        let count = call
            .candidates
            .iter()
            .filter(|it| it.role == Role::Product)
            .count();
        let cost = BY_NAME + EACH_NAMESAKE * count.min(NAMESAKE_LIMIT) as u32;
        for to in call
            .candidates
            .iter()
            .filter(|it| count <= NAMESAKE_LIMIT || sought.contains(&it.key))
        {
            if call.site.target.is_none() {
                steps.push(step(from, to, Lead::Possible(call.site.at), None, cost));
            }
        }
    }
    Ok(steps)
}
