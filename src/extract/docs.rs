//! The text that describes a symbol: its doc comment and its signature.

use std::ops::Range;

/// Longer signatures and values are cut, since they are shown in lists.
const SIGNATURE_LIMIT: usize = 400;
/// The most that may stand between a doc comment and its declaration on that line, as
/// `export const ` does.
const LEAD_LIMIT: usize = 80;

/// The comments that end just before the declaration at `start`, without their markers.
pub fn comment_before(text: &str, comments: &[Range<usize>], start: usize) -> Option<String> {
    let mut before = comments[..comments.partition_point(|comment| comment.end <= start)]
        .iter()
        .rev();
    let last = before.next()?;
    let gap = &text[trimmed_end(text, last)..start];
    let lead = gap.trim_start();
    let is_lead = lead.len() <= LEAD_LIMIT
        && lead
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b" _*".contains(&byte));
    if !is_lead || !is_adjacent(&gap[..gap.len() - lead.len()]) || !is_own_line(text, last) {
        return None;
    }
    let mut run = vec![last];
    let is_block = |comment: &Range<usize>| {
        BLOCK_MARKERS
            .iter()
            .any(|(open, _)| text[comment.clone()].starts_with(open))
    };
    for comment in before
        .take_while(|comment| !is_block(last) && !is_block(comment) && is_own_line(text, comment))
    {
        if !is_adjacent(&text[trimmed_end(text, comment)..run[run.len() - 1].start]) {
            break;
        }
        run.push(comment);
    }
    let lines: Vec<String> = run
        .iter()
        .rev()
        .map(|&comment| without_markers(&text[comment.clone()]))
        .collect();
    non_empty(lines.join("\n").trim())
}

fn trimmed_end(text: &str, comment: &Range<usize>) -> usize {
    comment.start + text[comment.clone()].trim_end().len()
}

fn is_adjacent(gap: &str) -> bool {
    gap.trim_start().is_empty() && gap.bytes().filter(|&byte| byte == b'\n').count() <= 1
}

/// Not a remark on the code before it, nor on the module around it.
fn is_own_line(text: &str, comment: &Range<usize>) -> bool {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n'))
        && !["//!", "/*!", "#!"]
            .iter()
            .any(|inner| text[comment.clone()].starts_with(inner))
}

const BLOCK_MARKERS: [(&str, &str); 8] = [
    ("<#", "#>"),
    ("<!---", "--->"),
    ("<!--", "-->"),
    ("/*", "*/"),
    ("(*", "*)"),
    ("{", "}"),
    ("--[[", "]]"),
    ("=begin", "=end"),
];

fn without_markers(comment: &str) -> String {
    let comment = comment.trim_end();
    let block = BLOCK_MARKERS
        .iter()
        .find_map(|(open, close)| comment.strip_prefix(open)?.strip_suffix(close));
    let Some(block) = block else {
        let line = comment.trim_start_matches(['/', '#', '-', '%', '\'']);
        return line.strip_prefix(' ').unwrap_or(line).to_owned();
    };
    let lines = block.trim_end_matches('*').lines().map(|line| {
        let line = line.trim().trim_start_matches('*');
        line.strip_prefix(' ').unwrap_or(line)
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The text of a documentation string, without the indentation of the code around it.
pub fn dedent(doc: &str) -> Option<String> {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = doc
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(indent_of)
        .min()
        .unwrap_or(0);
    let lines: Vec<&str> = doc
        .lines()
        .map(|line| line[indent.min(indent_of(line))..].trim_end())
        .collect();
    non_empty(lines.join("\n").trim())
}

/// Code on one line, cut at a limit.
pub fn one_line(code: &str) -> String {
    let mut line = String::with_capacity(code.len().min(SIGNATURE_LIMIT));
    for word in code.split_ascii_whitespace() {
        if word.starts_with([')', ']']) && line.ends_with(',') {
            line.pop();
        } else if !line.is_empty() && !line.ends_with(['(', '[']) && !word.starts_with([')', ']']) {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > SIGNATURE_LIMIT {
            line.truncate(line.floor_char_boundary(SIGNATURE_LIMIT));
            line.push('…');
            break;
        }
    }
    line
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
