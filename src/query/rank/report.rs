//! The parts of a task's text. A bug report has a title, prose, the reporter's own code, a stack
//! trace and error messages, and they say very different amounts about where the fault is.

use std::sync::LazyLock;

use regex::Regex;

/// A text of one line is a title unless it is longer than this.
const MAX_TITLE: usize = 400;

/// In the order of what a word there is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Code and output that the reporter pasted.
    Example,
    Prose,
    Message,
    Title,
}

impl Part {
    pub fn weight(self) -> f64 {
        match self {
            Part::Example => 0.25,
            Part::Prose => 0.45,
            Part::Message => 0.6,
            Part::Title => 1.0,
        }
    }
}

/// A line of a file, as a stack trace gives it.
#[derive(Debug)]
pub struct Frame {
    pub file_path: String,
    pub line: u32,
    /// The line of the task that has it. The function's name is usually there too.
    pub text: String,
}

/// The lines that are not blank.
pub fn parts(text: &str) -> Vec<(&str, Part)> {
    let mut parts = Vec::new();
    let mut is_fenced = false;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        if line.trim_start().starts_with("```") && line.matches("```").count() == 1 {
            is_fenced = !is_fenced;
        } else if parts.is_empty() && !is_fenced {
            let (title, rest) = line.split_at(title_length(line));
            parts.push((title, Part::Title));
            parts.extend((!rest.is_empty()).then_some((rest, Part::Prose)));
        } else if message(line).is_some() {
            parts.push((line, Part::Message));
        } else if is_fenced || looks_like_code(line) {
            parts.push((line, Part::Example));
        } else {
            parts.push((line, Part::Prose));
        }
    }
    parts
}

fn title_length(line: &str) -> usize {
    if line.len() <= MAX_TITLE {
        return line.len();
    }
    let start = &line[..line.floor_char_boundary(MAX_TITLE)];
    let end = start.rfind(". ").or(start.rfind(' '));
    end.unwrap_or(line.len())
}

/// What follows `ValueError:`, `panic:` and the like.
pub fn message(line: &str) -> Option<&str> {
    const KINDS: [&str; 6] = ["error", "exception", "warning", "panic", "fatal", "failed"];
    line.match_indices(": ").take(4).find_map(|(at, _)| {
        let before = line[..at].to_ascii_lowercase();
        let is_kind = KINDS.iter().any(|kind| before.ends_with(kind));
        is_kind.then(|| &line[at + 2..])
    })
}

fn looks_like_code(line: &str) -> bool {
    let is_word = |piece: &&str| {
        let word = piece.trim_end_matches([',', '.', '?', '!']);
        word.chars().all(|it| it.is_alphabetic() || it == '\'')
    };
    let words = line.split_whitespace().filter(is_word).count();
    let is_set_off = line.starts_with(['\t', '>', '$']) || line.starts_with("    ");
    let has_syntax = line.contains(['=', '(', '{', ';']) || line.starts_with("import ");
    words < 6 && (is_set_off || has_syntax || line.contains(" import "))
}

/// `a/b.js:12:5`, `B.java:12`, `File "a/b.py", line 12`, `b.php(12)` and `b.cs:line 12`, with the
/// innermost frame first.
pub fn frames(text: &str) -> Vec<Frame> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([^\x00- "'`(:]+\.[A-Za-z][A-Za-z0-9]*)(?:"?,? (?:on )?line |:line |:|\(|#L)([0-9]+)"#)
            .expect("it is valid")
    });
    let mut frames = Vec::new();
    for line in text.lines() {
        frames.extend(PLACE.captures_iter(line).take(8).filter_map(|found| {
            Some(Frame {
                file_path: found[1].replace('\\', "/"),
                line: found[2].parse().ok()?,
                text: line.chars().take(MAX_TITLE).collect(),
            })
        }));
    }
    if text.contains("most recent call last") {
        frames.reverse();
    }
    frames
}
