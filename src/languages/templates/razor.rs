//! Razor, as the class of C# that it is compiled to: `@code` and `@inject` give its members, and the
//! code in its markup is the body of a method that is no node.

use std::ops::Range;

use super::html::{Page, Tag, bracket_end, find, is_in_name, leading_string, name_at, string_end};
use super::links::{self, Spelling};
use crate::extract::Translation;
use crate::languages::csharp::CSHARP;
use crate::model::path;

/// Markup and code may hold each other this deep, which bounds the stack.
const DEPTH_LIMIT: u32 = 64;
const STATEMENTS: [&str; 9] = [
    "if", "for", "foreach", "while", "switch", "try", "lock", "do", "using",
];
const VOID_TAGS: [&str; 10] = [
    "br", "hr", "img", "input", "link", "meta", "col", "source", "area", "wbr",
];
/// The folders that lie at the top of a project, whose own folder names its namespace.
const TOP_FOLDERS: [&str; 7] = [
    "Components",
    "Pages",
    "Shared",
    "Views",
    "Areas",
    "Layout",
    "Features",
];

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    depth: u32,
    page: Page<'t>,
    /// Whether the file's imports hold for the others.
    is_shared: bool,
    namespace: Option<&'t str>,
    bases: Vec<Range<usize>>,
    type_parameters: Vec<&'t str>,
    /// What stands before the class.
    head: Translation,
    members: Translation,
    body: Translation,
}

pub fn translate(file: &str, text: &str) -> Option<Translation> {
    let mut scanner = Scanner {
        text,
        at: 0,
        depth: 0,
        page: Page::new(text),
        is_shared: path::stem(file).ends_with("Imports"),
        namespace: None,
        bases: Vec::new(),
        type_parameters: Vec::new(),
        head: Translation::default(),
        members: Translation::default(),
        body: Translation::default(),
    };
    scanner.markup(Until::End);
    let is_component = file.ends_with(".razor");
    let tags = scanner.page.tags(0..text.len());
    for tag in &tags {
        scanner.mark_tag(tag, is_component);
    }
    let spelling = Spelling {
        by_name: &[],
        has_base: is_component,
    };
    links::mark(&scanner.page, &tags, &spelling, &mut scanner.head);
    if is_component {
        // A component's pages are the client's, which no verb asks for.
        let settings = scanner
            .head
            .marks
            .iter_mut()
            .flat_map(|it| &mut it.settings);
        settings
            .filter(|it| it.0 == "verb" && it.1 == "GET")
            .for_each(|it| it.1.clear());
    }
    Some(scanner.finish(file, is_component))
}

fn identifier(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_alphanumeric() && it != '.', "_");
    if name.starts_with(char::is_alphabetic) || name.starts_with('_') {
        name
    } else {
        format!("_{name}")
    }
}

/// The project's own file could say otherwise, but facts depend on no other file.
fn namespace_of(file: &str) -> String {
    let folders: Vec<&str> = path::parent(file).split('/').collect();
    let top = folders
        .iter()
        .position(|it| TOP_FOLDERS.contains(it))
        .unwrap_or(folders.len());
    Vec::from_iter(
        folders[top.saturating_sub(1)..]
            .iter()
            .map(|it| identifier(it)),
    )
    .join(".")
}

#[derive(Clone, Copy, PartialEq)]
enum Until {
    End,
    LineEnd,
    /// The element that starts here is closed.
    Closed,
}

impl<'t> Scanner<'t> {
    fn finish(mut self, file: &str, is_component: bool) -> Translation {
        let (mut out, end) = (std::mem::take(&mut self.head), self.text.len());
        out.host = Some(CSHARP.syntax);
        if self.is_shared {
            return out;
        }
        let mut namespace = self
            .namespace
            .map_or_else(|| namespace_of(file), str::to_owned);
        // No code can name a view, so it must not hide the class that it shows.
        if !is_component {
            namespace += ".AspNetCoreGeneratedDocument";
        }
        let mut name = identifier(path::stem(file));
        if !self.type_parameters.is_empty() {
            name += &format!("<{}>", self.type_parameters.join(", "));
        }
        out.write(
            &format!("namespace {namespace} {{ public partial class {name}"),
            0,
        );
        for (index, base) in self.bases.into_iter().enumerate() {
            out.write(if index == 0 { " : " } else { ", " }, 0);
            out.copy(self.text, base);
        }
        out.write(" {\n", 0);
        out.append(self.members);
        out.hide_the_rest();
        out.write("async void BuildRenderTree() {\n", 0);
        out.append(self.body);
        out.write("} } }\n", end);
        out
    }

    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn markup(&mut self, until: Until) {
        let (mut open, mut tag) = (0, None);
        while let Some(found) = self.rest().find(['@', '<', '>', '\n']) {
            self.at += found;
            let rest = self.rest();
            self.at += 1;
            match rest.as_bytes()[0] {
                b'@' => self.transition(tag.is_some()),
                b'\n' if until == Until::LineEnd => return,
                b'<' if rest.starts_with("<!--") => self.at = find(self.text, self.at, "-->"),
                b'<' if rest.starts_with("</") => tag = Some("/"),
                b'<' if !name_at(rest, 1).is_empty() => tag = Some(name_at(rest, 1)),
                b'>' => {
                    let Some(name) = tag.take() else { continue };
                    let is_whole =
                        VOID_TAGS.contains(&name) || self.text[..self.at].ends_with("/>");
                    open += if name == "/" {
                        -1
                    } else {
                        i32::from(!is_whole)
                    };
                    if until == Until::Closed && open <= 0 {
                        return;
                    }
                }
                _ => {}
            }
        }
        self.at = self.text.len();
    }

    /// From just past an `@`.
    fn transition(&mut self, is_in_tag: bool) {
        let (start, rest, word) = (self.at - 1, self.rest(), name_at(self.text, self.at));
        let before = self.text[..start].bytes().next_back().unwrap_or(b'\n');
        let after = rest[word.len()..].trim_start();
        if rest.starts_with('@') {
            self.at += 1;
        } else if rest.starts_with('*') {
            self.at = (find(self.text, self.at + 1, "*@") + 2).min(self.text.len());
            self.page.mask(start..self.at);
        } else if is_in_name(before) && !rest.starts_with('(') {
            // An address.
        } else if is_in_tag && before.is_ascii_whitespace() && is_attribute(rest) {
            self.at += word.len();
            let value = self
                .rest()
                .trim_start_matches(|it: char| it.is_alphanumeric() || "-:".contains(it));
            if value.starts_with("=\"") && !value.starts_with("=\"@") {
                let first = self.text.len() - value.len() + 2;
                let end = find(self.text, first, "\"");
                self.expression(first..end);
                self.at = end;
            }
        } else if rest.starts_with('{') {
            self.at += 1;
            self.code(false);
        } else if matches!(word, "code" | "functions") && after.starts_with('{') {
            self.at = self.text.len() - after.len() + 1;
            std::mem::swap(&mut self.members, &mut self.body);
            self.code(false);
            std::mem::swap(&mut self.members, &mut self.body);
        } else if STATEMENTS.contains(&word) && after.starts_with(['(', '{']) {
            self.code(true);
        } else if self.text[..start]
            .trim_end_matches([' ', '\t', '\u{feff}'])
            .chars()
            .next_back()
            .is_some_and(|it| it != '\n')
            || !self.directive(word)
        {
            self.implicit(word);
            self.page.mask(start..self.at);
        }
    }

    /// Reads the rest of the line, if the word starts a directive.
    fn directive(&mut self, word: &str) -> bool {
        let (text, start, end) = (self.text, self.at, find(self.text, self.at, "\n"));
        let line = &text[start + word.len()..end];
        if line.starts_with(|it: char| !it.is_whitespace()) {
            return false;
        }
        let written = line.trim().trim_end_matches(';');
        let first = end - line.trim_start().len();
        let value = first..first + written.len();
        let declare = |out: &mut Translation, before: &str, after: &str| {
            out.write(before, start);
            out.copy(text, value.clone());
            out.write(after, value.end);
        };
        match word {
            "using" | "namespace" if self.is_shared => {
                declare(&mut self.head, "global using ", ";\n")
            }
            "using" => declare(&mut self.head, "using ", ";\n"),
            "inject" => declare(&mut self.members, "", " { get; }\n"),
            "model" => declare(&mut self.members, "", " Model { get; }\n"),
            "namespace" => self.namespace = Some(written),
            "inherits" => self.bases.insert(0, value),
            "implements" => self.bases.push(value),
            "typeparam" => self.type_parameters.push(name_at(written, 0)),
            "layout" => self.head.mark(start, vec![("tag", written.to_owned())]),
            "page" => {
                let path = leading_string(written).map_or("", |(path, _)| path);
                self.head.mark(start, vec![("page", path.to_owned())]);
            }
            "attribute" | "rendermode" | "section" | "addTagHelper" | "removeTagHelper"
            | "preservewhitespace" => {}
            _ => return false,
        }
        self.page.mask(start - 1..end);
        self.at = end;
        true
    }

    /// `@(a + b)`, or a chain without spaces: `@await cart.Items[0].Price()`.
    fn implicit(&mut self, word: &str) {
        let start = self.at;
        if word == "await" && self.rest().starts_with("await ") {
            self.at += "await ".len();
        }
        self.at += name_at(self.text, self.at).len();
        while self.at > start || self.rest().starts_with('(') {
            let rest = self.rest();
            let dot = [".", "?.", "!."]
                .into_iter()
                .find(|dot| rest.starts_with(dot));
            match dot.map(|dot| (dot, name_at(rest, dot.len()))) {
                _ if rest.starts_with(['(', '[']) => self.at = bracket_end(self.text, self.at),
                Some((dot, name)) if !name.is_empty() => self.at += dot.len() + name.len(),
                _ => break,
            }
            if word.is_empty() {
                break;
            }
        }
        self.expression(start..self.at);
    }

    fn expression(&mut self, code: Range<usize>) {
        if !code.is_empty() {
            self.body.write("_ = ", code.start);
            self.body.copy(self.text, code.clone());
            self.body.write(";\n", code.end);
        }
    }

    /// Copies code up to the brace that closes it, or else one statement with its `else` or `catch`.
    /// Markup may stand wherever a statement may.
    fn code(&mut self, is_statement: bool) {
        if self.depth >= DEPTH_LIMIT {
            return;
        }
        self.depth += 1;
        let (mut copied, mut open, mut previous) = (self.at, i32::from(!is_statement), b'{');
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            let rest = self.rest();
            let is_start = b"{};:".contains(&previous);
            let is_markup = match byte {
                b'<' => is_start && !name_at(rest, 1).is_empty(),
                b'@' => {
                    rest.starts_with("@<")
                        || rest.starts_with("@*")
                        || (is_start && !rest[1..].starts_with(['"', '$']))
                }
                _ => false,
            };
            if is_markup {
                self.flush(copied);
                self.markup_in_code(rest);
                copied = self.at;
                continue;
            }
            let is_comment = rest.starts_with("//") || rest.starts_with("/*");
            self.at = match byte {
                b'/' if rest.starts_with("//") => find(self.text, self.at, "\n"),
                b'/' if is_comment => find(self.text, self.at + 2, "*/") + 2,
                b'"' if rest.starts_with("\"\"\"") => find(self.text, self.at + 3, "\"\"\"") + 3,
                b'@' if rest.starts_with("@\"") => find(self.text, self.at + 2, "\"") + 1,
                b'"' | b'\'' => string_end(self.text, self.at),
                b'(' if is_statement && open == 0 => bracket_end(self.text, self.at),
                _ => self.at + 1,
            }
            .min(self.text.len());
            if !is_comment && !byte.is_ascii_whitespace() {
                previous = byte;
            }
            open += i32::from(byte == b'{') - i32::from(byte == b'}');
            let goes_on =
                || ["else", "catch", "finally"].contains(&name_at(self.rest().trim_start(), 0));
            if byte == b'}' && open <= 0 && !(is_statement && goes_on()) {
                break;
            }
        }
        // The braces of a block are Razor's own, and what it declares is seen after it.
        let is_closed = !is_statement && open <= 0;
        self.at -= usize::from(is_closed);
        self.flush(copied);
        self.at += usize::from(is_closed);
        self.body.write("\n", self.at);
        self.depth -= 1;
    }

    fn flush(&mut self, start: usize) {
        self.body.copy(self.text, start..self.at);
        self.page.mask(start..self.at);
    }

    fn markup_in_code(&mut self, rest: &str) {
        if rest.starts_with("@<") {
            self.at += 1;
            self.body.write("() => {\n", self.at);
            self.markup(Until::Closed);
            self.body.write("}", self.at);
        } else if rest.starts_with("@:") {
            self.at += 2;
            self.markup(Until::LineEnd);
        } else if rest.starts_with('@') {
            self.at += 1;
            self.transition(false);
        } else {
            self.markup(Until::Closed);
        }
    }

    fn mark_tag(&mut self, tag: &Tag, is_component: bool) {
        let plain = |name: &str| self.page.plain(tag.get(name)?);
        if is_component && tag.name.starts_with(char::is_uppercase) {
            self.head.mark(tag.at, vec![("tag", tag.name.to_owned())]);
            // A parameter that is no string is code even without an `@`.
            for handler in tag
                .attributes
                .iter()
                .filter(|it| it.name.starts_with("On") || it.name.ends_with("Changed"))
            {
                if self.page.plain(handler.value.clone()).is_some() {
                    self.expression(handler.value.clone());
                }
            }
        } else if let ("partial", Some(name)) = (tag.name, plain("name")) {
            self.head.mark(tag.at, vec![("include", name.to_owned())]);
        } else {
            let target = match (plain("asp-page"), plain("asp-action")) {
                (Some(page), _) => ("route", page.to_owned()),
                (_, Some(action)) => (
                    "route",
                    format!("{}.{action}", plain("asp-controller").unwrap_or_default()),
                ),
                _ => return,
            };
            let verb = match tag.name {
                "form" => plain("method").unwrap_or("POST").to_uppercase(),
                "a" => "GET".to_owned(),
                _ => return,
            };
            self.head.mark(tag.at, vec![target, ("verb", verb)]);
        }
    }
}

/// Whether what follows an `@` in a tag is an attribute of Blazor's, such as `onclick="Save"`.
fn is_attribute(rest: &str) -> bool {
    let after = rest.trim_start_matches(|it: char| it.is_alphanumeric() || "-:".contains(it));
    after.starts_with('=')
        || (rest.starts_with("on") && rest[..rest.len() - after.len()].contains(':'))
}
