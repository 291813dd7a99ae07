//! A path, one line a hop: its name, its place, and the line that leads on.

use super::find::{CallPath, Stop};
use crate::model::{Doubt, EdgeKind, NodeKind};
use crate::query::neighbours::Adjacent;
use crate::query::paths::Lead;
use crate::query::uses::Possible;
use crate::questions::Page;
use crate::reply::text::{self, count, labelled, lines_of, list, one_line, paragraphs};
use crate::reply::uses::{mention, possible_line};

/// A path whose code is all this short is given with it, which spares a second look.
const SHORT_CODE_BYTES: usize = 1_200;
const MAX_BODY_LINES: usize = 60;
const MAX_BODY_BYTES: usize = 1_800;
const MAX_CALLEES: usize = 6;
const MAX_LINE: usize = 120;
pub const USUAL_WAYS: usize = 12;

pub fn render(trace: &CallPath, with_code: bool, page: Page) -> String {
    let text = match &trace.to {
        None => ways(trace, page),
        Some(to) if trace.path.is_empty() => no_path(trace, &to.symbol),
        Some(_) => path(trace, with_code, page),
    };
    text::fit(text, page.budget_or(text::BUDGET), "Raise `budget`.")
}

fn path(trace: &CallPath, with_code: bool, page: Page) -> String {
    let stops = Vec::from_iter(page.of(trace.path.iter().enumerate(), usize::MAX));
    let hops = stops
        .iter()
        .map(|(index, stop)| format!("{}. {}", index + 1, hop(stop)));
    let code = Vec::from_iter(stops.iter().filter_map(|(_, stop)| {
        let (definition, code) = (&stop.hop.definition, stop.code.as_ref()?);
        let has_body = definition.kind != NodeKind::Route && !stop.hop.is_lambda;
        has_body.then(|| {
            lines_of([
                definition.place(),
                text::code(definition, code, MAX_BODY_LINES, MAX_BODY_BYTES),
            ])
        })
    }));
    let is_short = code.iter().map(String::len).sum::<usize>() <= SHORT_CODE_BYTES;
    let onward = trace.onward.iter().map(|last| callees(last, MAX_CALLEES));
    let mut parts = vec![lines_of(hops.chain(onward))];
    if with_code || is_short {
        parts.extend(code);
    }
    paragraphs(parts)
}

fn hop(stop: &Stop) -> String {
    let definition = &stop.hop.definition;
    let lambda = if stop.hop.is_lambda {
        " (a lambda in it)"
    } else {
        ""
    };
    let head = format!("{}{lambda} {}", definition.label(), definition.place());
    let Some(lead) = &stop.hop.lead else {
        return head;
    };
    let mark = match lead {
        Lead::Possible(_) => " [possible]".to_owned(),
        Lead::Edge(edge) => match (edge.rule, edge.kind) {
            (Some(rule), _) => format!(" [inferred: {rule}]"),
            (_, EdgeKind::References) if definition.kind != NodeKind::Route => {
                " [refers to it]".to_owned()
            }
            (_, EdgeKind::Contains) => " [defines it]".to_owned(),
            _ => String::new(),
        },
    };
    match (lead.at(), &stop.text) {
        (Some(at), Some(text)) => {
            format!("{head} -> {}{mark}: {}", at.line, one_line(text, MAX_LINE))
        }
        (Some(at), None) => format!("{head} -> {}{mark}", at.line),
        (None, _) => format!("{head}{mark}"),
    }
}

/// A tree, in which ways that start alike share their lines.
fn ways(trace: &CallPath, page: Page) -> String {
    let from = &trace.from.symbol;
    let mut ways = Vec::from_iter(page.of(&trace.ways, USUAL_WAYS));
    let mut lines = vec![match (trace.ways.len(), ways.len()) {
        (0, _) => {
            format!("No known call from `{from}` reaches a database, the network, mail or a file.")
        }
        (all, shown) if shown < all => {
            format!(
                "`{from}` reaches {}. {shown} are shown, nearest first; raise `limit` for more.",
                count(all, "effect")
            )
        }
        (all, _) => format!("`{from}` reaches {}.", count(all, "effect")),
    }];
    let line_of = |stop: &Stop| {
        (
            stop.hop.definition.id.clone(),
            stop.hop.lead.as_ref().and_then(Lead::at),
        )
    };
    ways.sort_by_cached_key(|way| {
        Vec::from_iter(way.0.iter().map(|stop| (line_of(stop).1, line_of(stop).0)))
    });
    let mut previous: &[Stop] = &[];
    for (stops, effect, text) in ways {
        let is_same = |(one, other): &(&Stop, &Stop)| {
            one.hop.lead.is_some() && line_of(one) == line_of(other)
        };
        let shared = stops.iter().zip(previous).take_while(is_same).count();
        for (depth, stop) in stops.iter().enumerate().skip(shared) {
            let mut line = format!("{}{}", " ".repeat(depth), hop(stop));
            if depth + 1 == stops.len() {
                let text = text.as_deref().unwrap_or(&effect.call);
                line += &format!(
                    " -> {} [{}]: {}",
                    effect.line,
                    effect.kind,
                    one_line(text, MAX_LINE)
                );
            }
            lines.push(line);
        }
        previous = stops;
    }
    lines.extend(gaps("Not followed:", &trace.possible));
    lines.extend(
        trace
            .onward
            .iter()
            .map(|start| callees(start, 2 * MAX_CALLEES)),
    );
    lines_of(lines)
}

fn no_path(trace: &CallPath, to: &str) -> String {
    let from = &trace.from.symbol;
    let mut lines = vec![match trace.is_cut_short {
        true => format!(
            "No path was found from `{from}` to `{to}` before the search reached its limit."
        ),
        false => format!("No path of known or possible calls leads from `{from}` to `{to}`."),
    }];
    if trace.is_reversed {
        lines.push(format!(
            "There is one the other way, from `{to}` to `{from}`."
        ));
    }
    lines.extend(gaps("The way may be lost at:", &trace.possible));
    let tops = trace
        .unreached
        .iter()
        .map(|top| format!("{} {}", top.label(), top.place()));
    lines.push(labelled(
        &format!("The known calls that lead to `{to}` start at"),
        list(tops, usize::MAX),
    ));
    lines.extend(
        trace
            .onward
            .iter()
            .map(|start| callees(start, 2 * MAX_CALLEES)),
    );
    lines_of(lines)
}

fn gaps(heading: &str, calls: &[Possible]) -> Vec<String> {
    let line = |call: &Possible| {
        let why = match call.site.doubt {
            Doubt::UnknownReceiver => "its receiver's type is unknown",
            Doubt::UnknownName => "its name was not found",
            Doubt::SeveralTargets => "several targets fit",
        };
        format!("- {} ({why})", possible_line(call))
    };
    let heading = (!calls.is_empty()).then(|| heading.to_owned());
    heading.into_iter().chain(calls.iter().map(line)).collect()
}

fn callees(answer: &Adjacent, most: usize) -> String {
    let is_route = answer.definition.kind == NodeKind::Route;
    let called = answer
        .neighbours
        .iter()
        .filter(|neighbour| neighbour.is_called() || is_route);
    labelled(
        &format!("{} calls", answer.definition.label()),
        list(called.map(mention), most),
    )
}
