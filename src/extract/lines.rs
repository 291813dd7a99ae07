//! Byte offsets into lines and UTF-16 columns.

use std::cell::Cell;
use std::ops::Range;

use crate::model::{Position, Span};

pub struct Lines {
    starts: Vec<u32>,
    /// After each wide character: its end, and how many more bytes than code units the text has up
    /// to there.
    excess: Vec<(u32, u32)>,
    /// The line of the last position. Most lie on it, or just below.
    recent: Cell<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1);
        let mut excess = Vec::new();
        if !text.is_ascii() {
            let mut sum = 0;
            for (offset, character) in text
                .char_indices()
                .filter(|(_, character)| !character.is_ascii())
            {
                sum += (character.len_utf8() - character.len_utf16()) as u32;
                excess.push(((offset + character.len_utf8()) as u32, sum));
            }
        }
        Lines {
            starts: std::iter::once(0).chain(ends).collect(),
            excess,
            recent: Cell::new(1),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset as u32;
        let has = |line: &usize| matches!(self.starts.get(line - 1..=*line), Some(&[start, end]) if (start..end).contains(&offset));
        let near = (self.recent.get()..).take(3).find(has);
        let line = near.unwrap_or_else(|| self.starts.partition_point(|&start| start <= offset));
        self.recent.set(line);
        Position {
            line: line as u32,
            column: self.code_units(offset) - self.code_units(self.starts[line - 1]),
        }
    }

    pub fn offset(&self, at: Position) -> usize {
        let start = self.starts.get(at.line.saturating_sub(1) as usize);
        let units = self.code_units(start.copied().unwrap_or(0)) + at.column;
        let passed = self
            .excess
            .partition_point(|&(end, excess)| end - excess <= units);
        (units + passed.checked_sub(1).map_or(0, |last| self.excess[last].1)) as usize
    }

    pub fn span(&self, bytes: &Range<usize>) -> Span {
        let (start, end) = (self.position(bytes.start), self.position(bytes.end));
        Span {
            start_line: start.line,
            end_line: end.line,
            start_column: start.column,
            end_column: end.column,
        }
    }

    fn code_units(&self, offset: u32) -> u32 {
        let passed = self.excess.partition_point(|&(end, _)| end <= offset);
        offset - passed.checked_sub(1).map_or(0, |last| self.excess[last].1)
    }
}
