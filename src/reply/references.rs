//! The uses of a symbol, a line each.

use serde_json::{Value, json};

use super::json::{self, reference};
use super::neighbours::{possible_line, unexplained};
use super::text::{self, count, lines_of, paragraphs};
use crate::query::neighbours::MAX_DETAILED;
use crate::query::references::{Answer, References};

pub fn text(found: &References, budget: usize) -> String {
    let References {
        lookup,
        limit,
        answers,
    } = found;
    let body = if answers.len() > MAX_DETAILED {
        let heading = format!(
            "`{}` has {} definitions. Repeat with one of these:",
            lookup.symbol,
            answers.len()
        );
        lines_of([heading].into_iter().chain(answers.iter().map(heading_of)))
    } else {
        paragraphs(answers.iter().map(|answer| section(answer, *limit)))
    };
    text::fit(
        paragraphs([lookup.note.clone().unwrap_or_default(), body]),
        budget,
        "Give one `relation` or `file`.",
    )
}

fn heading_of(
    Answer {
        definition,
        certain,
        possible,
        ..
    }: &Answer,
) -> String {
    let tally = match (certain.len(), possible.len()) {
        (0, 0) => "no such use found in the project".to_owned(),
        (certain, 0) => count(certain, "use"),
        (certain, possible) => format!("{}, {possible} possible", count(certain, "certain use")),
    };
    format!("{}: {tally}", text::mention(definition))
}

fn section(answer: &Answer, limit: usize) -> String {
    let more = |all: usize| match all.saturating_sub(limit) {
        0 => String::new(),
        more => format!("  +{more} more (`limit` {all} lists all)"),
    };
    let mut lines = vec![heading_of(answer)];
    for (found, text) in answer.certain.iter().take(limit) {
        let through = found
            .through
            .as_ref()
            .map(|base| format!(", through {}", base.label()))
            .unwrap_or_default();
        let rule = found
            .edge
            .rule
            .map(|rule| format!(", inferred: {rule}"))
            .unwrap_or_default();
        let (file_path, label) = (&found.other.file_path, found.other.label());
        let within = if label == *file_path {
            String::new()
        } else {
            format!(" {label}")
        };
        let (kind, text) = (found.edge.kind, text.as_deref().unwrap_or_default());
        lines.push(format!(
            "  {file_path}:{}{within} [{kind}{through}{rule}]: {text}",
            found.line()
        ));
    }
    lines.push(more(answer.certain.len()));
    lines.extend(
        (!answer.possible.is_empty()).then(|| "possible (only the name matches):".to_owned()),
    );
    lines.extend(
        answer
            .possible
            .iter()
            .take(limit)
            .map(|found| format!("  {}", possible_line(found))),
    );
    lines.push(more(answer.possible.len()));
    lines.push(match &answer.mentions {
        Some(mentions) => unexplained(mentions, 20),
        None => "its name is too common to look for in strings and keys".to_owned(),
    });
    lines_of(lines)
}

/// With nothing found, the same shape with empty lists.
pub fn json(symbol: &str, file: Option<&str>, found: Option<&References>) -> Value {
    let (answers, limit) = found.map_or((&[][..], 0), |found| (&found.answers, found.limit));
    let definitions = answers.iter().map(|Answer { definition, certain, possible, mentions }| {
        let sure = certain.iter().take(limit).map(|(found, text)| {
            let own = json!({
                "line": found.line(), "relation": found.edge.kind, "confidence": "certain", "text": text,
                "through": found.through.as_ref().map(|base| &base.qualified_name), "inferredBy": found.edge.rule,
            });
            json::with(reference(&found.other), json::without_nulls(own))
        });
        let unsure = possible.iter().take(limit).map(|found| {
            let own = json!({
                "line": found.site.at.line, "relation": found.site.kind, "confidence": "possible", "text": found.text,
            });
            json::with(reference(&found.within), json::without_nulls(own))
        });
        json!({
            "definition": json::definition(definition),
            "references": Vec::from_iter(sure.chain(unsure)),
            "total": certain.len(),
            "possibleTotal": possible.len(),
            "unexplained": mentions.as_ref().map(|mentions| {
                Vec::from_iter(mentions.iter().take(limit).map(|it| json!({ "filePath": it.file_path, "line": it.line })))
            }),
        })
    });
    let common = json::common(symbol, file, found.map(|found| &found.lookup));
    json::with(
        common,
        json!({ "definitions": Vec::from_iter(definitions) }),
    )
}
