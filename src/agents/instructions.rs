//! What agents are told about CodeGraph, in a marked block of their instructions.

use std::path::Path;

use super::edit::block::Markers;
use super::edit::file::TextFile;
use super::edit::{self, Refusal};
use super::report::Outcome;

const BLOCK: &str = "CODEGRAPH";

/// Agents read this in every session, so it stays short.
fn text(command: &str) -> String {
    format!(
        "## CodeGraph

In a project with a `.codegraph/` folder, ask the graph first, rather than a loop of searches or another agent.

- How something works, or the code that a task needs: `codegraph_explore`, with the whole question or bug report
- Where a name is defined: `codegraph_search`. One symbol or file: `codegraph_node`
- Who calls it, and what it calls: `codegraph_callers`, `codegraph_callees`
- How one symbol reaches another, or what it ends up doing: `codegraph_trace`
- What a change affects, and which tests to run: `codegraph_impact`

Source in a reply is current, so there is no need to read it again. Use grep for text outside source files.
In a project without an index, offer to run `{command} init -i`.
"
    )
}

/// `hidden` is a file of the user's that agents pass over for this one, so the text leads on to it.
pub fn add(
    path: &Path,
    front_matter: &str,
    command: &str,
    hidden: Option<&str>,
) -> Result<Outcome, Refusal> {
    let mut body = text(command);
    if let Some(file) = hidden {
        body += &format!(
            "\nThe user's own instructions are in `{file}`. Read it first, and follow it.\n"
        );
    }
    edit::text(path, |old| {
        Markers::named(BLOCK).put(if old.is_empty() { front_matter } else { old }, &body)
    })
}

/// Whether a file holds any text besides our block.
pub fn is_users(path: &Path) -> bool {
    let rest = TextFile::read(path).and_then(|file| Markers::named(BLOCK).remove(&file.text));
    rest.map_or_else(|_| path.is_file(), |rest| !rest.trim().is_empty())
}

pub fn remove(path: &Path, has_front_matter: bool) -> Result<Outcome, Refusal> {
    edit::text(path, |old| {
        let rest = Markers::named(BLOCK).remove(old)?;
        let body = rest
            .strip_prefix("---\n")
            .and_then(|rest| rest.split_once("\n---\n"))
            .map(|(_, body)| body);
        let is_bare = has_front_matter && body.is_some_and(|body| body.trim().is_empty());
        Ok(if is_bare { String::new() } else { rest })
    })
}
