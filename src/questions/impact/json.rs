//! What a change affects, as data.

use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use super::{Impacts, text};
use crate::model::Edge;
use crate::query::impact::{Impact, Risk};
use crate::query::lookup::Wanted;
use crate::query::plan::Plan;
use crate::query::test_search::Test;
use crate::questions::Page;
use crate::reply::json::{Certainty, ListedDefinition, ListedSymbol, PossibleCall, Subject};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Impact")]
pub struct Answer {
    #[serde(flatten)]
    subject: Subject,
    depth: usize,
    node_count: usize,
    edge_count: usize,
    /// The union over all definitions of the name.
    affected: Vec<ListedSymbol>,
    possible: Vec<PossibleCall>,
    /// The first four have a risk and tests.
    definitions: Vec<DefinitionImpact>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DefinitionImpact {
    definition: ListedDefinition,
    roots: [String; 1],
    node_count: usize,
    edge_count: usize,
    affected: Vec<ListedSymbol>,
    edges: Vec<Edge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    risk: Option<Assessment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<TestToRun>>,
    /// Every line to edit with a change of its name or signature, for all its overrides too.
    #[serde(skip_serializing_if = "Option::is_none")]
    edits: Option<Vec<PlaceToEdit>>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlaceToEdit {
    file_path: String,
    line: u32,
    #[ts(type = "'certain' | 'inferred' | 'possible' | 'text' | 'prose'")]
    link: &'static str,
}

fn edits(plan: &Plan) -> Vec<PlaceToEdit> {
    let place = |file: &String, line, link| PlaceToEdit {
        file_path: file.clone(),
        line,
        link,
    };
    let relatives = plan
        .relatives
        .iter()
        .map(|it| place(&it.file_path, it.line(), "certain"));
    let uses = plan.uses.iter().map(|it| {
        place(
            &it.other.file_path,
            it.line(),
            it.edge.rule.map_or("certain", |_| "inferred"),
        )
    });
    let possible = plan
        .possible
        .iter()
        .map(|it| place(&it.site.file_path, it.site.at.line, "possible"));
    let lists = [
        (&plan.mentions.continued, "certain"),
        (&plan.mentions.text, "text"),
        (&plan.mentions.prose, "prose"),
    ];
    let lines = lists.into_iter().flat_map(|(list, link)| {
        list.iter()
            .map(move |it| place(&it.file_path, it.line, link))
    });
    relatives.chain(uses).chain(possible).chain(lines).collect()
}

#[derive(Serialize, TS)]
#[ts(rename = "Risk")]
pub struct Assessment {
    pub level: Risk,
    pub reason: String,
}

/// The best test of a file.
#[derive(Serialize, TS)]
pub struct TestToRun {
    #[serde(flatten)]
    symbol: ListedSymbol,
    confidence: Certainty,
    reason: String,
}

impl TestToRun {
    pub fn of(test: &Test) -> TestToRun {
        TestToRun {
            symbol: ListedSymbol::of(&test.definition),
            confidence: if test.reason.is_certain() {
                Certainty::Certain
            } else {
                Certainty::Possible
            },
            reason: text::reason(&test.reason),
        }
    }
}

pub fn answer(wanted: Wanted, depth: usize, found: Option<&Impacts>, page: Page) -> Answer {
    let answers = found.map_or(&[][..], |found| &found.answers);
    let mut seen = FxHashSet::default();
    let mut affected = Vec::from_iter(answers.iter().flat_map(|impact| &impact.affected));
    affected.retain(|symbol| seen.insert(symbol.key));
    let edges = answers.iter().flat_map(|impact| &impact.edges);
    let edges = FxHashSet::from_iter(
        edges.map(|edge| (edge.source_key, edge.target_key, edge.kind, edge.at)),
    );
    Answer {
        subject: Subject::of(wanted.symbol, wanted.file, found.map(|found| &found.lookup)),
        depth,
        node_count: affected.len(),
        edge_count: edges.len(),
        affected: page
            .of(affected, usize::MAX)
            .map(|symbol| ListedSymbol::of(symbol))
            .collect(),
        possible: PossibleCall::all(answers.iter().flat_map(|impact| &impact.possible)),
        definitions: answers
            .iter()
            .enumerate()
            .map(|(index, impact)| {
                definition(impact, found.and_then(|it| it.plans.get(index)), page)
            })
            .collect(),
    }
}

fn definition(impact: &Impact, plan: Option<&Plan>, page: Page) -> DefinitionImpact {
    let outlook = impact.outlook.as_ref();
    DefinitionImpact {
        definition: ListedDefinition::of(&impact.definition),
        roots: [impact.definition.id.clone()],
        node_count: impact.affected.len(),
        edge_count: impact.edges.len(),
        affected: page
            .of(&impact.affected, usize::MAX)
            .map(|symbol| ListedSymbol::of(symbol))
            .collect(),
        edges: impact.edges.clone(),
        edits: plan.map(edits),
        risk: outlook.map(|outlook| Assessment {
            level: outlook.risk,
            reason: outlook.reason.clone(),
        }),
        tests: outlook.map(|outlook| outlook.tests.iter().map(TestToRun::of).collect()),
    }
}
