//! Cuts a file into the stretches that are ranked and shown: a short definition whole, and a long
//! one, or what lies between definitions, a few lines at a time.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::model::{Node, NodeKind, Result};
use crate::query::excerpt::fold;
use crate::query::survey::{Source, Survey, is_definition};

/// Up to this many lines stay together, and more are cut into stretches of about so many.
const WHOLE: usize = 12;
const USUAL: usize = 7;
/// A shorter field or constant is shown among its neighbours.
const MIN_VALUE_LINES: u32 = 4;

#[derive(Clone, Debug)]
pub struct Stretch {
    pub source: Rc<Source>,
    /// The innermost definition around it, or else its file, where it is now.
    pub owner: Rc<Node>,
    /// The lines of the owner's doc that are never shown.
    pub folded: Option<RangeInclusive<u32>>,
    /// In order. Imports, and lines with no word such as a closing bracket, are left out.
    pub lines: Vec<u32>,
    /// How many stretches of its file come before it.
    pub position: usize,
    /// How likely it is the one that the task needs. Those of a ranking add up to 1.
    pub chance: f64,
}

impl Stretch {
    pub fn text(&self, line: u32) -> &str {
        self.source.line(line).unwrap_or_default()
    }

    pub fn first(&self) -> u32 {
        self.lines[0]
    }

    pub fn last(&self) -> u32 {
        self.lines[self.lines.len() - 1]
    }

    /// Whether nothing that could be shown lies between two stretches of a file.
    pub fn is_next_to(&self, other: &Stretch) -> bool {
        self.position.abs_diff(other.position) == 1
    }

    /// The line that has its owner's name.
    pub fn head(&self) -> Option<u32> {
        let span = self.owner.span;
        let mut opening = (span.start_line..=span.end_line).take(8);
        let named = opening.find(|&line| self.text(line).contains(&self.owner.name));
        (self.owner.kind != NodeKind::File).then(|| named.unwrap_or(span.start_line))
    }

    /// About what its lines take in a reply.
    pub fn bytes(&self) -> usize {
        self.lines
            .iter()
            .map(|&line| self.text(line).len().min(2_000) + 5)
            .sum()
    }
}

pub fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// By the marks that most languages use. A wrong guess only costs a little rank.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    ["//", "/*", "* ", "*/", "# ", "-- ", "<!--"]
        .iter()
        .any(|mark| line.starts_with(mark))
        || matches!(line, "*" | "#")
}

/// In the order of their lines. None if the file may not be shown.
pub fn cut(survey: &Survey, file: &Node) -> Result<Vec<Stretch>> {
    let Some(source) = survey.source(&file.file_path)? else {
        return Ok(Vec::new());
    };
    let text = |line: usize| source.line(line as u32).unwrap_or_default();
    let count = source.line_count() as usize;
    let mut owners = vec![(Rc::new(file.clone()), None)];
    let mut owner_of = vec![0; count + 1];
    let mut is_shown = Vec::from_iter((0..=count).map(|line| has_words(text(line))));
    // What lies above a definition is a run of its own, so that a long doc does not split it.
    let mut is_above = vec![false; count + 1];
    for node in survey.nodes_as_now(&file.file_path)? {
        let (start, end) = (
            node.span.start_line as usize,
            count.min(node.span.end_line as usize),
        );
        if start > end || start == 0 {
            continue;
        }
        let around = &owners[owner_of[start]].0;
        if node.kind == NodeKind::Import && around.kind == NodeKind::File {
            is_shown[start..=end].fill(false);
        } else if owns_lines(&node, around) {
            let outer = owner_of[start];
            let is_decorator = |line| text(line).trim_start().starts_with(['@', '#', '[']);
            let mut line = start - 1;
            while line > 0 && owner_of[line] == outer && line != around.span.start_line as usize {
                is_above[line] = is_comment(text(line));
                if !is_above[line] && (node.decorators.is_empty() || !is_decorator(line)) {
                    break;
                }
                line -= 1;
            }
            owner_of[line + 1..=end].fill(owners.len());
            let doc = node.docstring.as_deref();
            let folded = doc.and_then(|doc| fold(&source, start as u32..=end as u32, doc));
            for line in folded.clone().into_iter().flatten() {
                is_shown[line as usize] = false;
            }
            owners.push((Rc::new(node), folded));
        }
    }

    let shown = Vec::from_iter((1..=count).filter(|&line| is_shown[line]));
    let mut stretches = Vec::new();
    for run in shown.chunk_by(|&a, &b| owner_of[a] == owner_of[b] && is_above[a] == is_above[b]) {
        let (owner, folded) = &owners[owner_of[run[0]]];
        let pieces = if run.len() <= WHOLE {
            1
        } else {
            run.len().div_ceil(USUAL)
        };
        let before = stretches.len();
        stretches.extend((0..pieces).map(|piece| {
            let lines = &run[piece * run.len() / pieces..(piece + 1) * run.len() / pieces];
            Stretch {
                source: source.clone(),
                owner: owner.clone(),
                folded: folded.clone(),
                lines: lines.iter().map(|&line| line as u32).collect(),
                position: before + piece,
                chance: 0.0,
            }
        }));
    }
    Ok(stretches)
}

fn owns_lines(node: &Node, around: &Node) -> bool {
    let length = node.span.end_line - node.span.start_line + 1;
    match node.kind {
        NodeKind::File | NodeKind::Namespace => false,
        _ if !is_definition(node) => false,
        // Several on one line are minified, or too small to tell apart.
        _ if around.kind != NodeKind::File && around.span.end_line == around.span.start_line => {
            false
        }
        kind if kind.is_callable() && !around.kind.is_callable() => true,
        kind if kind.is_class_like() => true,
        kind => length >= MIN_VALUE_LINES && (kind.is_callable() || !around.kind.is_callable()),
    }
}
