//! The calls that a syntax error hides. One missing quote turns the code after it into a string, so
//! in a damaged file, any name that looks called and gave no fact is kept as a possible call.

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::extract::{DefId, Flags, Unread};
use crate::model::EdgeKind;

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

impl Lowering<'_> {
    pub(super) fn keep_unread_names(&mut self) {
        self.out.definition(DefId::FILE).flags |= Flags::DAMAGED;
        let text = self.text;
        let (explained, read_lines) = (self.explained(), self.read_lines());
        let mut found = Vec::new();
        for word in text.split(|character| !is_in_name(character)) {
            if word.is_empty() || word.starts_with(|first: char| first.is_ascii_digit()) {
                continue;
            }
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let at = self.lines.position(start);
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            let is_called = after.trim_start_matches([' ', '!', '?']).starts_with('(');
            // Ruby: `cart.save` or `save`. JSX: `<Cart />`.
            let may_be_called = !read_lines.contains(&at.line)
                && before
                    .trim_end_matches([' ', '\t'])
                    .ends_with(['.', '<', '=', '>', ':', '\n']);
            if (is_called || may_be_called)
                && !explained.contains(&(at.line, word))
                && !self.tree.is_in_comment(start)
            {
                found.push((word, start, at));
            }
        }
        drop(explained);
        // Symbols come in the order of their starts, so the last that is still open is innermost.
        let mut symbols = self.symbols.iter().peekable();
        let mut open: Vec<(DefId, usize)> = Vec::new();
        for (word, start, at) in found {
            while let Some((id, symbol)) = symbols.next_if(|next| next.1.bytes.start <= start) {
                open.push((*id, symbol.bytes.end));
            }
            while open.pop_if(|&mut (_, end)| end <= start).is_some() {}
            let from = open.last().map_or(DefId::FILE, |&(id, _)| id);
            let name = self.out.name(word);
            self.out.facts.unread.push(Unread { name, from, at });
        }
    }

    /// The names that are declared or called, each with its line.
    fn explained(&self) -> FxHashSet<(u32, &str)> {
        let facts = &self.out.facts;
        let symbols = self.symbols.iter().map(|(_, symbol)| {
            let written = self.text.get(symbol.bytes.clone()).unwrap_or_default();
            let offset = written.find(&symbol.name).unwrap_or(0);
            (
                self.lines.position(symbol.bytes.start + offset).line,
                symbol.name.as_str(),
            )
        });
        let calls = facts
            .uses()
            .iter()
            .filter(|used| used.kind == EdgeKind::Calls);
        let calls =
            calls.filter_map(|used| Some((used.at.line, facts.name(facts.last_name(used.expr)?))));
        symbols.chain(calls).collect()
    }

    /// The lines on which a node starts. Any other lies in a string or was passed over.
    fn read_lines(&self) -> FxHashSet<u32> {
        self.tree
            .starts()
            .map(|start| self.lines.position(start).line)
            .collect()
    }
}
