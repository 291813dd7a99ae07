//! The keys of a YAML file.

use serde_saphyr::granit_parser::{Event, Parser};

use super::Setting;

/// A mapping or a list that has not ended.
struct Open {
    is_mapping: bool,
    /// How many keys and values it has had.
    count: usize,
    /// The entry that it is the value of, and that of its own last key.
    parent: Option<usize>,
    last: Option<usize>,
}

/// Past a syntax error nothing tells a key from a value, so the entries end there.
pub(super) fn entries(text: &str) -> Vec<Setting> {
    let (mut entries, mut open) = (Vec::new(), Vec::<Open>::new());
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        match event {
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                open.pop();
                continue;
            }
            Event::Scalar { .. }
            | Event::Alias { .. }
            | Event::MappingStart { .. }
            | Event::SequenceStart { .. } => {}
            _ => continue,
        }
        if let Some(around) = open.last_mut().filter(|around| around.is_mapping) {
            if around.count % 2 == 0 {
                around.last = None;
                // In `{ secret }` a word stands as a key, but has no colon.
                if let (Event::Scalar { value, .. }, Some(range)) = (&event, span.byte_range())
                    && let Some(after) = text
                        .get(range.end..)
                        .map(|rest| rest.trim_start_matches([' ', '\t']))
                    && after.starts_with(':')
                {
                    around.last = Some(entries.len());
                    let key = range.start..text.len() - after.len() + 1;
                    entries.push(Setting {
                        name: value.to_string(),
                        key,
                        parent: around.parent,
                    });
                }
            }
            around.count += 1;
        }
        if matches!(
            event,
            Event::MappingStart { .. } | Event::SequenceStart { .. }
        ) {
            let parent = open.last().and_then(|around| around.last.or(around.parent));
            open.push(Open {
                is_mapping: matches!(event, Event::MappingStart { .. }),
                count: 0,
                parent,
                last: None,
            });
        }
    }
    entries
}
