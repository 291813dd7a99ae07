//! Lists for looking after a project: a file's dependencies, notes in comments, and dead code.

use serde_json::{Value, json};

use super::json;
use super::text::{self, count, lines_of, paragraphs};
use crate::query::dead::Dead;
use crate::query::dependencies::{Dependencies, Side};
use crate::query::survey::Definition;
use crate::query::todos::Todos;

/// A heading, the lines within the limit, and a count of the rest.
fn group(heading: String, lines: impl Iterator<Item = String>, total: usize) -> String {
    let lines = Vec::from_iter(lines.map(|line| format!("  {line}")));
    let more = (total > lines.len()).then(|| {
        format!(
            "  +{} more (`limit` {total} lists all)",
            total - lines.len()
        )
    });
    lines_of([heading].into_iter().chain(lines).chain(more))
}

pub fn dependencies(found: &Dependencies, budget: usize) -> String {
    let side = |verb: &str, Side { files, total }: &Side| {
        let lines = files.iter().map(|file| match &file.via {
            Some(via) => format!("{} (via {via})", file.path),
            None => file.path.clone(),
        });
        let tally = if *total == 0 {
            "no file of the project, as far as is known".to_owned()
        } else {
            count(*total, "file") + ":"
        };
        group(format!("{} {verb} {tally}", found.file), lines, *total)
    };
    text::fit(
        lines_of([
            side("uses", &found.uses),
            side("is used by", &found.used_by),
        ]),
        budget,
        "Lower `limit`.",
    )
}

pub fn todos(Todos { todos, total }: &Todos, budget: usize) -> String {
    let lines = todos.iter().map(|todo| {
        let symbol = todo
            .symbol
            .as_ref()
            .map(|symbol| format!(" {symbol}"))
            .unwrap_or_default();
        format!("{}:{}{symbol}: {}", todo.file_path, todo.line, todo.text)
    });
    let heading = if *total == 0 {
        "No such tag in a comment.".to_owned()
    } else {
        count(*total, "tagged comment") + ":"
    };
    text::fit(group(heading, lines, *total), budget, "Give a folder.")
}

pub fn dead(found: &Dead, limit: usize, budget: usize) -> String {
    let groups = [
        ("No use found", &found.unused),
        ("Only tests use these", &found.only_tested),
        (
            "Public, with no use in the project; outside users may exist",
            &found.unused_exports,
        ),
    ];
    let groups = groups
        .into_iter()
        .filter(|(_, all)| !all.is_empty())
        .map(|(heading, all)| {
            let lines = all
                .iter()
                .take(limit)
                .map(|symbol| format!("{} ({})", text::mention(symbol), symbol.kind));
            group(format!("{heading} ({}):", all.len()), lines, all.len())
        });
    let listed = Some(lines_of(groups)).filter(|listed| !listed.is_empty());
    let caveat = "Methods are judged only if private. A name that is built at run time, or given in a file that is \
        not indexed, is not seen.";
    let text = paragraphs([
        listed.unwrap_or_else(|| "No dead code found.".to_owned()),
        caveat.to_owned(),
    ]);
    text::fit(text, budget, "Give a folder.")
}

pub fn dead_json(found: &Dead, limit: usize) -> Value {
    let group = |all: &[Definition]| {
        let symbols = Vec::from_iter(
            all.iter()
                .take(limit)
                .map(|symbol| json::definition(symbol)),
        );
        json!({ "symbols": symbols, "total": all.len() })
    };
    json!({
        "unused": group(&found.unused),
        "onlyTested": group(&found.only_tested),
        "unusedExports": group(&found.unused_exports),
    })
}
