//! A symbol or a file as data.

use serde::Serialize;
use ts_rs::TS;

use super::find::{Content, Detail, FileView, View};
use crate::model::Node;
use crate::query::neighbours::Adjacent;
use crate::query::survey::Definition;
use crate::reply::json::{ListedSymbol, PossibleCall};

#[derive(Default, Serialize, TS)]
#[ts(rename = "Inspection", optional_fields)]
pub struct Answer {
    /// For a symbol, the first 16 definitions of its name.
    definitions: Vec<InspectedSymbol>,
    /// How many it has.
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<InspectedFile>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InspectedSymbol {
    node: Node,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// What it extends, implements or overrides.
    bases: Vec<ListedSymbol>,
    members: Vec<ListedSymbol>,
    callers: Vec<ListedSymbol>,
    callees: Vec<ListedSymbol>,
    possible_callers: Vec<PossibleCall>,
    possible_callees: Vec<PossibleCall>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InspectedFile {
    path: String,
    #[ts(type = "Language")]
    language: String,
    uses: Vec<String>,
    used_by: Vec<String>,
    /// In place of its lines, if they were not asked for or cannot be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<ListedSymbol>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<FileLines>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileLines {
    start_line: u32,
    code: String,
    /// How many the file has.
    total: u32,
}

pub fn answer(view: View) -> Answer {
    match view {
        View::Symbol(lookup, details) => Answer {
            definitions: details.iter().map(symbol).collect(),
            total: lookup.definitions.len(),
            file: None,
        },
        View::File(view) => Answer {
            file: Some(file(view)),
            ..Answer::default()
        },
    }
}

fn listed(symbols: &[Definition]) -> Vec<ListedSymbol> {
    symbols
        .iter()
        .map(|symbol| ListedSymbol::of(symbol))
        .collect()
}

fn symbol(detail: &Detail) -> InspectedSymbol {
    let certain = |side: &Adjacent| {
        Vec::from_iter(
            side.neighbours
                .iter()
                .map(|one| ListedSymbol::of(&one.definition)),
        )
    };
    let possible = |side: &Adjacent| PossibleCall::all(&side.possible);
    InspectedSymbol {
        node: Node::clone(&detail.callers.definition),
        code: detail.code.as_ref().map(|code| code.whole()),
        bases: listed(&detail.bases),
        members: listed(&detail.members),
        callers: certain(&detail.callers),
        callees: certain(&detail.callees),
        possible_callers: possible(&detail.callers),
        possible_callees: possible(&detail.callees),
    }
}

fn file(view: FileView) -> InspectedFile {
    let (symbols, lines) = match view.content {
        Content::Symbols(symbols) | Content::Withheld(symbols) => (Some(listed(&symbols)), None),
        Content::Lines(source, range) => {
            let lines = FileLines {
                start_line: *range.start(),
                code: source.lines(range),
                total: source.line_count(),
            };
            (None, Some(lines))
        }
    };
    InspectedFile {
        path: view.record.path,
        language: view.record.language,
        uses: view.dependencies,
        used_by: view.dependents,
        symbols,
        lines,
    }
}
