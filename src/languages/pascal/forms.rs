//! Form files. Their text is no Pascal, so the tree is built from their lines: a component that
//! names its handlers.

use crate::extract::{Draft, Twig};

/// The name and the class on the line that opens an object.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (keyword, rest) = line.trim().split_once(' ')?;
    if !matches!(keyword, "object" | "inherited" | "inline") {
        return None;
    }
    let (name, class) = rest.split_once(':')?;
    Some((name.trim(), class.split_whitespace().next()?))
}

pub fn is_form(text: &str) -> bool {
    text.trim_start().lines().next().and_then(heading).is_some()
}

pub fn build(draft: &mut Draft, root: Twig) {
    let text = draft.source();
    let word = |draft: &mut Draft, word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        draft.leaf("identifier", start..start + word.len())
    };
    let mut lines = text.trim_start().lines();
    let Some((name, class)) = lines.next().and_then(heading) else {
        return;
    };
    let (name, class) = (word(draft, name), word(draft, class));
    let form = draft.node("declExport", &[("name", name), ("type", class)]);
    draft.set_range(form, 0..text.len());
    for (property, value) in lines.filter_map(|line| line.trim().split_once(" = ")) {
        let is_event = property.rsplit('.').next().is_some_and(|last| {
            ["On", "Before", "After"]
                .iter()
                .any(|start| last.starts_with(start))
        });
        if is_event && value.starts_with(char::is_alphabetic) {
            let handler = word(draft, value);
            let event = draft.node("recInitializerField", &[("type", class), ("name", handler)]);
            draft.push(form, "", event);
        }
    }
    let unit = draft.word("identifier", "", class);
    let import = draft.node("declExports", &[("", unit)]);
    draft.set_children(root, [import, form]);
}
