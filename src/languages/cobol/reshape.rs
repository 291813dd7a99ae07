//! Nests what the grammar leaves flat: statements in paragraphs, paragraphs in sections, and data
//! by its levels.

use super::mask::{INDICATOR, LINE_WIDTH};
use crate::extract::{Draft, Twig, Twigs};

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "procedure_division" => nest(draft, twig, |draft, child| match draft.kind(child) {
            "section_header" => Some(0),
            "paragraph_header" => Some(1),
            _ => Some(u8::MAX),
        }),
        "qualified_word" => qualify(draft, twig),
        "program_definition" => add_comment(draft, twig),
        _ if draft.child(twig, "data_description").is_some() => nest(draft, twig, level),
        _ => {}
    }
}

/// Nothing for what lies between the items, such as a `COPY`.
fn level(draft: &Draft, item: Twig) -> Option<u8> {
    match draft
        .text(draft.child(item, "level_number")?)
        .parse()
        .ok()?
    {
        66 | 77 | 78 => Some(1),
        level => Some(level),
    }
}

/// Moves each child into the last one before it of a lower level. One of the highest level takes in
/// nothing.
fn nest(draft: &mut Draft, parent: Twig, level: fn(&Draft, Twig) -> Option<u8>) {
    let (mut outermost, mut open) = (Twigs::new(), Vec::<(u8, Twig)>::new());
    for child in draft.named_children(parent) {
        let Some(level) = level(draft, child) else {
            outermost.push(child);
            continue;
        };
        open.retain(|around| around.0 < level);
        if level != u8::MAX {
            add_comment(draft, child);
        }
        let end = draft.range(child).end;
        open.iter()
            .for_each(|&(_, around)| draft.set_range(around, draft.range(around).start..end));
        match open.last() {
            Some(&(_, around)) => draft.adopt(around, child),
            None => outermost.push(child),
        }
        open.push((level, child));
    }
    draft.set_children(parent, outermost);
}

/// The grammar hides comments, so the lines of them above a definition are put in its field `x`.
fn add_comment(draft: &mut Draft, twig: Twig) {
    let above = draft
        .source()
        .get(..draft.range(twig).start)
        .unwrap_or_default()
        .rsplit('\n')
        .skip(1);
    let comments = above.map_while(|line| line.get(INDICATOR..)?.strip_prefix('*'));
    let text = |line: &'_ str| {
        line[..line.floor_char_boundary(LINE_WIDTH - INDICATOR - 1)]
            .trim_matches([' ', '*', '-', '='])
            .to_owned()
    };
    let mut lines: Vec<String> = comments.map(text).collect();
    lines.reverse();
    let comment = draft.word("level_number", &lines.join("\n"), twig);
    draft.push(twig, "x", comment);
}

/// `A OF B` becomes the member `A` of `B`: a `qualified_word` whose `x` is another.
fn qualify(draft: &mut Draft, twig: Twig) {
    let words: Twigs = draft
        .children(twig)
        .into_iter()
        .filter(|&word| draft.kind(word) == "WORD")
        .collect();
    let mut owner = None;
    for &word in words.iter().rev() {
        let parts: Vec<(&str, Twig)> = owner
            .map(|owner| ("x", owner))
            .into_iter()
            .chain([("name", word)])
            .collect();
        owner = Some(draft.node("qualified_word", &parts));
    }
    let Some(whole) = owner else { return };
    for rest in draft
        .named_children(twig)
        .into_iter()
        .filter(|child| !words.contains(child))
    {
        draft.push(whole, "", rest);
    }
    draft.replace(twig, whole);
}
