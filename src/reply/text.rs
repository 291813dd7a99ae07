//! What all replies share: budgets, fences, counts and lists.

use std::fmt::Display;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::model::{Node, NodeKind};
use crate::query::excerpt::Excerpt;
use crate::query::survey::{Definition, label};

/// The bytes that a reply may take, unless its verb or its caller says otherwise.
pub const BUDGET: usize = 15_000;

/// A longer line of source is data, not code.
const MAX_LINE_CHARACTERS: usize = 2_000;

/// Cuts a text at a line end so that it fits, closes a fence that the cut left open, and says what
/// is missing.
/// A reply's final line end counts against the budget too.
pub fn fit(text: String, budget: usize, advice: &str) -> String {
    if text.len() < budget {
        return text;
    }
    let total = text.lines().count();
    let note = |missing: usize| match budget {
        ..200 => format!("… {missing} more lines"),
        _ => format!(
            "… {} cut to fit {budget} bytes. {advice}",
            count(missing, "more line")
        ),
    };
    let room = budget.saturating_sub(note(total).len() + 1);
    let (mut end, mut kept, mut fence) = (0, 0, None::<&str>);
    for line in text.split_inclusive('\n') {
        let ticks = &line[..line.len() - line.trim_start_matches('`').len()];
        let after = match fence {
            None if ticks.len() >= 3 => Some(ticks),
            Some(open) if line.trim_end() == open => None,
            unchanged => unchanged,
        };
        if end + line.len() + after.map_or(0, |open| open.len() + 1) > room {
            break;
        }
        (end, kept, fence) = (end + line.len(), kept + 1, after);
    }
    let closer = fence.map(|open| format!("{open}\n")).unwrap_or_default();
    let cut = format!("{}{closer}{}", &text[..end], note(total - kept));
    if cut.len() < budget {
        cut
    } else {
        String::new()
    }
}

/// A run of backticks longer than any in the text, so that the text cannot close it.
pub fn backticks(text: &str, at_least: usize) -> String {
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

/// `lines` ends with a line end.
pub fn fenced(language: &str, lines: &str) -> String {
    let fence = backticks(lines, 3);
    format!("{fence}{language}\n{lines}{fence}")
}

/// A line of source as `12<TAB>text`, with its line end.
pub fn source_line(number: Option<u32>, text: &str) -> String {
    let number = number
        .map(|number| format!("{number}\t"))
        .unwrap_or_default();
    match text.char_indices().nth(MAX_LINE_CHARACTERS) {
        Some((end, _)) => format!(
            "{number}{} … ({} more bytes)\n",
            &text[..end],
            text.len() - end
        ),
        None => format!("{number}{text}\n"),
    }
}

/// A definition's numbered source in a fence, as far as it fits, then what was folded or cut.
pub fn code(
    definition: &Definition,
    excerpt: &Excerpt,
    max_lines: usize,
    max_bytes: usize,
) -> String {
    let mut lines = String::new();
    let mut notes = Vec::new();
    for (index, (number, text)) in excerpt.shown().enumerate() {
        let line = source_line(Some(number), text);
        if index > 0 && (index == max_lines || lines.len() + line.len() > max_bytes) {
            notes.push(format!(
                "The rest: {}:{number}-{}",
                definition.file_path,
                excerpt.lines.end()
            ));
            break;
        }
        lines += &line;
    }
    let fold = excerpt
        .folded
        .iter()
        .map(|fold| format!("(doc folded: {}-{})", fold.start(), fold.end()));
    lines_of([
        fenced(&definition.language, &lines),
        Vec::from_iter(fold.chain(notes)).join(" "),
    ])
}

/// Joins the parts that are not empty, a line each.
pub fn lines_of(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

/// Joins the parts that are not empty, with a blank line between them.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
}

/// A line one step further in. An empty one stays empty.
pub fn indented(line: String) -> String {
    if line.is_empty() {
        line
    } else {
        format!("  {line}")
    }
}

/// `1 call`, `2 calls`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few items, then how many more there are.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(most).map(|item| item.to_string())).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown}, +{more} more"),
    }
}

/// `label: items`, or nothing when there are none.
pub fn labelled(label: &str, items: String) -> String {
    if items.is_empty() {
        items
    } else {
        format!("{label}: {items}")
    }
}

/// Items by a key, in the order in which the keys first appear.
pub fn groups<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = FxHashMap::default();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

/// Sites by file, as `a.py:3,9 b.py:1`.
pub fn places<'p>(sites: impl IntoIterator<Item = (&'p str, u32)>, most_files: usize) -> String {
    const MOST_LINES: usize = 6;
    let files = groups(sites, |(file_path, _)| *file_path);
    let more = files.len().saturating_sub(most_files);
    let shown = files.into_iter().take(most_files).map(|sites| {
        let (file_path, mut lines) = (
            sites[0].0,
            Vec::from_iter(sites.iter().map(|(_, line)| *line)),
        );
        lines.sort_unstable();
        lines.dedup();
        let more = if lines.len() > MOST_LINES {
            format!(" (+{})", lines.len() - MOST_LINES)
        } else {
            String::new()
        };
        format!(
            "{file_path}:{}{more}",
            Vec::from_iter(lines.iter().take(MOST_LINES).map(u32::to_string)).join(",")
        )
    });
    Vec::from_iter(shown.chain((more > 0).then(|| format!("+{}", count(more, "more file")))))
        .join(" ")
}

/// A text on one line, of at most so many characters.
pub fn one_line(text: &str, most: usize) -> String {
    let mut line = Vec::from_iter(text.split_whitespace()).join(" ");
    if let Some((end, _)) = line.char_indices().nth(most) {
        line.replace_range(end.., "…");
    }
    line
}

pub fn signature(signature: Option<&str>) -> String {
    one_line(signature.unwrap_or_default(), 200)
}

/// `Cart.add(self, item)`.
pub fn declaration(node: &Node) -> String {
    let signature = signature(node.signature.as_deref());
    let gap = if signature.is_empty() || signature.starts_with(['(', '<', '[', ':']) {
        ""
    } else {
        " "
    };
    format!("{}{gap}{signature}", label(node))
}

/// `Cart.add shop/cart.py:31`.
pub fn mention(definition: &Definition) -> String {
    if definition.kind == NodeKind::File {
        definition.label()
    } else {
        format!("{} {}", definition.label(), definition.place())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_budget_holds_and_leaves_no_fence_open() {
        let block = fenced("py", &format!("{}```\nmore é\n", "x = 1\n".repeat(30)));
        let text = paragraphs(["Title".to_owned(), block.clone(), block]);
        for budget in 0..text.len() + 5 {
            let cut = fit(text.clone(), budget, "Ask for less.");
            assert!(cut.len() < budget.max(1), "{budget}: {cut}");
            assert_eq!(
                cut.lines().filter(|line| line.starts_with("````")).count() % 2,
                0,
                "{budget}: {cut}"
            );
            assert_eq!(cut == text, budget > text.len());
        }
    }
}
