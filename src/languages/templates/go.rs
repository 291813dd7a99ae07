//! Go's `text/template` and `html/template`.

use std::ops::Range;

use super::expressions::UNKNOWN;
use super::html::{Page, find, is_in_name, leading_string, name_at, string_end};
use super::links::{self, Spelling};
use crate::extract::Translation;

const SPELLING: Spelling = Spelling {
    by_name: &[],
    has_base: false,
};
const BUILT_IN: &str = "if else end range with define block template break continue nil true false and or not eq \
    ne lt le gt ge len index slice call print printf println html js urlquery";

/// No other dialect starts an action with a dot, or closes a block with `end`.
pub fn is_written_in(text: &str) -> bool {
    text.split("{{").skip(1).any(|action| {
        let action = action.trim_start_matches(['-', ' ']);
        let is_keyword = ["define \"", "template \"", "range ", "if "]
            .iter()
            .any(|it| action.starts_with(it));
        is_keyword || action.starts_with('.')
    })
}

pub fn translate(_: &str, text: &str) -> Option<Translation> {
    let (mut out, mut page) = (Translation::default(), Page::new(text));
    // For each open block, whether the dot is still what the file was executed with.
    let mut blocks: Vec<bool> = Vec::new();
    let mut start = find(text, 0, "{{");
    while start < text.len() {
        let end = find(text, start + 2, "}}");
        let action = text[start + 2..end].trim_start_matches('-').trim_start();
        let (keyword, has_dot) = (name_at(action, 0), blocks.last() != Some(&false));
        if !action.starts_with("/*") {
            names(text, end - action.len()..end, has_dot, &mut out);
        }
        let labels: &[&str] = match keyword {
            "define" => &["define"],
            "template" => &["block"],
            "block" => &["define", "block"],
            _ => &[],
        };
        if let Some((name, _)) = leading_string(&action[keyword.len()..]) {
            labels
                .iter()
                .for_each(|label| out.mark(start, vec![(label, name.to_owned())]));
        }
        match keyword {
            "if" => blocks.push(has_dot),
            "range" | "with" | "define" | "block" => blocks.push(false),
            "end" => _ = blocks.pop(),
            _ => {}
        }
        page.mask(start..(end + 2).min(text.len()));
        start = find(text, end, "{{");
    }
    links::mark(&page, &page.tags(0..text.len()), &SPELLING, &mut out);
    Some(out)
}

/// The functions and the chains of fields in an action. The dot is the variable without a name.
fn names(text: &str, action: Range<usize>, has_dot: bool, out: &mut Translation) {
    let (text, mut at) = (&text[..action.end], action.start);
    let is_in_chain = |byte: u8| is_in_name(byte) || b".$".contains(&byte);
    while let Some(&byte) = text.as_bytes().get(at) {
        if b"\"`".contains(&byte) {
            at = string_end(text, at);
            continue;
        }
        let len = text.as_bytes()[at..]
            .iter()
            .take_while(|&&it| is_in_chain(it))
            .count();
        let chain = text.get(at..at + len).unwrap_or_default();
        let (first, rest) = chain.split_once('.').unwrap_or((chain, ""));
        if first.starts_with(char::is_alphabetic) && !BUILT_IN.split(' ').any(|it| it == first) {
            out.mark(at, vec![("function", first.to_owned())]);
        }
        if rest.starts_with(char::is_alphabetic) {
            let is_dot = first.is_empty() && has_dot && !text[..at].ends_with(')');
            let root = if is_dot { "" } else { UNKNOWN };
            out.mark(at, vec![("member", format!("{root}.{rest}"))]);
        }
        at += len.max(1);
    }
}
