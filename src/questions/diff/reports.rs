//! A diff's impact for other readers: Markdown for a pull request, and SARIF for code scanning.

use serde_json::json;

use super::find::DiffImpact;
use super::text::change;
use crate::reply::text::{self, backticks, count, fenced, lines_of, paragraphs};

/// Users' text, as code that no Markdown can read into.
fn code(text: &str) -> String {
    let (text, fence) = (text::one_line(text, 400), backticks(text, 1));
    let pad = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn section(title: &str, items: Vec<String>, most: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    let items = items
        .into_iter()
        .take(most)
        .chain(more)
        .map(|item| format!("- {item}"));
    paragraphs([format!("### {title}"), lines_of(items)])
}

pub fn markdown(found: &DiffImpact) -> String {
    let broken = found.broken.iter().map(|it| {
        format!(
            "{}: {}",
            code(&format!("{}:{}", it.file_path, it.line)),
            code(&it.reason)
        )
    });
    let symbols = found.symbols.iter().map(|one| {
        format!(
            "{} in {}: {}, risk {}",
            code(&one.symbol.label),
            code(&one.symbol.file_path),
            code(&change(one)),
            one.risk
        )
    });
    let tests = text::groups(&found.tests, |test| &test.definition.file_path);
    let tests = tests
        .iter()
        .map(|tests| code(&tests[0].definition.file_path));
    let commands = Some(found.commands.join("\n")).filter(|it| !it.is_empty());
    paragraphs([
        format!("## Risk: {}", found.risk),
        format!(
            "{} changed against {}: {}",
            count(found.files.len(), "file"),
            code(&found.base),
            code(&found.reason)
        ),
        section("Broken", broken.collect(), usize::MAX),
        section("Changed", symbols.collect(), found.limit),
        section(
            "Routes reached",
            found.routes.iter().map(|it| code(it)).collect(),
            found.limit,
        ),
        section(
            "Of unknown effect",
            found.unknown_files.iter().map(|it| code(it)).collect(),
            found.limit,
        ),
        section("Tests to run", tests.collect(), found.limit),
        commands
            .map(|lines| fenced("sh", &lines))
            .unwrap_or_default(),
    ])
}

/// SARIF 2.1.0, with a result for each broken place.
pub fn sarif(found: &DiffImpact) -> String {
    let result = |it: &super::broken::Broken| {
        let steps = it
            .file_path
            .split('/')
            .map(|step| percent_encoding::utf8_percent_encode(step, URI_STEP).to_string());
        json!({
            "ruleId": "broken",
            "level": "error",
            // A message is a format, and may hold links.
            "message": { "text": it.reason.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": Vec::from_iter(steps).join("/"), "uriBaseId": "%SRCROOT%" },
                "region": { "startLine": it.line },
            } }],
        })
    };
    let rule =
        json!({ "id": "broken", "shortDescription": { "text": "A change breaks this place." } });
    let driver =
        json!({ "name": "CodeGraph", "version": env!("CARGO_PKG_VERSION"), "rules": [rule] });
    let run = json!({ "tool": { "driver": driver }, "results": Vec::from_iter(found.broken.iter().map(result)) });
    format!("{:#}", json!({ "version": "2.1.0", "runs": [run] }))
}

const URI_STEP: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b'_')
    .remove(b'-');
