//! The macros of Foundation and React Native that stand for declarations, rewritten at the same
//! length.

use crate::languages::blank;
use crate::languages::c::annotations::Tokens;

pub fn expand(text: &str) -> String {
    let (tokens, mut bytes) = (Tokens::new(text), text.as_bytes().to_vec());
    for (index, start) in tokens.ranges.iter().map(|range| range.start).enumerate() {
        let word = tokens.get(index);
        if !["NS_", "CF_", "RCT_"]
            .iter()
            .any(|prefix| word.starts_with(prefix))
        {
            continue;
        }
        let end = tokens.macro_end(index);
        if end == index {
            continue;
        }
        let close = tokens.ranges[end].start;
        let mut commas = (index..end)
            .filter(|&at| tokens.get(at) == ",")
            .map(|at| tokens.ranges[at].start);
        let (open, comma) = (tokens.ranges[index + 1].start, commas.next());
        // What the declaration starts with, and the part of the arguments that follows that.
        let (lead, kept) = match (word, comma) {
            (_, Some(comma)) if word.ends_with("_ENUM") || word.ends_with("_OPTIONS") => {
                if tokens.get(index.wrapping_sub(1)) != "typedef" {
                    continue;
                }
                blank(&mut bytes[tokens.ranges[index - 1].clone()]);
                ("enum", comma + 1..close)
            }
            ("RCT_EXTERN_MODULE", Some(comma)) => {
                bytes[comma] = b':';
                ("", open + 1..close)
            }
            ("RCT_EXTERN_REMAP_MODULE", Some(comma)) => {
                commas.for_each(|second| bytes[second] = b':');
                ("", comma + 1..close)
            }
            (
                "RCT_REMAP_METHOD"
                | "RCT_EXTERN_REMAP_METHOD"
                | "RCT_EXPORT_SYNCHRONOUS_TYPED_METHOD",
                Some(comma),
            ) => ("- (void)", comma + 1..close),
            ("RCT_REMAP_BLOCKING_SYNCHRONOUS_METHOD", _) => {
                ("- (id)", commas.next().unwrap_or(open) + 1..close)
            }
            ("RCT_CUSTOM_VIEW_PROPERTY" | "RCT_CUSTOM_SHADOW_PROPERTY", Some(comma)) => {
                ("- (void)", open + 1..comma)
            }
            _ if word.starts_with("RCT_EX") && word.ends_with("_METHOD") => {
                ("- (void)", open + 1..close)
            }
            // `reshape` reads these from the text.
            _ if word.starts_with("RCT_EXPORT_") || word.starts_with("RCT_REMAP_") => {
                let last = end + usize::from(tokens.get(end + 1) == ";");
                blank(&mut bytes[start..tokens.ranges[last].end]);
                continue;
            }
            _ => continue,
        };
        blank(&mut bytes[start..kept.start]);
        blank(&mut bytes[kept.end..=close]);
        bytes[start..start + lead.len()].copy_from_slice(lead.as_bytes());
        if lead.starts_with('-') && !matches!(tokens.get(end + 1), "{" | ";") {
            bytes[close] = b';';
        }
    }
    String::from_utf8(bytes).expect("whole tokens were replaced")
}
