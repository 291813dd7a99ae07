//! A block of ours between two marker lines, in a text that is the user's.

use std::ops::Range;

use super::Refusal;

pub struct Markers {
    start: String,
    end: String,
}

impl Markers {
    pub fn named(name: &str) -> Markers {
        Markers {
            start: format!("<!-- {name}_START -->"),
            end: format!("<!-- {name}_END -->"),
        }
    }

    /// Replaces the block where it stands, or appends it after a blank line. `body` ends with a
    /// line end.
    pub fn put(&self, text: &str, body: &str) -> Result<String, Refusal> {
        let block = format!("{}\n{body}{}\n", self.start, self.end);
        Ok(match self.find(text)? {
            Some(old) => [&text[..old.start], &block, &self.remove(&text[old.end..])?].concat(),
            None if text.is_empty() => block,
            None => format!("{text}\n{block}"),
        })
    }

    /// Takes out every block, each with the blank line that `put` adds.
    pub fn remove(&self, mut text: &str) -> Result<String, Refusal> {
        let mut kept = String::new();
        while let Some(block) = self.find(text)? {
            kept += &text[..block.start];
            if kept.ends_with("\n\n") {
                kept.pop();
            }
            text = &text[block.end..];
            if kept.is_empty() {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
        }
        Ok(kept + text)
    }

    /// The lines between the markers.
    pub fn body<'t>(&self, text: &'t str) -> Result<Option<&'t str>, Refusal> {
        Ok(self.find(text)?.and_then(|block| {
            let (_, rest) = text[block].split_once('\n')?;
            Some(&rest[..rest.trim_end().rfind('\n').map_or(0, |end| end + 1)])
        }))
    }

    /// A marker counts only on a line of its own, since prose may mention it.
    fn find(&self, text: &str) -> Result<Option<Range<usize>>, Refusal> {
        let unclosed = || {
            Err(format!(
                "has {} without {}: add that line where the block ends",
                self.start, self.end
            ))
        };
        let (mut start, mut offset) = (None, 0);
        for line in text.split_inclusive('\n') {
            match start {
                Some(_) if line.trim() == self.start => return unclosed(),
                Some(start) if line.trim() == self.end => {
                    return Ok(Some(start..offset + line.len()));
                }
                None if line.trim() == self.start => start = Some(offset),
                _ => {}
            }
            offset += line.len();
        }
        if start.is_some() {
            unclosed()
        } else {
            Ok(None)
        }
    }
}
