//! One symbol or one file, close up.

use super::find::{Content, Detail, FileView, Inspection, View};
use crate::query::lookup::Lookup;
use crate::query::neighbours::Adjacent;
use crate::query::survey::{Definition, Source};
use crate::reply::lessons;
use crate::reply::text::{self, count, labelled, lines_of, list, paragraphs, places};
use crate::reply::uses::{mention, mentions};

const FILE_BUDGET: usize = 38_000;
/// What the definitions of one name may take together. The rest are listed.
const NAMESAKES_BUDGET: usize = 12_000;
const MAX_NEIGHBOURS: usize = 12;

pub fn render(
    Inspection {
        view,
        subjects,
        notes,
    }: &Inspection,
    budget: Option<usize>,
) -> String {
    let budget = budget.unwrap_or(if matches!(view, View::File(_)) {
        FILE_BUDGET
    } else {
        text::BUDGET
    });
    lessons::ending_with(
        lessons::notes(notes, &Vec::from_iter(subjects), budget),
        budget,
        |room| {
            let text = match view {
                View::Symbol(lookup, details) => symbols(lookup, details, room),
                View::File(view) => file(view, room),
            };
            text::fit(text, room, "Ask for one part.")
        },
    )
}

fn symbols(lookup: &Lookup, details: &[Detail], budget: usize) -> String {
    let mut parts = Vec::from_iter(lookup.note.clone());
    if let [only] = details {
        parts.push(symbol(
            only,
            budget.saturating_sub(parts.concat().len() + 2),
            MAX_NEIGHBOURS,
        ));
        return paragraphs(parts);
    }
    parts.push(format!(
        "`{}` has {} definitions.",
        lookup.symbol,
        lookup.definitions.len()
    ));
    let mut room = NAMESAKES_BUDGET.min(budget * 4 / 5);
    let mut shown = 0;
    for detail in details {
        let section = symbol(
            detail,
            if shown == 0 { room } else { usize::MAX },
            MAX_NEIGHBOURS / 2,
        );
        if shown > 0 && section.len() > room {
            break;
        }
        room = room.saturating_sub(section.len());
        parts.push(section);
        shown += 1;
    }
    parts.push(labelled(
        "Not shown",
        list(lookup.definitions[shown..].iter().map(text::mention), 20),
    ));
    paragraphs(parts)
}

fn symbol(detail: &Detail, room: usize, most: usize) -> String {
    let definition = &detail.callers.definition;
    let mut head = vec![format!(
        "**{}** ({}) {}-{}",
        definition.label(),
        definition.kind,
        definition.place(),
        definition.span.end_line
    )];
    head.push(text::signature(definition.signature.as_deref()));
    // A doc that lies inside the code is shown there.
    let shows_doc = |doc: &str| {
        let opening = doc.lines().next().unwrap_or_default().trim();
        detail
            .code
            .as_ref()
            .is_some_and(|code| code.shown().any(|(_, line)| line.contains(opening)))
    };
    let doc = definition
        .docstring
        .as_deref()
        .filter(|doc| !shows_doc(doc));
    head.push(labelled(
        "Doc",
        text::one_line(
            doc.and_then(|doc| doc.split("\n\n").next())
                .unwrap_or_default(),
            300,
        ),
    ));
    let relation = if definition.kind.is_class_like() {
        "Extends"
    } else {
        "Overrides"
    };
    head.push(labelled(
        relation,
        list(detail.bases.iter().map(text::mention), 4),
    ));

    let mut tail = vec![
        neighbour_line("Calls", &detail.callees, most, true),
        neighbour_line("Refers to", &detail.callees, most / 2, false),
        neighbour_line("Called by", &detail.callers, most, true),
        neighbour_line("Referred to by", &detail.callers, most / 2, false),
    ];
    let possible = detail
        .callers
        .possible
        .iter()
        .map(|found| (found.site.file_path.as_str(), found.site.at.line));
    tail.push(labelled("Possible calls of it", places(possible, 3)));
    let uncertain = detail
        .callees
        .possible
        .iter()
        .map(|found| format!("{} (line {})", found.site.name, found.site.at.line));
    tail.push(labelled("Possible calls by it", list(uncertain, most / 2)));
    tail.extend(mentions(&detail.callers));

    let (head, tail) = (lines_of(head), lines_of(tail));
    let room = room.saturating_sub(head.len() + tail.len() + 200);
    let body = match &detail.code {
        Some(code) => text::code(definition, code, usize::MAX, room),
        None => outline(&detail.members, &definition.file_path, room),
    };
    lines_of([head, body, tail])
}

fn neighbour_line(label: &str, answer: &Adjacent, most: usize, is_called: bool) -> String {
    let neighbours = answer
        .neighbours
        .iter()
        .filter(|neighbour| neighbour.is_called() == is_called);
    labelled(label, list(neighbours.map(mention), most))
}

/// A line for each symbol. Signatures are the first thing to go when there is no room.
fn outline(symbols: &[Definition], file_path: &str, room: usize) -> String {
    let render = |has_signatures: bool| {
        lines_of(symbols.iter().map(|symbol| {
            let signature = if has_signatures {
                text::signature(symbol.signature.as_deref())
            } else {
                String::new()
            };
            let gap = if signature.is_empty() { "" } else { " " };
            let file = if symbol.file_path == file_path {
                ""
            } else {
                &symbol.file_path
            };
            format!(
                "- `{}` ({}){gap}{signature} — {file}:{}",
                symbol.name,
                symbol.kind,
                symbol.line()
            )
        }))
    };
    Some(render(true))
        .filter(|full| full.len() <= room)
        .unwrap_or_else(|| render(false))
}

fn file(view: &FileView, budget: usize) -> String {
    let record = &view.record;
    let dependents = match view.dependents.len() {
        0 => "No other indexed file is known to use it.".to_owned(),
        all => format!(
            "Used by {}: {}",
            count(all, "file"),
            list(&view.dependents, 8)
        ),
    };
    let dependencies = labelled(
        &format!("Uses {}", count(view.dependencies.len(), "file")),
        list(&view.dependencies, 8),
    );
    let dependents = lines_of([dependents, dependencies]);
    let problems = lines_of(
        record
            .errors
            .iter()
            .take(3)
            .map(|problem| format!("Note: {}", problem.message)),
    );
    let room =
        budget.saturating_sub(record.path.len() * 2 + dependents.len() + problems.len() + 200);
    let (extent, body) = match &view.content {
        Content::Symbols(symbols) => (
            count(symbols.len(), "symbol"),
            outline(symbols, &record.path, room),
        ),
        Content::Withheld(symbols) => (
            format!("{}; its text is not shown", count(symbols.len(), "symbol")),
            outline(symbols, &record.path, room),
        ),
        Content::Lines(source, range) => {
            lines(source, *range.start(), *range.end(), &record.language, room)
        }
    };
    lines_of([
        format!("**{}** ({}, {extent})", record.path, record.language),
        dependents,
        problems,
        body,
    ])
}

fn lines(source: &Source, first: u32, last: u32, language: &str, room: usize) -> (String, String) {
    let total = source.line_count();
    let mut text = String::new();
    let mut next = first;
    while next <= last
        && let Some(line) = source.line(next)
    {
        let line = text::source_line(Some(next), line);
        if next > first && text.len() + line.len() > room {
            break;
        }
        text += &line;
        next += 1;
    }
    if next == first {
        let past = if total > 0 {
            format!("Line {first} is past its end.")
        } else {
            String::new()
        };
        return (count(total as usize, "line"), past);
    }
    let more = if next <= total {
        format!("It goes on at `offset` {next}.")
    } else {
        String::new()
    };
    (
        format!("lines {first}-{} of {total}", next - 1),
        lines_of([text::fenced(language, &text), more]),
    )
}
