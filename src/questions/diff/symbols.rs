//! The symbols that differ between two texts of a file.
//!
//! Each symbol's own lines are compared, not the hunks of a diff, whose borders may slide into a
//! neighbour.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use super::find::ChangedFile;
use super::{remaining, renames};
use crate::extract::{Extraction, Symbol};
use crate::model::{NodeKind, Result, Visibility};
use crate::query::signature::has_word;
use crate::query::standing::Role;
use crate::query::survey::{Definition, Survey};

/// The most lines that a symbol's decorators are looked for above it.
const MAX_DECORATOR_LINES: usize = 30;

/// What is likeliest to break something comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[ts(rename = "SymbolChange")]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Deleted,
    Signature,
    Modified,
    Added,
}

pub struct ChangedSymbol {
    pub change: Change,
    pub name: String,
    pub label: String,
    pub kind: NodeKind,
    pub role: Role,
    pub file_path: String,
    /// In the former text, if it is deleted.
    pub line: u32,
    /// Nothing if it is deleted.
    pub definition: Option<Definition>,
    pub old_signature: Option<String>,
    /// It was public, and is now gone or private.
    pub was_public: bool,
    /// Where the file is now, if only its path is gone.
    pub moved_to: Option<String>,
    /// The name of the like symbol that came as this one went.
    pub renamed_to: Option<String>,
}

/// A symbol that is not local to a function, with the lines that belong to no other.
pub(super) struct Part<'t> {
    pub symbol: &'t Symbol,
    pub lines: Vec<&'t str>,
}

/// Nothing for a file that the index does not hold, or whose values it must not see.
pub fn changed_in(
    survey: &Survey,
    file: &ChangedFile,
    old: Option<&Extraction>,
    new_text: Option<String>,
    new: Option<Extraction>,
) -> Result<Option<Vec<ChangedSymbol>>> {
    let old_path = file.old_path();
    let has_secrets = |path: &str, text: &Option<String>| {
        let language = survey.config.language_of(path).zip(text.as_ref());
        language.is_some_and(|(language, text)| language.hides_values(path, text))
    };
    if has_secrets(old_path, &file.old) || has_secrets(&file.path, &new_text) {
        return Ok(None);
    }
    let old_text = file.readable_old();
    if new_text.is_none() && (old_text.is_none() || survey.root.join(&file.path).exists()) {
        return Ok(None);
    }
    let mut old_parts = old
        .as_ref()
        .zip(old_text)
        .map(|(old, text)| parts(old, text))
        .unwrap_or_default();
    let new_parts = new
        .as_ref()
        .zip(new_text.as_ref())
        .map(|(new, text)| parts(new, text))
        .unwrap_or_default();

    let mut changes = Vec::new();
    for (name, namesakes) in &new_parts {
        changes.extend(compare(
            old_parts.entry(name.clone()).or_default(),
            namesakes,
        ));
    }
    let is_added = |part: &&Part| {
        changes
            .iter()
            .any(|it| it.0 == Change::Added && std::ptr::eq(it.1, part.symbol))
    };
    let renames = renames::find(
        &Vec::from_iter(old_parts.values().flatten()),
        &Vec::from_iter(new_parts.values().flatten().filter(is_added)),
    );
    // What is left of the old has no successor, and neither has the path of a file that moved.
    let moved = match &old {
        Some(old) if file.moved_from.is_some() => Some(&old.symbols[0]),
        _ => None,
    };
    let mut gone = Vec::from_iter(
        old_parts
            .values()
            .flatten()
            .map(|part| part.symbol)
            .chain(moved),
    );
    // A type stands for its members: whoever calls one had to get at the type.
    let types = gone.iter().filter(|symbol| symbol.kind.is_class_like());
    let types =
        Vec::from_iter(types.map(|symbol| format!("{}{}::", symbol.qualifier, symbol.name)));
    gone.retain(|symbol| {
        !types
            .iter()
            .any(|owner| symbol.qualifier.starts_with(owner))
    });
    if let (Some(old), Some(new)) = (&old, &new) {
        // A new import alone changes nothing that was there: the symbols that use it say more.
        let is_top_changed = changes
            .iter()
            .any(|(_, symbol, _)| symbol.kind == NodeKind::File);
        let has_lost = !imported_words(old).is_subset(&imported_words(new));
        let has_only_gained =
            changes.is_empty() && gone.is_empty() && imported_words(old) != imported_words(new);
        if !is_top_changed && (has_lost || has_only_gained) {
            changes.push((Change::Modified, &new.symbols[0], None));
        }
    }
    // A new type stands for its members, and a new file's symbols for the file.
    let added = changes
        .iter()
        .filter(|(change, symbol, _)| *change == Change::Added && symbol.kind != NodeKind::File);
    let added = Vec::from_iter(added.map(|(_, symbol, _)| symbol.bytes.clone()));
    changes.retain(|(_, symbol, _)| match symbol.kind {
        NodeKind::File => old.is_some() || added.is_empty(),
        _ => !added
            .iter()
            .any(|outer| outer.start < symbol.bytes.start && symbol.bytes.end <= outer.end),
    });
    changes.sort_by_key(|(_, symbol, _)| symbol.bytes.start);

    let nodes = survey.reader.nodes_in_file(&file.path)?;
    let mut found = Vec::new();
    for (change, symbol, former) in changes {
        let namesakes = nodes
            .iter()
            .filter(|node| node.kind == symbol.kind && node.name == symbol.name);
        // The index is behind the text only if it could not be written.
        let Some(node) =
            namesakes.min_by_key(|node| node.span.start_line.abs_diff(symbol.span.start_line))
        else {
            return Ok(None);
        };
        let definition = survey.adopt(node.clone());
        found.push(ChangedSymbol {
            role: definition.role,
            definition: Some(definition),
            was_public: former.zip(old.as_ref().zip(new.as_ref())).is_some_and(
                |(former, (old, new))| {
                    is_public(former, &old.symbols) && !is_public(symbol, &new.symbols)
                },
            ),
            old_signature: match former {
                Some(former) if change == Change::Signature => former.signature.clone(),
                _ => None,
            },
            ..describe(change, symbol, &file.path, survey)
        });
    }
    found.extend(gone.into_iter().map(|symbol| {
        ChangedSymbol {
            was_public: old
                .as_ref()
                .is_some_and(|old| is_public(symbol, &old.symbols)),
            moved_to: (symbol.kind == NodeKind::File && new.is_some()).then(|| file.path.clone()),
            renamed_to: renames
                .iter()
                .find(|it| std::ptr::eq(it.0, symbol))
                .map(|it| it.1.name.clone()),
            ..describe(Change::Deleted, symbol, old_path, survey)
        }
    }));
    if let (Some(old), Some(new_text)) = (&old, &new_text) {
        found.extend(lost_offers(survey, old_path, old, new_text)?);
    }
    Ok(Some(found))
}

/// The names that a file imported or passed on, that it no longer has, and that others still import
/// from it.
fn lost_offers(
    survey: &Survey,
    file_path: &str,
    old: &Extraction,
    new_text: &str,
) -> Result<Vec<ChangedSymbol>> {
    let is_statement =
        |symbol: &&Symbol| matches!(symbol.kind, NodeKind::Import | NodeKind::Export);
    let mut seen = FxHashSet::from_iter(["import", "from", "export", "as", "use", "pub", "type"]);
    seen.extend(
        old.symbols
            .iter()
            .filter(|it| !is_statement(it))
            .map(|it| it.name.as_str()),
    );
    let (mut lost, mut known) = (Vec::new(), remaining::Known::default());
    for statement in old.symbols.iter().filter(is_statement) {
        let text = statement.signature.as_deref().unwrap_or_default();
        for word in text.split(|mark: char| mark.is_whitespace() || ",;(){}".contains(mark)) {
            let name = word.rsplit("::").next().unwrap_or(word);
            let is_name =
                !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
            if !is_name || !seen.insert(name) || has_word(new_text, name) {
                continue;
            }
            let offer = ChangedSymbol {
                name: name.to_owned(),
                label: name.to_owned(),
                kind: NodeKind::Export,
                ..describe(Change::Deleted, statement, file_path, survey)
            };
            if !remaining::find(survey, &offer, &mut known)?.is_empty() {
                lost.push(offer);
            }
        }
    }
    Ok(lost)
}

fn describe(change: Change, symbol: &Symbol, file_path: &str, survey: &Survey) -> ChangedSymbol {
    let is_in_tests = ["tests::", "test::"]
        .iter()
        .any(|module| symbol.qualifier.starts_with(module));
    ChangedSymbol {
        change,
        name: symbol.name.clone(),
        label: symbol.qualifier.replace("::", ".") + &symbol.name,
        kind: symbol.kind,
        role: if is_in_tests {
            Role::Test
        } else {
            survey.role_of_file(file_path)
        },
        file_path: file_path.to_owned(),
        line: symbol.span.start_line,
        definition: None,
        old_signature: None,
        was_public: false,
        moved_to: None,
        renamed_to: None,
    }
}

/// Whether it and every type around it are declared public.
fn is_public(symbol: &Symbol, symbols: &[Symbol]) -> bool {
    let is_declared = |symbol: &Symbol| {
        let is_shared = symbol.visibility.map_or(symbol.is_exported, |visibility| {
            visibility == Visibility::Public
        });
        is_shared && !symbol.name.starts_with(['_', '#'])
    };
    let outer = std::iter::successors(symbol.parent, |&at| symbols[at as usize].parent)
        .map(|at| &symbols[at as usize]);
    symbol.kind == NodeKind::Route
        || is_declared(symbol)
            && outer
                .filter(|outer| outer.kind.is_class_like())
                .all(is_declared)
}

/// Takes each new part's predecessor out of `old`. Overloads pair by their signatures first.
fn compare<'t>(
    old: &mut Vec<Part<'t>>,
    new: &[Part<'t>],
) -> Vec<(Change, &'t Symbol, Option<&'t Symbol>)> {
    let squeezed = |symbol: &Symbol| {
        let signature = symbol.signature.as_deref().unwrap_or_default();
        // That of a variable may go on to its value.
        let has_value = !signature.starts_with('(') && symbol.kind != NodeKind::TypeAlias;
        let declared = match signature.split_once("= ") {
            Some((declared, _)) if has_value => declared,
            _ => signature,
        };
        declared.replace(char::is_whitespace, "")
    };
    let mut take =
        |fits: &dyn Fn(&Part) -> bool| old.iter().position(fits).map(|at| old.remove(at));
    let same = Vec::from_iter(
        new.iter()
            .map(|part| take(&|old| squeezed(old.symbol) == squeezed(part.symbol))),
    );
    let mut changes = Vec::new();
    for (part, same) in new.iter().zip(same) {
        let (change, former) = match same {
            Some(former) if former.symbol.is_async != part.symbol.is_async => {
                (Change::Signature, Some(former))
            }
            Some(former) if former.lines == part.lines => continue,
            Some(former) => (Change::Modified, Some(former)),
            None => take(&|_| true).map_or((Change::Added, None), |former| {
                (Change::Signature, Some(former))
            }),
        };
        changes.push((change, part.symbol, former.map(|former| former.symbol)));
    }
    changes
}

fn imported_words(extraction: &Extraction) -> FxHashSet<&str> {
    let imports = extraction
        .symbols
        .iter()
        .filter(|symbol| symbol.kind == NodeKind::Import);
    let statements = imports.filter_map(|import| import.signature.as_deref());
    let words = statements.flat_map(|text| {
        text.split(|mark: char| mark.is_whitespace() || ",;(){}'\"".contains(mark))
    });
    words.filter(|word| !word.is_empty()).collect()
}

/// By qualified name. Blank lines count for nothing, nor do the comments between symbols.
fn parts<'t>(extraction: &'t Extraction, text: &'t str) -> BTreeMap<String, Vec<Part<'t>>> {
    let symbols = &extraction.symbols;
    let lines = Vec::from_iter(text.split_inclusive('\n').map(str::trim_end));
    let code = without_comments(extraction, text);
    let is_comment = Vec::from_iter(
        code.lines()
            .zip(&lines)
            .map(|(code, line)| code.trim().is_empty() && !is_directive(line)),
    );
    let is_local = |symbol: &Symbol| {
        let mut outer = std::iter::successors(symbol.parent, |&at| symbols[at as usize].parent);
        symbol.kind != NodeKind::Route && outer.any(|at| symbols[at as usize].kind.is_callable())
    };
    let mut chosen = Vec::from_iter(symbols.iter().filter(|symbol| !is_local(symbol)));
    chosen.retain(|symbol| !matches!(symbol.kind, NodeKind::Export | NodeKind::Parameter));
    let extents = Vec::from_iter(chosen.iter().map(|symbol| extent(symbol, &lines)));

    let mut parts: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    for (symbol, own) in chosen
        .iter()
        .zip(&extents)
        .filter(|(symbol, _)| symbol.kind != NodeKind::Import)
    {
        let mut is_own = Vec::from_iter(own.clone().map(|at| !lines[at].is_empty()));
        let is_container = matches!(
            symbol.kind,
            NodeKind::File | NodeKind::Module | NodeKind::Namespace
        );
        if is_container || symbol.kind.is_class_like() {
            // A member on the line that opens its type leaves that line to both.
            let first = if symbol.kind == NodeKind::File {
                0
            } else {
                symbol.span.start_line as usize
            };
            let inner = chosen.iter().zip(&extents).filter(|(inner, _)| {
                !std::ptr::eq(**inner, *symbol)
                    && inner.kind != NodeKind::File
                    && symbol.bytes.start <= inner.bytes.start
                    && inner.bytes.end <= symbol.bytes.end
            });
            let taken = inner
                .flat_map(|(_, lines)| lines.clone())
                .chain(own.clone().filter(|&at| is_comment[at]));
            taken
                .filter(|at| *at >= first && own.contains(at))
                .for_each(|at| is_own[at - own.start] = false);
        }
        let lines = own
            .clone()
            .zip(is_own)
            .filter(|(_, is_own)| *is_own)
            .map(|(at, _)| lines[at])
            .collect();
        // A file keeps its part when it moves.
        let name = if symbol.kind == NodeKind::File {
            String::new()
        } else {
            symbol.qualifier.clone() + &symbol.name
        };
        parts.entry(name).or_default().push(Part { symbol, lines });
    }
    parts
}

/// A comment that a tool obeys, such as `//go:embed` or `#!/bin/sh`.
fn is_directive(line: &str) -> bool {
    let tool = line
        .trim_start()
        .strip_prefix("//")
        .and_then(|rest| rest.split_once(':'));
    line.starts_with("#!")
        || tool.is_some_and(|(tool, _)| !tool.is_empty() && tool.chars().all(char::is_lowercase))
}

/// A symbol's lines with its decorators, counted from 0.
fn extent(symbol: &Symbol, lines: &[&str]) -> std::ops::Range<usize> {
    let end = (symbol.span.end_line as usize).min(lines.len());
    let start = (symbol.span.start_line as usize).saturating_sub(1).min(end);
    let opens = |at: &usize, name: &str| {
        lines[*at].trim_start().starts_with(['@', '#', '[']) && lines[*at].contains(name)
    };
    let is_inside = |name: &&String| {
        lines[start..end]
            .first()
            .is_some_and(|_| opens(&start, name))
    };
    let mut first = start;
    if symbol
        .decorators
        .first()
        .is_some_and(|name| !is_inside(&name))
    {
        for name in symbol.decorators.iter().rev() {
            let mut above = (0..first)
                .rev()
                .take(MAX_DECORATOR_LINES)
                .take_while(|&at| !lines[at].is_empty());
            first = above.find(|at| opens(at, name)).unwrap_or(first);
        }
    }
    first..end
}

/// The text with spaces in place of its comments.
pub fn without_comments(extraction: &Extraction, text: &str) -> String {
    let mut code = text.as_bytes().to_vec();
    for comment in &extraction.comments {
        code.get_mut(comment.clone())
            .into_iter()
            .flatten()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&code).into_owned()
}
