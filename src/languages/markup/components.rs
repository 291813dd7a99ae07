//! Vue, Svelte and Astro files: their scripts, the components that their tags name, and the code in
//! their markup.

use std::ops::Range;

use crate::extract::{Markup, MarkupItem};
use crate::languages::blank;
use crate::model::{path, words};
use crate::resolve::UNKNOWN_TEXT;

/// What differs between kinds of component.
struct Dialect {
    /// What opens code in text. It ends at the matching brace.
    opener: &'static str,
    /// Whether a tag with a hyphen names a component.
    has_kebab_tags: bool,
    /// Whether a script may open the file, between lines of `---`.
    has_front_matter: bool,
    attribute: fn(&mut Scanner, name: &str, value: Range<usize>),
}

pub fn scan_vue(file_path: &str, text: &str) -> Markup {
    scan(
        file_path,
        text,
        &Dialect {
            opener: "{{",
            has_kebab_tags: true,
            has_front_matter: false,
            attribute: vue_attribute,
        },
    )
}

pub fn scan_svelte(file_path: &str, text: &str) -> Markup {
    scan(
        file_path,
        text,
        &Dialect {
            opener: "{",
            has_kebab_tags: false,
            has_front_matter: false,
            attribute: svelte_attribute,
        },
    )
}

pub fn scan_astro(file_path: &str, text: &str) -> Markup {
    scan(
        file_path,
        text,
        &Dialect {
            opener: "{",
            has_kebab_tags: false,
            has_front_matter: true,
            attribute: astro_attribute,
        },
    )
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    scripts: Vec<u8>,
    items: Vec<(Range<usize>, MarkupItem)>,
}

fn scan(file_path: &str, text: &str, dialect: &Dialect) -> Markup {
    let mut scanner = Scanner {
        text,
        at: 0,
        scripts: text.as_bytes().to_vec(),
        items: Vec::new(),
    };
    blank(&mut scanner.scripts);
    if dialect.has_front_matter && text.trim_start().starts_with("---") {
        scanner.skip_past("---");
        let script = scanner.skip_past("\n---");
        scanner.scripts[script.clone()].copy_from_slice(text[script].as_bytes());
    }
    while let Some(found) = text[scanner.at..].find(['<', '{']) {
        scanner.at += found;
        let rest = &text[scanner.at..];
        if rest.starts_with("<!--") {
            scanner.skip_past("-->");
        } else if rest.starts_with(dialect.opener) {
            let (inner, extra) = (scanner.braces(), dialect.opener.len() - 1);
            scanner.block(inner.start + extra..inner.end.saturating_sub(extra));
        } else if rest
            .strip_prefix('<')
            .is_some_and(|name| name.starts_with(|first: char| first.is_ascii_alphabetic()))
        {
            scanner.tag(dialect);
        } else {
            scanner.at += 1;
        }
    }
    let name = path::file_name(file_path);
    Markup {
        scripts: String::from_utf8(scanner.scripts).expect("whole scripts were kept"),
        component: Some(
            name.rsplit_once('.')
                .map_or(name, |(stem, _)| stem)
                .to_owned(),
        ),
        items: scanner.items,
    }
}

impl<'t> Scanner<'t> {
    /// Gives what lay before the end.
    fn skip_past(&mut self, end: &str) -> Range<usize> {
        let start = self.at;
        let found = self.text[start..].find(end).map(|found| start + found);
        self.at = found.map_or(self.text.len(), |found| found + end.len());
        start..found.unwrap_or(self.text.len())
    }

    fn word(&mut self) -> Range<usize> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        self.at += rest
            .find(|next: char| next.is_whitespace() || "=>{\"'".contains(next))
            .unwrap_or(rest.len());
        start..start + self.text[start..self.at].trim_end_matches('/').len()
    }

    /// From an opening brace, gives what lies inside it.
    fn braces(&mut self) -> Range<usize> {
        let (start, mut open, mut quote) = (self.at, 0, None);
        for (offset, byte) in self.text.bytes().enumerate().skip(start) {
            match (byte, quote) {
                // An apostrophe in a comment must not swallow the file.
                (b'\n', Some(b'"' | b'\'')) => quote = None,
                (_, Some(mark)) => quote = Some(mark).filter(|&mark| mark != byte),
                (b'"' | b'\'' | b'`', None) => quote = Some(byte),
                (b'{', None) => open += 1,
                (b'}', None) if open == 1 => {
                    self.at = offset + 1;
                    return start + 1..offset;
                }
                (b'}', None) => open -= 1,
                _ => {}
            }
        }
        self.at = self.text.len();
        self.at..self.at
    }

    fn tag(&mut self, dialect: &Dialect) {
        let (start, text) = (self.at, self.text);
        self.at += 1;
        let name = &text[self.word()];
        if name.starts_with(char::is_uppercase)
            || name.contains('.')
            || (dialect.has_kebab_tags && name.contains('-'))
        {
            self.items.push((
                start..self.at,
                MarkupItem::Tag(match name.contains('.') {
                    true => name.to_owned(),
                    false => name.split('-').map(words::capitalised).collect(),
                }),
            ));
        }
        let mut is_code = name == "script";
        while let Some(next) = text[self.at..].chars().next().filter(|&next| next != '>') {
            match next {
                '{' => {
                    let inner = self.braces();
                    self.block(inner);
                }
                _ if next.is_whitespace() || "=\"'".contains(next) => self.at += next.len_utf8(),
                _ => {
                    let attribute = self.word();
                    let value = self.value();
                    is_code &=
                        &text[attribute.clone()] != "type" || !text[value.clone()].contains("json");
                    if matches!(&text[attribute.clone()], "href" | "to")
                        && (name == "a" || name.ends_with("ink"))
                    {
                        self.link(start, value.clone());
                    }
                    (dialect.attribute)(self, &text[attribute], value);
                }
            }
        }
        if matches!(name, "script" | "style") && !text[..self.at].ends_with('/') {
            self.at = (self.at + 1).min(text.len());
            let body = self.skip_past(&format!("</{name}"));
            if is_code {
                self.scripts[body.clone()].copy_from_slice(text[body].as_bytes());
            }
        }
    }

    /// A link to a path of the same site. A step with braces in it is computed.
    fn link(&mut self, tag: usize, value: Range<usize>) {
        if let Some(written) = self
            .text
            .get(value)
            .filter(|written| written.starts_with('/'))
        {
            let steps: Vec<&str> = written
                .split('/')
                .map(|step| {
                    if step.contains('{') {
                        UNKNOWN_TEXT
                    } else {
                        step
                    }
                })
                .collect();
            self.items.push((
                tag..tag,
                MarkupItem::Settings(vec![("link", steps.join("/"))]),
            ));
        }
    }

    /// An attribute's value, with its braces but without its quotes.
    fn value(&mut self) -> Range<usize> {
        let (start, rest) = (self.at + 1, &self.text[self.at..]);
        if rest.starts_with("=\"") || rest.starts_with("='") {
            self.at += 2;
            self.skip_past(&rest[1..2])
        } else if rest.starts_with("={") {
            self.at += 1;
            self.braces();
            start..self.at
        } else {
            self.at..self.at
        }
    }

    fn code(&mut self, range: Range<usize>) {
        if self
            .text
            .get(range.clone())
            .is_some_and(|code| code.contains(char::is_alphabetic))
        {
            self.items.push((range, MarkupItem::Code));
        }
    }

    fn locals(&mut self, range: Range<usize>) {
        let names = self.text[range.clone()]
            .split(|next: char| !next.is_alphanumeric() && !"_$".contains(next));
        self.items.extend(
            names
                .filter(|name| !name.is_empty())
                .map(|name| (range.clone(), MarkupItem::Local(name.to_owned()))),
        );
    }

    /// What stands between braces: an expression, or one of Svelte's blocks such as
    /// `#each items as item`.
    fn block(&mut self, range: Range<usize>) {
        let Some(inner) = self.text.get(range.clone()) else {
            return;
        };
        let keyword = ["...", ":else if"]
            .into_iter()
            .find(|keyword| inner.starts_with(keyword));
        let keyword = keyword.or(inner
            .split_whitespace()
            .next()
            .filter(|word| word.starts_with(['#', ':', '/', '@']) && inner.starts_with(word)));
        let (start, rest) = (
            range.start + keyword.map_or(0, str::len),
            &inner[keyword.map_or(0, str::len)..],
        );
        let split = |separator: &str| {
            rest.find(separator)
                .map(|at| (start..start + at, start + at + separator.len()..range.end))
        };
        let (code, locals) = match keyword.unwrap_or_default() {
            "#each" => split(" as ").unwrap_or((start..range.end, 0..0)),
            "#await" => split(" then ").unwrap_or((start..range.end, 0..0)),
            "@const" => split("=").map_or((0..0, 0..0), |(names, value)| (value, names)),
            "#snippet" | ":then" | ":catch" => (0..0, start..range.end),
            _ => (start..range.end, 0..0),
        };
        self.code(code);
        if keyword == Some("#await") {
            self.awaited(locals);
        } else {
            self.locals(locals);
        }
    }

    /// What follows `then`: a name, or a pattern such as `{ default: Chart }`.
    fn awaited(&mut self, range: Range<usize>) {
        let written = self.text[range.clone()].trim();
        let Some(members) = written
            .strip_prefix('{')
            .and_then(|inner| inner.strip_suffix('}'))
        else {
            self.locals(range.clone());
            return self.items.push((
                range,
                MarkupItem::Awaited {
                    name: written.to_owned(),
                    member: None,
                },
            ));
        };
        for item in members.split(',') {
            let (member, name) = item.split_once(':').unwrap_or((item, item));
            self.items.push((
                range.clone(),
                MarkupItem::Awaited {
                    name: name.trim().to_owned(),
                    member: Some(member.trim().to_owned()),
                },
            ));
        }
    }
}

fn vue_attribute(scanner: &mut Scanner, name: &str, value: Range<usize>) {
    if name == "v-for" {
        let written = &scanner.text[value.clone()];
        let Some(at) = written.find(" in ").or(written.find(" of ")) else {
            return;
        };
        scanner.code(value.start + at + 4..value.end);
        scanner.locals(value.start..value.start + at);
    } else if name.starts_with('#') || name.starts_with("v-slot") {
        scanner.locals(value);
    } else if name.starts_with([':', '@']) || name.starts_with("v-") {
        scanner.code(value);
    }
}

/// Braces inside quotes are only text.
fn astro_attribute(scanner: &mut Scanner, _: &str, value: Range<usize>) {
    if scanner.text[..value.start].ends_with('=') && !value.is_empty() {
        scanner.code(value.start + 1..value.end - 1);
    }
}

fn svelte_attribute(scanner: &mut Scanner, name: &str, value: Range<usize>) {
    // An action or a transition is a function, named after the colon.
    if let Some(("use" | "transition" | "in" | "out" | "animate", function)) = name.split_once(':')
    {
        let start = function.as_ptr() as usize - scanner.text.as_ptr() as usize;
        scanner.code(start..start + function.find('|').unwrap_or(function.len()));
    }
    let after = std::mem::replace(&mut scanner.at, value.start);
    while let Some(found) = scanner
        .text
        .get(scanner.at..value.end)
        .and_then(|rest| rest.find('{'))
    {
        scanner.at += found;
        let inner = scanner.braces();
        scanner.block(inner);
    }
    scanner.at = after.max(scanner.at);
}
