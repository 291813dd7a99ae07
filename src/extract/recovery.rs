//! Getting the most out of a text that the grammar cannot parse whole.

use std::borrow::Cow;
use std::ops::Range;

use codegraph_parser::Parsed;

use super::{Repair, Syntax};

/// An error longer than this has swallowed declarations that are sound, and not just one
/// expression.
const SWALLOWING_ERROR: usize = 1500;
/// How many lines are looked at for one that is no directive.
const DIRECTIVE_RUN: usize = 20;

/// A part of a file, parsed by itself.
pub struct Piece {
    pub range: Range<usize>,
    pub parsed: Parsed<'static>,
}

/// Parses a text whole, repaired or in pieces, whichever reads best. Gives nothing past the
/// limit of work.
pub fn parse_file(syntax: &Syntax, text: &str, steps_left: &mut u64) -> Option<Vec<Piece>> {
    let Some(text) = masked(syntax, text) else {
        return Some(Vec::new());
    };
    let (parsed, text) = parse_repaired(syntax, &text, steps_left)?;
    let text = &*text;
    let is_swallowed = parsed.has_errors()
        && parsed
            .errors()
            .iter()
            .any(|error| error.len() > SWALLOWING_ERROR);
    let pieces = is_swallowed
        .then(|| in_pieces(syntax, text, steps_left))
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

/// Nothing if the text is not for the grammar.
pub fn masked<'t>(syntax: &Syntax, text: &'t str) -> Option<Cow<'t, str>> {
    let is_parsed = syntax.read.is_none() && (syntax.is_parsed)(text);
    is_parsed.then(|| syntax.mask.map_or(text.into(), |mask| mask(text).into()))
}

/// Parses a text or its repair, whichever has less damage. The repair wins a tie.
fn parse_repaired<'t>(
    syntax: &Syntax,
    text: &'t str,
    steps_left: &mut u64,
) -> Option<(Parsed<'static>, Cow<'t, str>)> {
    let mut parse = |text: &str| syntax.grammar.parser().parse(text, steps_left);
    match syntax.repair {
        Repair::None => Some((parse(text)?, text.into())),
        Repair::First(repair) => {
            let repaired = repair(text);
            let parsed = parse(&repaired)?;
            if parsed.has_errors()
                && repaired != text
                && let Some(written) = parse(text)
                && written.damage() < parsed.damage()
            {
                return Some((written, text.into()));
            }
            Some((parsed, repaired.into()))
        }
        Repair::AfterErrors(repair) => {
            let written = parse(text)?;
            if written.has_errors()
                && let repaired = repair(text)
                && repaired != text
                && let Some(parsed) = parse(&repaired)
                && parsed.damage() <= written.damage()
            {
                return Some((parsed, repaired.into()));
            }
            Some((written, text.into()))
        }
    }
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
fn in_pieces(syntax: &Syntax, text: &str, steps_left: &mut u64) -> Option<Vec<Piece>> {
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
            parsed: syntax
                .grammar
                .parser()
                .parse(&text[range.clone()], steps_left)?,
            range,
        })
    };
    (bounds.len() > 2)
        .then(|| bounds.windows(2).map(piece).collect())
        .flatten()
}
