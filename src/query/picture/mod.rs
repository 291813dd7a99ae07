//! A part of the graph that is small enough to draw: the calls around a symbol, or the uses between
//! folders or files.

mod calls;
mod places;

use serde::Serialize;

use super::files::{self, Under};
use super::lookup::{self, Wanted, normalize_path};
use super::standing::Role;
use super::survey::Survey;
use crate::model::{NodeKind, Result};

pub const DEFAULT_LIMIT: usize = 30;
/// No layout of more is legible, and it would take long.
const MAX_LIMIT: usize = 300;
const MAX_DEPTH: usize = 10;
const EDGES_PER_NODE: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Hops from a symbol or a file, or levels of folders.
    pub depth: Option<usize>,
    /// The most nodes.
    pub limit: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct Picture {
    pub title: String,
    pub nodes: Vec<Shape>,
    pub edges: Vec<Arrow>,
    pub omitted: Omitted,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shape {
    pub label: String,
    /// A node's kind, or `folder`.
    pub kind: &'static str,
    /// `path:line` or a path, which works as input.
    pub place: String,
    /// A signature, or how many files a folder has.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    pub role: Role,
    /// It is what was asked about.
    pub is_focus: bool,
}

#[derive(Serialize)]
pub struct Arrow {
    /// Positions among the nodes.
    pub source: usize,
    pub target: usize,
    /// How many sites it stands for.
    pub count: usize,
    /// None of them is proven to lead there: a rule inferred it, or the call names a base method.
    pub inferred: bool,
}

#[derive(Default, Serialize)]
pub struct Omitted {
    pub nodes: usize,
    pub edges: usize,
    /// Calls that match by name only, which are never drawn.
    pub possible: usize,
}

/// `subject` is a symbol, a file or a folder. Where a name could be either, a final slash makes it
/// the folder.
pub fn find(survey: &Survey, subject: Option<&str>, options: Options) -> Result<Picture> {
    let limit = options.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let depth = options.depth.map(|depth| depth.clamp(1, MAX_DEPTH));
    let mut picture = match subject {
        None => places::folders(survey, None, depth, limit)?,
        Some(given) if is_folder(survey, given)? => {
            places::folders(survey, Some(given), depth, limit)?
        }
        Some(given) => {
            let found = lookup::symbol(survey, Wanted::named(given))?;
            found.ambiguity().map_or(Ok(()), Err)?;
            match &found.definitions[0] {
                file if file.kind == NodeKind::File => {
                    places::around(survey, &file.file_path, depth.unwrap_or(1), limit)?
                }
                symbol => calls::around(survey, symbol, depth.unwrap_or(2), limit)?,
            }
        }
    };
    picture.thin_to(limit * EDGES_PER_NODE);
    Ok(picture)
}

fn is_folder(survey: &Survey, given: &str) -> Result<bool> {
    let definitions = lookup::definitions(survey, given)?;
    if definitions.iter().any(|found| {
        found.name == given && !matches!(found.kind, NodeKind::Module | NodeKind::Namespace)
    }) {
        return Ok(false);
    }
    let folder = normalize_path(survey.root, given);
    let under = files::find(survey, Some(Under::Folder(given)), None)?.files;
    Ok(given.ends_with(['/', '\\']) || under.iter().any(|file| file.path != folder))
}

impl Picture {
    /// Keeps the focus's edges, then the heaviest.
    fn thin_to(&mut self, most: usize) {
        let is_far =
            |edge: &Arrow| !self.nodes[edge.source].is_focus && !self.nodes[edge.target].is_focus;
        self.edges
            .sort_by_key(|edge| (is_far(edge), std::cmp::Reverse(edge.count)));
        self.omitted.edges += self.edges.len().saturating_sub(most);
        self.edges.truncate(most);
        self.edges.sort_by_key(|edge| (edge.source, edge.target));
    }
}
