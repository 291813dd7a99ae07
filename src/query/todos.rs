//! The notes that comments leave for later: `TODO`, `FIXME` and their like.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use ts_rs::TS;

use super::survey::{Survey, label};
use crate::model::{NodeKind, Result};

pub const TAGS: [&str; 6] = ["TODO", "FIXME", "BUG", "HACK", "XXX", "DEPRECATED"];
const MAX_TEXT_CHARACTERS: usize = 200;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?-u:\b)(?:(?:{})(?-u:\b)|Deprecated:)",
        TAGS.join("|")
    ))
    .expect("it is valid")
});

#[derive(Serialize, TS)]
#[ts(optional_fields)]
#[serde(rename_all = "camelCase")]
pub struct Todo {
    pub tag: String,
    /// From the tag to the end of its line.
    pub text: String,
    pub file_path: String,
    pub line: u32,
    /// The symbol around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol_id: Option<String>,
}

pub fn in_file(survey: &Survey, file_path: &str, text: &str) -> Result<Vec<Todo>> {
    let mut todos = Vec::new();
    // Only the grammar can tell a comment from a string.
    let extraction = if TAG.is_match(text) {
        survey.extract(file_path, text)?
    } else {
        None
    };
    let Some(extraction) = extraction else {
        return Ok(todos);
    };
    let nodes = survey.reader.nodes_in_file(file_path)?;
    let (mut line, mut counted) = (1, 0);
    for comment in extraction.comments {
        let Some(comment_text) = text.get(comment.clone()) else {
            continue;
        };
        line += text[counted..comment.start].matches('\n').count() as u32;
        counted = comment.start;
        for (line, words) in (line..).zip(comment_text.lines()) {
            let Some(marked) = TAG.find(words) else {
                continue;
            };
            let around = nodes
                .iter()
                .filter(|node| (node.span.start_line..=node.span.end_line).contains(&line));
            let symbol = around
                .filter(|node| node.kind != NodeKind::File)
                .max_by_key(|node| node.span.start_line);
            let note = words[marked.start()..]
                .trim_end()
                .trim_end_matches("*/")
                .trim_end();
            todos.push(Todo {
                tag: marked.as_str().trim_end_matches(':').to_ascii_uppercase(),
                text: note.chars().take(MAX_TEXT_CHARACTERS).collect(),
                file_path: file_path.to_owned(),
                line,
                symbol: symbol.map(label),
                symbol_id: symbol.map(|node| node.id.clone()),
            });
        }
    }
    Ok(todos)
}
