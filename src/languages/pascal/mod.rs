//! Pascal and Delphi. A unit is found by the name that it declares, and others see only its
//! interface.

mod forms;
mod reshape;

use super::{Language, blank, queries};
use crate::extract::{Flags, Grammar, Operation, Receiver, Signatures, Syntax};
use crate::model::path;
use crate::resolve::{
    BareMembers, Extensions, ImplicitCalls, Located, Modules, Overloading, Overriding, Probe,
    Semantics, Statics, Stubs,
};

pub static PASCAL: Language = Language::new(
    "pascal",
    &["pas", "pp", "dpr", "dpk", "lpr", "dfm", "fmx", "lfm"],
    &SYNTAX,
    &SEMANTICS,
);

static GRAMMAR: Grammar =
    Grammar::new(tree_sitter_pascal::LANGUAGE, &[queries!("pascal/code.scm")]);

static SYNTAX: Syntax = Syntax {
    ignores_case: true,
    modifiers: &[
        ("public", Flags::PUBLIC),
        ("published", Flags::PUBLIC),
        ("protected", Flags::PROTECTED),
        ("private", Flags::PRIVATE),
        ("class", Flags::STATIC),
    ],
    receiver: Receiver::Word("Self"),
    signatures: Signatures::Apart,
    mask: Some(mask),
    reshape: Some(reshape::reshape),
    ..Syntax::new(&GRAMMAR, "pascal")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, queries!("pascal/stubs.pas"));

static SEMANTICS: Semantics = Semantics {
    root_type: Some("TObject"),
    string_type: "AnsiString",
    protocols: &[
        (Operation::Element, &["GetEnumerator", "GetCurrent"]),
        (Operation::Offset, &[reshape::DEFAULT_PROPERTY]),
    ],
    locate,
    modules: Modules::Exporting,
    extensions: Extensions::Merged,
    has_prototypes: true,
    implicit_calls: ImplicitCalls::All,
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    overloading: Overloading::BestFit,
    overriding: Overriding::ByParameters,
    constructor: Some("Create"),
    ..Semantics::new(&STUBS)
};

/// A unit's name stands for its own file, and a form uses the unit beside it, which it does not
/// name.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    if !specifier.is_empty() {
        return probe.file(from).map_or(Located::Unknown, Located::File);
    }
    let name = path::file_name(from);
    let stem = &from[..from.len() - name.len() + name.rfind('.').unwrap_or(name.len())];
    let unit = ["pas", "pp", "PAS"]
        .iter()
        .find_map(|extension| probe.file(&format!("{stem}.{extension}")));
    unit.map_or(Located::Unknown, Located::File)
}

/// The most that is looked at for the bounds of a subrange.
const SUBRANGE_LIMIT: usize = 80;

/// Blanks directives, and what the grammar does not know. Of a conditional's branches it keeps the
/// first, unless each holds whole routines or statements.
fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    if forms::is_form(text) {
        blank(&mut bytes);
        return String::from_utf8(bytes).expect("all of it was replaced");
    }
    let lower = text.to_ascii_lowercase();
    // For each open conditional: how many blocks were open at its start, and where the part to
    // leave out starts.
    let mut groups: Vec<(i32, Option<usize>)> = Vec::new();
    let (mut at, mut open, mut previous, mut is_heading) = (0, 0, 0..0, false);
    // Where a record without a name starts, and how many records are open in it.
    let mut unnamed: Option<(usize, u32)> = None;
    while let Some(rest) = lower.get(at..).filter(|rest| !rest.is_empty()) {
        let until = |end: &str| {
            rest[1..]
                .find(end)
                .map_or(rest.len(), |found| 1 + found + end.len())
        };
        let (length, is_token) = match rest.as_bytes() {
            [b'{', ..] => (until("}"), false),
            [b'(', b'*', ..] => (until("*)"), false),
            [b'/', b'/', ..] => (until("\n"), false),
            [b'\'', ..] => (
                rest[1..]
                    .find(['\'', '\n'])
                    .map_or(rest.len(), |end| end + 2),
                true,
            ),
            _ => {
                let word = rest
                    .find(|c: char| !c.is_alphanumeric() && c != '_')
                    .unwrap_or(rest.len());
                (
                    rest.ceil_char_boundary(word.max(1)),
                    !rest.starts_with(char::is_whitespace),
                )
            }
        };
        let (token, before) = (&rest[..length], &lower[previous.clone()]);
        if let Some(directive) = token.strip_prefix("{$") {
            blank(&mut bytes[at..at + length]);
            if directive.starts_with("if") && !directive.starts_with("ifend") {
                groups.push((open, None));
            } else if directive.starts_with("else")
                && let Some(group) = groups.last_mut()
            {
                group.1 = group
                    .1
                    .or((group.0 != open || before != ";" || is_heading).then_some(at));
                open = if group.1.is_some() { open } else { group.0 };
                group.0 = if group.1 == Some(at) { open } else { group.0 };
            } else if let Some((depth, Some(start))) = groups.pop_if(|_| {
                ["endif", "ifend"]
                    .iter()
                    .any(|end| directive.starts_with(end))
            }) {
                blank(&mut bytes[start..at]);
                open = depth;
            }
        } else if is_token {
            open += i32::from(matches!(
                token,
                "begin" | "try" | "case" | "record" | "asm" | "("
            ));
            open -= i32::from(matches!(token, "end" | ")"));
            match (before, token) {
                // A bare `raise`, and the path after a unit's name.
                ("raise", ";" | "end" | "else") => {
                    bytes[previous.clone()].copy_from_slice(b"Abort")
                }
                // Hints, binary numbers and subranges.
                ("deprecated", _) if token.starts_with('\'') => {
                    let stands_alone = lower[..previous.start].trim_end().ends_with(';');
                    blank(&mut bytes[if stands_alone { at } else { previous.start }..at + length]);
                }
                ("is", "nested") => blank(&mut bytes[previous.start..at + length]),
                (_, "%") => bytes[at] = b'0',
                ("=" | "of" | ":", _)
                    if bytes[at] != b' ' && !lower[..previous.start].ends_with(':') =>
                {
                    let line = &rest[..rest.floor_char_boundary(SUBRANGE_LIMIT)];
                    let bounds = line.split_once(';').map_or("", |split| split.0);
                    if bounds.contains("..") && !bounds.contains([':', '[', '=', '\n', '{']) {
                        blank(&mut bytes[at..at + bounds.len()]);
                        bytes[at] = b'_';
                    }
                }
                ("in", _) if token.starts_with('\'') => {
                    blank(&mut bytes[previous.start..at + length])
                }
                _ => {}
            }
            // A record that is written where it is used becomes an unknown type.
            match (&mut unnamed, token) {
                (None, "record" | "packed") if matches!(before, ":" | "of") => {
                    // In `<T: record>` it is a constraint.
                    let after = rest[length..].trim_start();
                    let is_record = if token == "record" {
                        !after.starts_with(['>', ';', ','])
                    } else {
                        after.starts_with("record")
                    };
                    unnamed = is_record.then_some((at, u32::from(token == "record")));
                }
                (Some((_, depth)), "record") => *depth += 1,
                (Some((start, 0 | 1)), "end") => {
                    blank(&mut bytes[*start..at + length]);
                    bytes[*start] = b'_';
                    unnamed = None;
                }
                (Some((_, depth)), "end") => *depth -= 1,
                _ => {}
            }
            is_heading = matches!(token, "procedure" | "function" | "uses")
                || (is_heading && token != "end");
            previous = at..at + length;
        }
        at += length;
    }
    String::from_utf8(bytes).expect("whole tokens were replaced")
}
