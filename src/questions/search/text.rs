//! The results of a search. Programs parse `**name** (kind)` and the place on the line below it.

use super::Matches;
use crate::model::Node;
use crate::query::lookup::abbreviate;
use crate::query::search::Tier;
use crate::reply::text::{self, lines_of, paragraphs};

pub fn render(found: &Matches, budget: usize) -> String {
    let results = found.results.iter().map(|result| {
        let node = &result.node;
        format!(
            "**{}** ({})\n{}:{}\n{}",
            node.name,
            node.kind,
            node.file_path,
            node.span.start_line,
            declaration(node)
        )
    });
    let results = results.map(|result| result.trim_end().to_owned());
    text::fit(
        paragraphs([opening(found), lines_of(results), closing(found)]),
        budget,
        "Narrow the query.",
    )
}

/// The qualified name with its signature, or nothing if that adds nothing to the name.
pub fn declaration(node: &Node) -> String {
    let declaration = text::declaration(node);
    if declaration == node.name || declaration == node.file_path {
        String::new()
    } else {
        declaration
    }
}

/// Says when there is nothing, or nothing that was asked for.
pub fn opening(found: &Matches) -> String {
    let query = abbreviate(&found.query);
    match found.results.first().map(|best| best.tier) {
        None if found.offset > 0 => {
            format!("`{query}` has no match past `offset` {}.", found.offset)
        }
        None => {
            format!("No symbol matches `{query}`. Try part of a name, or `explore` for a question.")
        }
        Some(Tier::Body) => format!("No name matches `{query}`. These have it in their code:"),
        Some(Tier::Typo) => format!("No name matches `{query}`. These are near:"),
        Some(Tier::VagueConcept) => {
            format!("The match for `{query}` is weak: these have few of its words.")
        }
        Some(_) => String::new(),
    }
}

pub fn closing(found: &Matches) -> String {
    let shown = found.results.len();
    match found.offset {
        _ if !found.is_cut => String::new(),
        0 => format!("Showing the first {shown}; raise `limit` or narrow the query for more."),
        offset => format!("More follow at `offset` {}.", offset + shown),
    }
}
