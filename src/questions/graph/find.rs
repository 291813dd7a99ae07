//! A part of the graph that is small enough to draw: the calls around a symbol, or the uses between
//! folders or files.

use serde::Serialize;
use ts_rs::TS;

use super::{calls, places};
use crate::model::{NodeKind, Result};
use crate::query::files::{self, Under};
use crate::query::lookup::{self, Wanted, normalize_path};
use crate::query::standing::Role;
use crate::query::survey::Survey;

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
    /// How many of the first nodes to leave out. The focus always stays.
    pub offset: usize,
}

#[derive(Default, Serialize, TS)]
pub struct Picture {
    pub title: String,
    pub nodes: Vec<Shape>,
    pub edges: Vec<Arrow>,
    pub omitted: Omitted,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PictureNode", optional_fields)]
pub struct Shape {
    /// That of a symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub label: String,
    #[ts(type = "NodeKind | 'folder'")]
    pub kind: &'static str,
    /// `path:line` or a path, which works as input.
    pub place: String,
    /// A signature, or how many files a folder has.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[ts(as = "Option<String>", optional)]
    pub detail: String,
    pub role: Role,
    /// It is what was asked about.
    pub is_focus: bool,
}

#[derive(Serialize, TS)]
#[ts(rename = "PictureEdge")]
pub struct Arrow {
    /// Positions among the nodes.
    pub source: usize,
    pub target: usize,
    /// How many sites it stands for.
    pub count: usize,
    /// None of them is proven to lead there: a rule inferred it, or the call names a base method.
    pub inferred: bool,
}

#[derive(Default, Serialize, TS)]
#[ts(rename = "PictureOmissions")]
pub struct Omitted {
    pub nodes: usize,
    pub edges: usize,
    /// Calls that match by name only, which are never drawn.
    pub possible: usize,
}

/// `subject` is a symbol, a file or a folder. Where a name could be either, a final slash makes it
/// the folder.
pub fn find(survey: &Survey, subject: Option<&str>, options: Options) -> Result<Picture> {
    let drawn = options.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let limit = drawn.saturating_add(options.offset);
    let depth = options.depth.map(|depth| depth.clamp(1, MAX_DEPTH));
    let mut picture = match subject {
        None => places::folders(survey, None, depth, limit)?,
        Some(given) if is_folder(survey, given)? => {
            places::folders(survey, Some(given), depth, limit)?
        }
        Some(given) => {
            let found = lookup::symbol(survey, Wanted::named(given))?;
            found.check(true)?;
            match &found.definitions[0] {
                file if file.kind == NodeKind::File => {
                    places::around(survey, &file.file_path, depth.unwrap_or(1), limit)?
                }
                symbol => calls::around(survey, symbol, depth.unwrap_or(2), limit)?,
            }
        }
    };
    picture.pass_over(options.offset);
    picture.thin_to(drawn * EDGES_PER_NODE);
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
    fn pass_over(&mut self, mut count: usize) {
        let mut positions = Vec::new();
        for shape in std::mem::take(&mut self.nodes) {
            if count > 0 && !shape.is_focus {
                count -= 1;
                self.omitted.nodes += 1;
                positions.push(None);
            } else {
                positions.push(Some(self.nodes.len()));
                self.nodes.push(shape);
            }
        }
        for edge in std::mem::take(&mut self.edges) {
            match (positions[edge.source], positions[edge.target]) {
                (Some(source), Some(target)) => self.edges.push(Arrow {
                    source,
                    target,
                    ..edge
                }),
                _ => self.omitted.edges += 1,
            }
        }
    }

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
