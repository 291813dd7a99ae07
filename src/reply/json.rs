//! The shapes that the answers of several questions share.

use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use crate::model::{Node, NodeKind};
use crate::query::lookup::Lookup;
use crate::query::uses::Possible;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedSymbol {
    pub id: String,
    pub name: String,
    pub kind: NodeKind,
    pub file_path: String,
    pub start_line: u32,
}

impl ListedSymbol {
    pub fn of(node: &Node) -> ListedSymbol {
        ListedSymbol {
            id: node.id.clone(),
            name: node.name.clone(),
            kind: node.kind,
            file_path: node.file_path.clone(),
            start_line: node.span.start_line,
        }
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedDefinition {
    #[serde(flatten)]
    pub symbol: ListedSymbol,
    pub qualified_name: String,
    #[ts(type = "Language")]
    pub language: String,
}

impl ListedDefinition {
    pub fn of(node: &Node) -> ListedDefinition {
        ListedDefinition {
            symbol: ListedSymbol::of(node),
            qualified_name: node.qualified_name.clone(),
            language: node.language.clone(),
        }
    }
}

/// Which definitions an answer is about.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Subject {
    pub symbol: String,
    pub targets: Vec<ListedDefinition>,
    pub ambiguous: bool,
    /// Whether the lists beside this are the union over several definitions.
    #[ts(type = "'union' | 'definition'")]
    pub aggregation: &'static str,
    /// No definition is in `file`, so all count.
    pub filtered_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Subject {
    pub fn of(symbol: &str, file: Option<&str>, lookup: Option<&Lookup>) -> Subject {
        let targets = lookup.map_or(&[][..], |lookup| &lookup.definitions);
        Subject {
            symbol: symbol.to_owned(),
            targets: targets
                .iter()
                .map(|target| ListedDefinition::of(target))
                .collect(),
            ambiguous: targets.len() > 1,
            aggregation: if targets.len() > 1 {
                "union"
            } else {
                "definition"
            },
            filtered_out: lookup.is_some_and(|lookup| lookup.is_file_ignored),
            file: file.map(str::to_owned),
            note: lookup.and_then(|lookup| lookup.note.clone()),
        }
    }
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Certain,
    Possible,
}

/// A call that matches by name only, with the symbol that holds it.
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PossibleCall {
    #[serde(flatten)]
    pub within: ListedSymbol,
    pub line: u32,
    /// The name that it calls.
    pub calls: String,
    pub doubt: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl PossibleCall {
    /// Each site once.
    pub fn all<'p>(sites: impl IntoIterator<Item = &'p Possible>) -> Vec<PossibleCall> {
        let mut seen = FxHashSet::default();
        sites
            .into_iter()
            .filter(|found| seen.insert((found.site.source_key, found.site.at, &found.site.name)))
            .map(
                |Possible {
                     within, site, text, ..
                 }| PossibleCall {
                    within: ListedSymbol::of(within),
                    line: site.at.line,
                    calls: site.name.clone(),
                    doubt: site.doubt.as_str(),
                    text: text.clone(),
                },
            )
            .collect()
    }
}
