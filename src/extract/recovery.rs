//! Getting the most out of a text that the grammar cannot parse whole.

use std::ops::Range;
use std::time::Duration;

use super::Syntax;
use super::tree::{self, Parsed};

/// An error longer than this has swallowed declarations that are sound, and not just one
/// expression.
const SWALLOWING_ERROR: usize = 1500;
/// How many lines are looked at for one that is no directive.
const DIRECTIVE_RUN: usize = 20;

/// A part of a file, parsed by itself.
pub struct Piece {
    pub range: Range<usize>,
    pub parsed: Parsed,
}

/// Parses a text whole, repaired or in pieces, whichever reads best. Gives nothing past the time
/// limit.
pub fn parse_file(syntax: &Syntax, text: &str, time_left: &mut Duration) -> Option<Vec<Piece>> {
    if !(syntax.is_parsed)(text) {
        return Some(Vec::new());
    }
    let masked = syntax.mask.map(|mask| mask(text));
    let text = masked.as_deref().unwrap_or(text);
    let repair = || {
        syntax
            .repair
            .map(|repair| repair(text))
            .filter(|repaired| repaired != text)
    };
    let mut repaired = syntax.repairs_first.then(repair).flatten();
    let mut parsed = tree::parse(
        syntax.grammar,
        repaired.as_deref().unwrap_or(text),
        time_left,
    )?;
    let mut is_repaired = repaired.is_some();
    if parsed.has_errors() {
        repaired = if syntax.repairs_first {
            repaired
        } else {
            repair()
        };
        let other = repaired
            .as_deref()
            .map(|repaired| if is_repaired { text } else { repaired });
        let other = other.and_then(|other| tree::parse(syntax.grammar, other, time_left));
        // The repaired text wins a tie.
        if let Some(better) =
            other.filter(|other| (other.damage(), is_repaired) < (parsed.damage(), !is_repaired))
        {
            (parsed, is_repaired) = (better, !is_repaired);
        }
    }
    let text = repaired.as_deref().filter(|_| is_repaired).unwrap_or(text);
    let is_swallowed = parsed.has_errors()
        && parsed
            .errors()
            .iter()
            .any(|error| error.len() > SWALLOWING_ERROR);
    let pieces = is_swallowed
        .then(|| in_pieces(syntax, text, time_left))
        .flatten();
    let pieces = pieces.filter(|pieces| {
        pieces
            .iter()
            .map(|piece| piece.parsed.damage())
            .sum::<usize>()
            * 2
            < parsed.damage()
    });
    Some(pieces.unwrap_or_else(|| {
        vec![Piece {
            range: 0..text.len(),
            parsed,
        }]
    }))
}

/// Directives and labels are unindented inside a body too, so the first other line decides.
fn starts_declaration(text: &str) -> bool {
    let is_label = |line: &str| {
        line.strip_suffix(':')
            .is_some_and(|word| !word.contains([' ', '(']))
    };
    let mut lines = text.lines().take(DIRECTIVE_RUN).map(str::trim_end);
    let opens = |line: &str| {
        line.starts_with(|first: char| first.is_alphabetic() || "/@#_".contains(first))
    };
    opens(text)
        && lines
            .find(|line| !line.is_empty() && !line.starts_with('#') && !is_label(line))
            .is_none_or(opens)
}

/// A blank line before an unindented one nearly always lies between two declarations, in any
/// language.
fn in_pieces(syntax: &Syntax, text: &str, time_left: &mut Duration) -> Option<Vec<Piece>> {
    let is_start = |&at: &usize| starts_declaration(&text[at..]);
    let starts = memchr::memmem::find_iter(text.as_bytes(), b"\n\n")
        .map(|at| at + 2)
        .filter(is_start);
    let bounds: Vec<usize> = std::iter::once(0)
        .chain(starts)
        .chain([text.len()])
        .collect();
    let piece = |bounds: &[usize]| {
        let range = bounds[0]..bounds[1];
        Some(Piece {
            parsed: tree::parse(syntax.grammar, &text[range.clone()], time_left)?,
            range,
        })
    };
    (bounds.len() > 2)
        .then(|| bounds.windows(2).map(piece).collect())
        .flatten()
}
