//! A definition's source as replies show it: whole, with its decorators, and with a long doc
//! folded.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::survey::{Definition, Source, Survey};
use crate::model::Result;

/// Folding fewer lines than this saves less than the note costs.
const MIN_FOLD: u32 = 3;

#[derive(Clone)]
pub struct Excerpt {
    pub source: Rc<Source>,
    pub lines: RangeInclusive<u32>,
    /// The lines of a doc inside the definition that follow its first sentence.
    pub folded: Option<RangeInclusive<u32>>,
}

impl Excerpt {
    /// Nothing if the file's text cannot be shown.
    pub fn of(survey: &Survey, definition: &Definition) -> Result<Option<Excerpt>> {
        let (Some(source), Some(span)) = (
            survey.source(&definition.file_path)?,
            survey.span(definition)?,
        ) else {
            return Ok(None);
        };
        let is_decorator = |text: &str| {
            let text = text.trim_start();
            text.starts_with(['@', '#', '['])
                && definition
                    .decorators
                    .iter()
                    .any(|name| text.contains(name.as_str()))
        };
        let above = (1..span.start_line)
            .rev()
            .take_while(|&line| source.line(line).is_some_and(is_decorator));
        let lines =
            above.last().unwrap_or(span.start_line)..=span.end_line.min(source.line_count());
        let folded = definition
            .docstring
            .as_deref()
            .and_then(|doc| fold(&source, lines.clone(), doc));
        Ok(Some(Excerpt {
            source,
            lines,
            folded,
        }))
    }

    /// Its text with nothing folded, without a final newline.
    pub fn whole(&self) -> String {
        self.source.lines(self.lines.clone())
    }

    /// The lines to show, with their numbers.
    pub fn shown(&self) -> impl Iterator<Item = (u32, &str)> {
        let numbers = self
            .lines
            .clone()
            .filter(|line| !self.folded.as_ref().is_some_and(|fold| fold.contains(line)));
        numbers.filter_map(|line| Some((line, self.source.line(line)?)))
    }
}

/// Finds the doc's text among the lines, so it needs no knowledge of how a language writes one.
pub(super) fn fold(
    source: &Source,
    lines: RangeInclusive<u32>,
    doc: &str,
) -> Option<RangeInclusive<u32>> {
    let text = |line: u32| source.line(line).unwrap_or_default().trim();
    let mut wanted = doc.lines().map(str::trim).filter(|line| !line.is_empty());
    let opening = wanted.next()?;
    let first = lines
        .clone()
        .skip(1)
        .take(40)
        .find(|&line| text(line).ends_with(opening))?;
    let mut last = first;
    for expected in wanted {
        match (last + 1..=*lines.end()).find(|&line| !text(line).is_empty()) {
            Some(line) if text(line).contains(expected) => last = line,
            _ => break,
        }
    }
    let is_closer =
        |line: u32| !text(line).is_empty() && text(line).chars().all(|mark| "\"'*/".contains(mark));
    if let Some(closer) = (last + 1..=*lines.end())
        .find(|&line| !text(line).is_empty())
        .filter(|&line| is_closer(line))
    {
        last = closer;
    }
    let ends_sentence = |line: u32| {
        text(line).ends_with('.') || text(line).contains(". ") || text(line + 1).is_empty()
    };
    let kept = (first..first + 2)
        .find(|&line| ends_sentence(line))
        .unwrap_or(first + 2);
    (last >= kept + MIN_FOLD).then_some(kept + 1..=last)
}
