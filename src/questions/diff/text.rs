//! What a diff changes, the riskiest first, and the tests to run.

use super::broken::Broken;
use super::find::{Assessed, DEFAULT_LIMIT, DiffImpact};
use super::remaining::Remaining;
use super::symbols::Change;
use crate::model::{EdgeKind, NodeKind};
use crate::query::impact::Impact;
use crate::questions::impact::text::{edits, test_line};
use crate::reply::lessons;
use crate::reply::text::{self, count, labelled, lines_of, list, paragraphs};

const MAX_SITES: usize = 5;
const MAX_ROUTES: usize = 8;
const MAX_COMMAND_BYTES: usize = 1_500;

pub fn render(found: &DiffImpact, budget: usize) -> String {
    if found.files.is_empty() {
        return format!("Nothing has changed against {}.", found.base);
    }
    let shown = found.listed().iter().flat_map(|one| &one.symbol.definition);
    lessons::ending_with(
        lessons::notes(&found.notes, &Vec::from_iter(shown), budget),
        budget,
        |room| {
            // The tests are what a reader acts on, so symbols give way first.
            let mut texts = (1..=found.listed().len().min(500))
                .rev()
                .map(|most| layout(found, most));
            let text = texts
                .find(|text| text.len() < room)
                .unwrap_or_else(|| layout(found, 0));
            text::fit(text, room, "Lower `limit` or raise `budget`.")
        },
    )
}

fn layout(found: &DiffImpact, most: usize) -> String {
    let total = found.symbols.len() + found.unassessed;
    let head = [
        format!(
            "Against {}: {} changed, with {} outside tests",
            found.base,
            count(found.files.len(), "file"),
            count(total, "symbol")
        ),
        format!("Risk: {} ({})", found.risk, found.reason),
        labelled(
            "Not indexed as code, so of unknown effect",
            list(&found.unknown_files, 5),
        ),
    ];
    let unassessed = if found.unassessed > 0 {
        format!(", {} of them not assessed", found.unassessed)
    } else {
        String::new()
    };
    let rest = total.saturating_sub(found.offset);
    let more = (rest > most).then(|| {
        format!(
            "+{}{unassessed}, from `offset` {}.",
            count(rest - most, "more symbol"),
            found.offset + most
        )
    });
    let symbols = lines_of(
        found.listed()[..most]
            .iter()
            .map(|one| symbol(one, &found.broken))
            .chain(more),
    );
    let routes = labelled("Routes reached", list(&found.routes, MAX_ROUTES));
    paragraphs([broken(found), lines_of(head), symbols, routes, tests(found)])
}

fn broken(found: &DiffImpact) -> String {
    let most = found.limit.max(DEFAULT_LIMIT);
    let reasons = text::groups(&found.broken, |it| &it.reason);
    let lines = reasons.iter().skip(found.offset).take(most).map(|places| {
        let files = text::groups(places, |it| &it.file_path)
            .into_iter()
            .map(|places| {
                let lines = Vec::from_iter(places.iter().map(|it| it.line.to_string()));
                format!("{}:{}", places[0].file_path, lines.join(","))
            });
        format!(
            "  {}: {}",
            Vec::from_iter(files).join(" "),
            places[0].reason
        )
    });
    let end = found.offset.saturating_add(most);
    let more = (reasons.len() > end)
        .then(|| format!("  +{} more, from `offset` {end}", reasons.len() - end));
    let lines = lines_of(lines.chain(more));
    if lines.is_empty() {
        lines
    } else {
        format!("Broken:\n{lines}")
    }
}

pub fn change(one: &Assessed) -> String {
    let changed = &one.symbol;
    match (changed.change, &changed.old_signature) {
        _ if one.is_top_level() => "changed outside its symbols".to_owned(),
        (Change::Deleted, _) => match (&changed.moved_to, &changed.renamed_to) {
            (Some(to), _) => format!("moved to {to}"),
            (_, Some(to)) => format!("renamed to {to}"),
            _ => "deleted".to_owned(),
        },
        (Change::Signature, Some(old)) => {
            format!("signature changed from {}", text::signature(Some(old)))
        }
        (Change::Signature, None) => "signature changed".to_owned(),
        (Change::Modified, _) => "modified".to_owned(),
        (Change::Added, _) => "added".to_owned(),
    }
}

fn symbol(one: &Assessed, broken: &[Broken]) -> String {
    let is_listed = |site: &Remaining| {
        broken
            .iter()
            .any(|it| it.line == site.line && it.file_path == site.within.file_path)
    };
    let remaining = Vec::from_iter(one.remaining.iter().filter(|site| !is_listed(site)));
    let (changed, change) = (&one.symbol, change(one));
    let place = match changed.change {
        _ if changed.kind == NodeKind::File => String::new(),
        // Its old line would name another symbol now.
        Change::Deleted => format!(" in {}", changed.file_path),
        _ => format!(" {}:{}", changed.file_path, changed.line),
    };
    let head = format!(
        "- {}{place}: {change}; {} ({})",
        changed.label, one.risk, one.reason
    );
    let sites = remaining.iter().take(MAX_SITES).map(|site| {
        let holder = if site.within.kind == NodeKind::File {
            String::new()
        } else {
            format!(" {}", site.within.label())
        };
        format!(
            "  possible, by name: {}:{}{holder}: {}",
            site.within.file_path, site.line, site.text
        )
    });
    let rest = remaining
        .iter()
        .skip(MAX_SITES)
        .map(|site| (site.within.file_path.as_str(), site.line));
    let users = one.impact.iter().map(|impact| {
        if changed.change == Change::Signature {
            edits(impact)
        } else {
            users(impact)
        }
    });
    lines_of(
        [head]
            .into_iter()
            .chain(sites)
            .chain([labelled("  and", text::places(rest, 5))])
            .chain(users),
    )
}

/// `used by: Checkout.submit shop/checkout.py:49; 1 possible; 4 in tests`.
fn users(impact: &Impact) -> String {
    let uses = impact
        .direct
        .iter()
        .filter(|found| !matches!(found.edge.kind, EdgeKind::Imports | EdgeKind::Exports));
    let (in_tests, mut product): (Vec<_>, Vec<_>) = uses.partition(|found| found.other.is_test());
    product.sort_by_key(|found| found.other.role);
    let named = text::groups(product, |found| found.other.key)
        .into_iter()
        .map(|sites| {
            let found = sites[0];
            let holder = if found.other.kind == NodeKind::File {
                String::new()
            } else {
                format!("{} ", found.other.label())
            };
            let mark = found.edge.rule.map(|rule| format!(" [inferred: {rule}]"));
            let mark = mark.or_else(|| {
                found
                    .through
                    .as_ref()
                    .map(|base| format!(" [through {}]", base.label()))
            });
            format!(
                "{holder}{}:{}{}",
                found.other.file_path,
                found.line(),
                mark.unwrap_or_default()
            )
        });
    let tally = |number: usize, what: &str| {
        if number > 0 {
            format!("{number} {what}")
        } else {
            String::new()
        }
    };
    let parts = [
        list(named, MAX_SITES),
        tally(impact.possible.len(), "possible"),
        tally(in_tests.len(), "in tests"),
    ];
    labelled(
        "  used by",
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; "),
    )
}

fn tests(found: &DiffImpact) -> String {
    let files = text::groups(&found.tests, |test| &test.definition.file_path);
    if files.is_empty() {
        let advice =
            "Tests: no test found. One may still reach these in a way that the graph cannot see.";
        return if found.symbols.is_empty() {
            String::new()
        } else {
            advice.to_owned()
        };
    }
    let most = if found.limit == DEFAULT_LIMIT {
        DEFAULT_LIMIT / 2
    } else {
        found.limit
    };
    let lines = files
        .iter()
        .take(most)
        .map(|tests| format!("  {}", test_line(tests)));
    let more = (files.len() > most).then(|| {
        format!(
            "  +{}, with a higher `limit`",
            count(files.len() - most, "more file")
        )
    });
    let commands = found.commands.iter().map(|command| match command.len() {
        ..=MAX_COMMAND_BYTES => format!("Run: {command}"),
        _ => "So many are best run as a whole suite.".to_owned(),
    });
    lines_of(
        ["Tests to run:".to_owned()]
            .into_iter()
            .chain(lines)
            .chain(more)
            .chain(commands),
    )
}
