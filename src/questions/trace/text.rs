//! A path of calls, with the code of each step.

use super::find::{CallPath, Hop, MAX_SYMBOLS};
use crate::model::{EdgeKind, NodeKind};
use crate::query::neighbours::Adjacent;
use crate::questions::Page;
use crate::reply::text::{self, labelled, lines_of, list, paragraphs};
use crate::reply::uses::{mention, possible_line};

const MAX_BODY_LINES: usize = 60;
const MAX_BODY_BYTES: usize = 1_800;
const MAX_CALLEES: usize = 6;

pub fn render(trace: &CallPath, page: Page) -> String {
    let budget = page.budget_or(text::BUDGET);
    let render = |has_code| {
        if trace.hops.is_empty() {
            no_path(trace)
        } else {
            path(trace, page, has_code)
        }
    };
    let text = Some(render(true))
        .filter(|full| full.len() < budget)
        .unwrap_or_else(|| render(false));
    text::fit(text, budget, "Raise `budget`.")
}

fn path(trace: &CallPath, page: Page, has_code: bool) -> String {
    let names = Vec::from_iter(trace.hops.iter().map(|hop| hop.definition.label()));
    let mut parts = vec![format!("Path: {}", names.join(" -> "))];
    for (index, hop) in page.of(trace.hops.iter().enumerate(), MAX_SYMBOLS) {
        let heading = format!(
            "**{}. {}** {}",
            index + 1,
            hop.definition.label(),
            hop.definition.place()
        );
        let code = if has_code { hop.code.as_ref() } else { None };
        let code =
            code.map(|code| text::code(&hop.definition, code, MAX_BODY_LINES, MAX_BODY_BYTES));
        let step = trace.hops.get(index + 1).map(step);
        parts.push(lines_of([heading].into_iter().chain(code).chain(step)));
    }
    parts.extend(trace.onward.iter().map(|last| callees(last, MAX_CALLEES)));
    paragraphs(parts)
}

/// How the hop before leads to this one.
fn step(hop: &Hop) -> String {
    let Some((edge, text)) = &hop.call else {
        return String::new();
    };
    let relation = match edge.kind {
        EdgeKind::Calls if hop.definition.kind == NodeKind::Route => "requests",
        // A path follows no other reference than a route's.
        EdgeKind::References => "is handled by",
        kind => kind.as_str(),
    };
    let inferred = edge
        .rule
        .map(|rule| format!(" [inferred: {rule}]"))
        .unwrap_or_default();
    let line = edge
        .at
        .map(|at| format!(" at line {}", at.line))
        .unwrap_or_default();
    let text = text
        .as_ref()
        .map(|text| format!(": {text}"))
        .unwrap_or_default();
    format!(
        "-> {relation} {}{inferred}{line}{text}",
        hop.definition.label()
    )
}

fn no_path(trace: &CallPath) -> String {
    let (from, to) = (&trace.from.symbol, &trace.to.symbol);
    let mut lines = vec![format!(
        "No path of known calls, of up to {MAX_SYMBOLS} symbols, leads from `{from}` to `{to}`."
    )];
    if trace.is_reversed {
        lines.push(format!(
            "There is one the other way, from `{to}` to `{from}`."
        ));
    }
    lines.push(labelled(
        "possible links, not followed",
        list(trace.possible.iter().map(possible_line), 4),
    ));
    lines.extend(
        trace
            .onward
            .iter()
            .map(|start| callees(start, 2 * MAX_CALLEES)),
    );
    lines_of(lines)
}

fn callees(answer: &Adjacent, most: usize) -> String {
    let called = answer
        .neighbours
        .iter()
        .filter(|neighbour| neighbour.is_called() || answer.definition.kind == NodeKind::Route);
    let label = format!("{} calls", answer.definition.label());
    labelled(&label, list(called.map(mention), most))
}
