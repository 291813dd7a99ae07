//! What a file is for, in its author's first sentence.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Node, NodeKind, path, secrets};

const MAX_CHARACTERS: usize = 100;
const BLOCKS: [(&str, &str); 5] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("/*", "*/"),
    ("--[[", "]]"),
    ("(*", "*)"),
];
const LINE_MARKS: [&str; 3] = ["//", "# ", "--"];
/// Lines that may come before a file's opening comment.
const PREAMBLES: [&str; 4] = ["#!", "<?php", "'use ", "\"use "];
/// A comment with one of these speaks to lawyers or to tools.
const BOILERPLATE: &str = "copyright license licence spdx- go:build +build -*- eslint @ts- <reference prettier- noqa \
    frozen_string_literal pylint: mypy: swiftlint";

/// The ways in which docs link to a name: `{@link Cart}`, and reStructuredText's role before
/// backticks.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{@[a-z]+ ([^}]*)\}|(?::[a-z]+:)?`+~?([^`]*)`+").expect("it is valid")
});

/// From the comment or doc that opens the file, or else from the doc of the symbol that it is named
/// after.
pub fn of(file_path: &str, text: &str, nodes: &[Node]) -> Option<String> {
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    // Among several functions, one with the file's name is seldom what the file is about.
    let is_chief = |node: &Node| {
        let is_rival = |other: &Node| {
            other.kind == NodeKind::Function && other.is_exported && other.name != node.name
        };
        node.kind.is_class_like() || node.kind == NodeKind::Function && !nodes.iter().any(is_rival)
    };
    let mut documented = nodes.iter().filter(|node| node.docstring.is_some());
    let namesake =
        documented.find(|node| plain(&node.name) == plain(path::stem(file_path)) && is_chief(node));
    // A comment that only happens to come first describes its symbol, not the file.
    let is_taken = |comment: &String| {
        nodes
            .iter()
            .filter_map(|node| first_sentence(node.docstring.as_deref()?))
            .any(|doc| doc == *comment)
    };
    let opening = opening(text)
        .and_then(|comment| first_sentence(&comment))
        .filter(|comment| !is_taken(comment));
    opening.or_else(|| first_sentence(namesake?.docstring.as_deref()?))
}

fn opening(mut text: &str) -> Option<String> {
    loop {
        text = text.trim_start();
        let block = BLOCKS
            .iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.split_once(close));
        let (comment, rest) = match block {
            Some(split) => split,
            None if PREAMBLES.iter().any(|start| text.starts_with(start)) => {
                ("", text.split_once('\n')?.1)
            }
            None => {
                let is_comment = |line: &&str| {
                    line.trim() == "#" || LINE_MARKS.iter().any(|mark| line.starts_with(mark))
                };
                let length: usize = text
                    .split_inclusive('\n')
                    .take_while(is_comment)
                    .map(str::len)
                    .sum();
                (length > 0).then(|| text.split_at(length))?
            }
        };
        let lower = comment.to_lowercase();
        if lower.contains(char::is_alphabetic)
            && !BOILERPLATE.split(' ').any(|word| lower.contains(word))
        {
            let lines = comment.lines().map(|line| {
                line.trim_start_matches([' ', '\t', '/', '*', '#', '-', '!', '=', '~'])
            });
            return Some(Vec::from_iter(lines).join("\n"));
        }
        text = rest;
    }
}

fn first_sentence(doc: &str) -> Option<String> {
    let lines = doc
        .trim()
        .lines()
        .map(str::trim)
        .take_while(|line| !line.is_empty() && !line.starts_with('@'));
    let words = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ");
    let mut sentence = secrets::mask(&LINK.replace_all(&words, "$1$2"));
    let mut ends = sentence.match_indices(". ").map(|(at, _)| at + 1);
    if let Some(end) =
        ends.find(|&end| !sentence[..end].ends_with("e.g.") && !sentence[..end].ends_with("i.e."))
    {
        sentence.truncate(end);
    }
    if let Some((end, _)) = sentence.char_indices().nth(MAX_CHARACTERS) {
        sentence.replace_range(sentence[..end].rfind(' ').unwrap_or(end).., "…");
    }
    (!sentence.is_empty()).then_some(sentence)
}
