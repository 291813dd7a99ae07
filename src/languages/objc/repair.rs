//! Objective-C++ into what the grammar of Objective-C can read, at the same length. The C++ loses
//! its qualifiers and template arguments, so that the methods around it are still found.

use crate::languages::blank;
use crate::languages::c::annotations::Tokens;

/// How many tokens a template's arguments or a `using` may take.
const LOOKAHEAD: usize = 48;

#[derive(PartialEq)]
enum Brace {
    Block,
    Namespace,
    Arguments,
}

pub fn repair(text: &str) -> String {
    let (tokens, mut bytes) = (Tokens::new(text), text.as_bytes().to_vec());
    let span = |first: usize, last: usize| tokens.ranges[first].start..tokens.ranges[last].end;
    let find = |from: usize, wanted: &str| {
        (from..from + LOOKAHEAD).find(|&index| tokens.get(index) == wanted)
    };
    // The open braces, and whether the last declaration to start is a method.
    let (mut braces, mut is_method, mut next) = (Vec::new(), false, 0);
    while next < tokens.ranges.len() {
        let (index, before) = (next, tokens.get(next.wrapping_sub(1)));
        next += 1;
        match tokens.get(index) {
            "using" | "namespace" if is_word(tokens.get(next)) || tokens.get(next) == "{" => {
                let Some(end) = [";", "{"]
                    .into_iter()
                    .filter_map(|end| find(index, end))
                    .min()
                else {
                    continue;
                };
                braces.extend((tokens.get(end) == "{").then_some(Brace::Namespace));
                blank(&mut bytes[span(index, end)]);
                next = end + 1;
            }
            "::" => blank(
                &mut bytes[span(
                    index - usize::from(is_word(before) && !is_after_space(text, &tokens, index)),
                    index,
                )],
            ),
            "<" if is_template(&tokens, index) => {
                if let Some(end) = template_end(&tokens, index) {
                    blank(&mut bytes[span(index, end)]);
                    next = end + 1;
                }
            }
            // A reference reads as a pointer. Where it is an operator, the other one parses as
            // well.
            "&" if (is_word(before) || before == ">")
                && before != "return"
                && tokens.get(next) != "&" =>
            {
                bytes[tokens.ranges[index].start] = b'*'
            }
            // `for (auto item : items)` reads as `if (items)`.
            "for" => {
                let colon = find(index, ":").filter(|&colon| {
                    (index..colon).all(|at| !matches!(tokens.get(at), ";" | ")" | "in"))
                });
                let Some(colon) = colon else { continue };
                bytes[span(index, index)].copy_from_slice(b"if ");
                blank(&mut bytes[span(index + 2, colon)]);
                next = colon + 1;
            }
            "." if braces.last() == Some(&Brace::Arguments)
                && matches!(before, "{" | ",")
                && tokens.get(index + 2) == "=" =>
            {
                blank(&mut bytes[span(index, index + 2)])
            }
            "auto" => bytes[span(index, index)].copy_from_slice(b"id  "),
            "__kindof" | "__unused" => blank(&mut bytes[span(index, index)]),
            "-" | "+" if !braces.contains(&Brace::Block) => is_method = true,
            // `Size{1, 2}` reads as a call.
            "{" if braces.contains(&Brace::Block)
                && before.starts_with(char::is_uppercase)
                && !is_after_space(text, &tokens, index) =>
            {
                braces.push(Brace::Arguments);
                bytes[tokens.ranges[index].start] = b'(';
            }
            "{" => braces.push(Brace::Block),
            "}" => match braces.pop() {
                Some(Brace::Namespace) => blank(&mut bytes[span(index, index)]),
                Some(Brace::Arguments) => bytes[tokens.ranges[index].start] = b')',
                _ if !braces.contains(&Brace::Block)
                    && std::mem::take(&mut is_method)
                    && tokens.get(next) == ";" =>
                {
                    blank(&mut bytes[span(next, next)])
                }
                _ => {}
            },
            _ => {}
        }
    }
    blank_conditionals(&mut bytes);
    String::from_utf8(bytes).expect("whole tokens were replaced")
}

/// The grammar allows a conditional in few of the places that a class has for one. Every branch is
/// kept, except where the first ends in the middle of a declaration, as when it chooses a
/// superclass.
fn blank_conditionals(bytes: &mut [u8]) {
    let (mut depth, mut skipped_at, mut is_unfinished) = (0, None, false);
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        let code = line.trim_ascii();
        let [is_if, is_else, is_end] =
            [&b"#if"[..], b"#el", b"#endif"].map(|start| code.starts_with(start));
        if !code.is_empty() && !code.starts_with(b"#") && !code.starts_with(b"//") {
            is_unfinished = !code.starts_with(b"@")
                && code
                    .last()
                    .is_some_and(|&last| last == b'>' || last.is_ascii_alphanumeric());
        }
        depth += i32::from(is_if) - i32::from(is_end);
        skipped_at = skipped_at
            .or((is_else && is_unfinished).then_some(depth))
            .filter(|&at| at <= depth);
        if skipped_at.is_some() || (is_if || is_else || is_end) && !line.ends_with(b"\\") {
            blank(line);
        }
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_after_space(text: &str, tokens: &Tokens, index: usize) -> bool {
    text[..tokens.ranges[index].start].ends_with(char::is_whitespace)
}

/// Objective-C's own angles follow `id` or a class, and never a qualified name or a function's.
fn is_template(tokens: &Tokens, open: usize) -> bool {
    let name = tokens.get(open.wrapping_sub(1));
    let touches = is_word(name) && tokens.ranges[open - 1].end == tokens.ranges[open].start;
    touches
        && (tokens.get(open.wrapping_sub(2)) == "::"
            || (name.starts_with(char::is_lowercase) && name != "id"))
}

fn template_end(tokens: &Tokens, open: usize) -> Option<usize> {
    let mut depth = 0;
    let inside = (open..open + LOOKAHEAD)
        .take_while(|&index| !matches!(tokens.get(index), ";" | "{" | "}" | "=" | ""));
    inside.into_iter().find(|&index| {
        depth += i32::from(tokens.get(index) == "<") - i32::from(tokens.get(index) == ">");
        depth == 0
    })
}
