//! `#if` and its like, in C, C++ and C#: which branches the default build leaves out.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// Deeper groups and conditions are taken to be built.
const DEPTH_LIMIT: usize = 32;

/// The branches from an `#if` to its `#endif`.
pub type Group<'t> = Vec<Branch<'t>>;

pub struct Branch<'t> {
    /// The line that opens it.
    pub directive: &'t str,
    pub body: Range<usize>,
    /// Whether it is the one that its group chooses.
    pub is_chosen: bool,
}

/// What the default build has defined at one line of a file.
struct Symbols<'t> {
    is_predefined: fn(&str) -> bool,
    /// Those that the file defines, each with whether it is other than zero, or undefines.
    own: FxHashMap<&'t str, Option<bool>>,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A text's first word, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(
        text.find(|character| !is_in_word(character))
            .unwrap_or(text.len()),
    )
}

pub fn groups(text: &str, is_predefined: fn(&str) -> bool) -> Vec<Group<'_>> {
    let mut symbols = Symbols {
        is_predefined,
        own: FxHashMap::default(),
    };
    let (mut closed, mut open, mut too_deep) = (Vec::new(), Vec::<Group>::new(), 0);
    for start in memchr::memchr_iter(b'#', text.as_bytes()) {
        let before = text[..start].trim_end_matches([' ', '\t']);
        if !before.is_empty() && !before.ends_with('\n') {
            continue;
        }
        let mut ends = text[start..]
            .match_indices('\n')
            .map(|(end, _)| start + end);
        let end = ends
            .find(|&end| !text[..end].ends_with('\\'))
            .unwrap_or(text.len());
        let line = &text[start..end];
        let (word, rest) = split_word(&line[1..]);
        let rest = rest
            .split("//")
            .next()
            .and_then(|code| code.split("/*").next())
            .unwrap_or_default();
        match word {
            "if" | "ifdef" | "ifndef" if open.len() == DEPTH_LIMIT => too_deep += 1,
            "if" | "ifdef" | "ifndef" => open.push(Group::new()),
            "endif" if too_deep > 0 => {
                too_deep -= 1;
                continue;
            }
            "define" | "undef"
                if open
                    .iter()
                    .flat_map(|group| group.last())
                    .all(|branch| branch.is_chosen) =>
            {
                let (name, value) = split_word(rest);
                symbols
                    .own
                    .insert(name, (word == "define").then(|| value.trim() != "0"));
            }
            _ => {}
        }
        let is_branch = word.starts_with("if") || word.starts_with("el");
        if too_deep > 0 || !(is_branch || word == "endif") {
            continue;
        }
        let Some(group) = open.last_mut() else {
            continue;
        };
        if let Some(previous) = group.last_mut() {
            previous.body.end = start.max(previous.body.start);
        }
        if !is_branch {
            closed.extend(open.pop());
            continue;
        }
        let holds = match word {
            "else" => true,
            _ if word.ends_with("ndef") => symbols.get(split_word(rest).0).is_none(),
            _ if word.ends_with("def") => symbols.get(split_word(rest).0).is_some(),
            _ => symbols.holds(rest, 0),
        };
        let is_chosen = holds && !group.iter().rev().take(256).any(|branch| branch.is_chosen);
        group.push(Branch {
            directive: line,
            body: end..end,
            is_chosen,
        });
    }
    closed
}

/// The stretches that are left out, in order and apart, each with the condition that it needs.
pub fn left_out(text: &str, is_predefined: fn(&str) -> bool) -> Vec<(Range<usize>, String)> {
    let mut stretches = Vec::new();
    for group in groups(text, is_predefined) {
        for (index, branch) in group
            .iter()
            .enumerate()
            .filter(|(_, branch)| !branch.is_chosen)
        {
            let first = if index == 0 { "" } else { group[0].directive };
            let condition = first
                .split_whitespace()
                .chain(branch.directive.split_whitespace())
                .take(32)
                .collect();
            stretches.push((branch.body.clone(), condition));
        }
    }
    stretches.sort_by_key(|(body, _)| body.start);
    let mut end = 0;
    stretches.retain(|(body, _)| {
        let is_outermost = body.start >= end;
        end = end.max(body.end);
        is_outermost
    });
    stretches
}

impl Symbols<'_> {
    /// If a name is defined, whether it is other than zero.
    fn get(&self, name: &str) -> Option<bool> {
        self.own
            .get(name)
            .copied()
            .unwrap_or_else(|| (self.is_predefined)(name).then_some(true))
    }

    fn holds(&self, condition: &str, depth: usize) -> bool {
        let condition = condition
            .trim_matches(|character: char| character.is_whitespace() || character == '\\');
        if depth > DEPTH_LIMIT {
            return true;
        }
        if let operands @ [_, _, ..] = &split(condition, "||")[..] {
            return operands
                .iter()
                .any(|operand| self.holds(operand, depth + 1));
        }
        if let operands @ [_, _, ..] = &split(condition, "&&")[..] {
            return operands
                .iter()
                .all(|operand| self.holds(operand, depth + 1));
        }
        // A defined name is taken for a version that is new enough.
        for (operator, is_reversed) in [("!=", true), ("==", false), (">", false), ("<", true)] {
            if let [left, right] = split(condition, operator)[..] {
                let is_zero = matches!(right.trim(), "0" | "false") && operator.ends_with('=');
                return (self.holds(left, depth + 1) != is_zero) != is_reversed;
            }
        }
        if let Some(negated) = condition.strip_prefix('!') {
            return !self.holds(negated, depth + 1);
        }
        if let Some(inner) = condition
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            return self.holds(inner, depth + 1);
        }
        match split_word(condition) {
            ("defined", rest) => self
                .get(split_word(rest.trim_start().trim_start_matches('(')).0)
                .is_some(),
            ("true", _) => true,
            (number, _) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                number != "0"
            }
            // A switch that is tested for its value has its default in another header.
            (name, _) => self.get(name).unwrap_or(name.contains("_USE_")),
        }
    }
}

/// What lies between the operators that no parenthesis holds.
fn split<'t>(text: &'t str, operator: &str) -> Vec<&'t str> {
    let (mut parts, mut open, mut start) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        open += i32::from(character == '(') - i32::from(character == ')');
        if open == 0 && at >= start && text[at..].starts_with(operator) {
            parts.push(&text[start..at]);
            start = at + operator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}
