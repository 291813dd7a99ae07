//! What a diff changes, as data.

use serde::Serialize;
use ts_rs::TS;

use super::broken::Broken;
use super::find::{Assessed, DiffImpact};
use super::symbols::Change;
use crate::model::{EdgeKind, Node, NodeKind};
use crate::questions::impact::json::{Assessment, TestToRun};
use crate::reply::json::{Certainty, ListedSymbol};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DiffImpact")]
pub struct Answer {
    /// The revision, or `patch`.
    base: String,
    changed_files: Vec<String>,
    /// The changed files that are not indexed as code, and whose effect is unknown.
    unknown_files: Vec<String>,
    risk: Assessment,
    /// The places that worked before the change, and now have no target or no longer fit it.
    broken: Vec<Broken>,
    /// The routes that reach a changed symbol, nearest first.
    routes: Vec<String>,
    /// The riskiest first, as far as the limit. Changed tests are among `tests`.
    symbols: Vec<ChangedSymbol>,
    total: usize,
    tests: Vec<TestToRun>,
    /// Lines for a shell at the project's root, where the test runner is certain.
    commands: Vec<String>,
}

/// A deleted symbol has no id, and the line that it had. One of kind `file` stands for the code
/// outside a file's symbols.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ChangedSymbol {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    name: String,
    /// Such as `Cart.add`.
    label: String,
    kind: NodeKind,
    file_path: String,
    start_line: u32,
    change: Change,
    /// Where a file is now, if only its path was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<String>,
    /// The name that a deleted symbol has now.
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_signature: Option<String>,
    risk: Assessment,
    /// Its direct uses. Those of a deleted symbol are found by name.
    callers: Vec<DirectUse>,
}

/// A use, with the symbol that holds it.
#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct DirectUse {
    #[serde(flatten)]
    within: ListedSymbol,
    line: u32,
    confidence: Certainty,
    #[serde(skip_serializing_if = "Option::is_none")]
    relation: Option<EdgeKind>,
}

pub fn answer(found: DiffImpact) -> Answer {
    Answer {
        symbols: found.listed().iter().map(symbol).collect(),
        total: found.symbols.len() + found.unassessed,
        tests: found.tests.iter().map(TestToRun::of).collect(),
        base: found.base,
        broken: found.broken,
        routes: found.routes,
        changed_files: found.files,
        unknown_files: found.unknown_files,
        risk: Assessment {
            level: found.risk,
            reason: found.reason,
        },
        commands: found.commands,
    }
}

fn symbol(one: &Assessed) -> ChangedSymbol {
    let possible = |within: &Node, line: u32| DirectUse {
        within: ListedSymbol::of(within),
        line,
        confidence: Certainty::Possible,
        relation: None,
    };
    let mut callers = Vec::new();
    if let Some(impact) = &one.impact {
        callers.extend(impact.direct.iter().map(|found| DirectUse {
            within: ListedSymbol::of(&found.other),
            line: found.line(),
            confidence: Certainty::Certain,
            relation: Some(found.edge.kind),
        }));
        callers.extend(
            impact
                .possible
                .iter()
                .map(|found| possible(&found.within, found.site.at.line)),
        );
    }
    callers.extend(
        one.remaining
            .iter()
            .map(|found| possible(&found.within, found.line)),
    );
    let changed = &one.symbol;
    ChangedSymbol {
        id: changed
            .definition
            .as_ref()
            .map(|definition| definition.id.clone()),
        name: changed.name.clone(),
        label: changed.label.clone(),
        kind: changed.kind,
        file_path: changed.file_path.clone(),
        start_line: changed.line,
        change: changed.change,
        moved_to: changed.moved_to.clone(),
        renamed_to: changed.renamed_to.clone(),
        old_signature: changed.old_signature.clone(),
        risk: Assessment {
            level: one.risk,
            reason: one.reason.clone(),
        },
        callers,
    }
}
