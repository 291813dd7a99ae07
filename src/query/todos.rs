//! The notes that comments leave for later: `TODO`, `FIXME` and their like.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::files;
use super::survey::{Survey, label};
use crate::model::{Error, NodeKind, Result};

pub const TAGS: [&str; 6] = ["TODO", "FIXME", "BUG", "HACK", "XXX", "DEPRECATED"];
pub const DEFAULT_LIMIT: usize = 100;
const MAX_TEXT_CHARACTERS: usize = 200;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?-u:\b)(?:(?:{})(?-u:\b)|Deprecated:)",
        TAGS.join("|")
    ))
    .expect("it is valid")
});

#[derive(Default, Serialize)]
pub struct Todos {
    /// By path and line, as far as the limit.
    pub todos: Vec<Todo>,
    pub total: usize,
}

#[derive(Serialize)]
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
}

pub fn find(
    survey: &Survey,
    folder: Option<&str>,
    tag: Option<&str>,
    limit: usize,
) -> Result<Todos> {
    if let Some(unknown) =
        tag.filter(|tag| !TAGS.iter().any(|known| known.eq_ignore_ascii_case(tag)))
    {
        let error = Error::invalid_input(format!(
            "there is no tag `{}`",
            super::lookup::abbreviate(unknown)
        ));
        return Err(error.with_action(format!("Use one of {}.", TAGS.join(", "))));
    }
    let mut found = Todos::default();
    for file in files::in_folder(survey, folder)? {
        let Some(text) = survey.text(&file.path)? else {
            continue;
        };
        let mut todos = in_file(survey, &file.path, &text)?;
        todos.retain(|todo| tag.is_none_or(|tag| tag.eq_ignore_ascii_case(&todo.tag)));
        found.total += todos.len();
        found
            .todos
            .extend(todos.into_iter().take(limit - found.todos.len()));
    }
    Ok(found)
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
            });
        }
    }
    Ok(todos)
}
