//! What each parser of our own must keep to on any input. A check panics where that fails.
//!
//! The targets in `fuzz/` run these, and so does a quick test on seeded changes to the [`seeds`].

pub mod seeds;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use crate::extract::{Repair, extract, grammars_text};
use crate::frameworks::urls::{self, Segment};
use crate::languages::{self, Language};
use crate::libraries::Model;
use crate::model::{FileId, path, secrets};
use crate::query::glob::Globs;
use crate::query::lessons::{self, Lesson};
use crate::query::search::syntax::Query;
use crate::questions::diff::patch;
use crate::resolve::{Layout, Probe};
use crate::scan;

/// A language's name on the first line, and then a query. A refusal names its cause.
pub fn queries(bytes: &[u8]) {
    let text = decode(bytes);
    let (name, source) = first_line(&text);
    let Some(language) = languages::by_name(name) else {
        return;
    };
    // SAFETY: the compiled query, which borrows from its source, is dropped within the call.
    let source = unsafe { &*std::ptr::from_ref(source) };
    if let Err(cause) = language.syntax.grammar.check_query(source) {
        assert!(!cause.is_empty());
    }
}

/// A patch names no file outside the project.
pub fn patches(bytes: &[u8]) {
    static ROOT: LazyLock<std::path::PathBuf> = LazyLock::new(|| seeds::root().join("fuzz/tree"));
    for file in patch::changed_files(&ROOT, bytes, |_| true).unwrap_or_default() {
        for name in file.moved_from.iter().chain([&file.path]) {
            assert_eq!(path::join("", name).as_ref(), Some(name));
        }
    }
}

/// A project in the form of a case. Each word of a source file is looked for as a module, and the
/// order of the files changes no answer.
pub fn manifests(bytes: &[u8]) {
    const MAX_WORDS: usize = 20;
    let text = decode(bytes);
    let files = seeds::files_of(&text);
    let manifests = Vec::from_iter(
        files
            .iter()
            .filter(|(name, _)| languages::is_manifest(name))
            .map(|(name, text)| (name.to_string(), text.clone())),
    );
    for included in languages::manifest_includes(&manifests) {
        assert!(!included.split('/').any(|step| step == ".."), "{included}");
    }
    languages::manifest_faults(&manifests);

    let answers = |paths: Vec<(FileId, String)>, manifests: Vec<(String, String)>| {
        let layout = Layout::new(paths, manifests, Default::default());
        let mut lookups = Vec::new();
        let mut probe = Probe::new(&layout, &mut lookups);
        let (mut modules, mut reaches) = (Vec::new(), Vec::new());
        for (from, text) in &files {
            let Some(Language { semantics, .. }) = languages::by_path(from) else {
                continue;
            };
            let words = text.split([' ', '\n', '\'', '"', ';']);
            for word in words.filter(|word| !word.is_empty()).take(MAX_WORDS) {
                modules.push((semantics.locate)(&mut probe, from, word));
            }
            for other in files.keys() {
                reaches.push((semantics.reach)(&mut probe, from, other));
            }
            (semantics.implied_imports)(&mut probe, from);
        }
        (modules, reaches)
    };
    let names = files.keys().map(|name| name.to_string());
    let paths = Vec::from_iter((0..).map(FileId).zip(names));
    assert_eq!(
        answers(paths.clone(), manifests.clone()),
        answers(
            paths.into_iter().rev().collect(),
            manifests.into_iter().rev().collect()
        )
    );
}

/// A lesson that is read from a file, or that is given anew, is read back from its line.
pub fn lessons(bytes: &[u8]) {
    let text = decode(bytes);
    let read = |lines: &[&str]| {
        let items = lessons::items(lines, lessons::FILE);
        Vec::from_iter(items.into_iter().map(|(_, lesson)| lesson))
    };
    let parts = |it: &Lesson| (it.category.clone(), it.text.clone(), it.about.clone());
    let given = Lesson::new(first_line(&text).0, None, Vec::new());
    for lesson in read(&Vec::from_iter(text.lines())).into_iter().chain(given) {
        let again = Vec::from_iter(read(&[&lesson.line()]).iter().map(parts));
        assert_eq!(again, [parts(&lesson)]);
    }
}

/// A search loses no word that is not a filter, and a path pattern matches its own text.
pub fn search(bytes: &[u8]) {
    let text = decode(bytes);
    let query = Query::parse(&text);
    query.allows_file("src/cart.ts", &"typescript".to_owned());
    if !text.contains('"') {
        for word in text.split_whitespace().filter(|word| !word.contains(':')) {
            assert!(query.words.iter().any(|kept| kept == word), "{word}");
        }
    }
    // Compiling one takes far longer than all the rest.
    if let Some(word) = query.words.last()
        && let Ok(pattern) = Globs::new(&[word])
    {
        assert!(pattern.is_match(word), "{word}");
    }
}

/// A route on the first line, and then a request. A route of plain words matches itself.
pub fn urls(bytes: &[u8]) {
    let text = decode(bytes);
    let (route, request) = first_line(&text);
    let segments = urls::parse(route);
    if let Some((spelled, _)) = urls::closeness(&segments, request) {
        assert!(spelled <= urls::steps(request).count());
    }
    let joined = urls::join(&[route, request]);
    assert!(joined.starts_with('/') && !joined.contains("//"));
    assert_eq!(urls::join(&[&joined]), joined);
    if route.chars().all(|it| it == '/' || it.is_alphanumeric()) {
        assert!(!segments.contains(&Segment::Any));
        assert!(urls::closeness(&segments, route).is_some());
    }
}

/// A path on the first line, and then the file. What rewrites a text before it is parsed keeps its
/// length, and what points into it stays inside. No grammar runs, so this is far quicker than
/// [`sources`].
pub fn rewriters(bytes: &[u8]) {
    let text = decode(bytes);
    let Some((language, name, text)) = source_in(&text) else {
        return;
    };
    let syntax = language.syntax;
    let repair = match syntax.repair {
        Repair::None => None,
        Repair::AfterErrors(repair) | Repair::First(repair) => Some(repair),
    };
    for rewrite in syntax.mask.into_iter().chain(repair) {
        assert_eq!(rewrite(text).len(), text.len());
    }
    if let Some(scan) = syntax.markup {
        let markup = scan(name, text);
        assert!([0, text.len()].contains(&markup.scripts.len()));
        for (range, _) in markup.items {
            assert_inside(text, range);
        }
    }
    let mut end = 0;
    for (range, _) in (syntax.left_out)(text) {
        assert!(range.start >= end, "the stretches overlap");
        end = range.end;
        assert_inside(text, range);
    }
    for range in language
        .keys
        .into_iter()
        .chain(language.data)
        .flat_map(|keys| keys(text))
    {
        assert_inside(text, range);
    }
    (syntax.translate)(name, text);
    (syntax.condition_of_file)(name, text);
    (syntax.is_off_by_default)(text);
    (syntax.exports_types)(text);
    (syntax.embeddings)(text);
    let line_ends = |text: &str| text.matches('\n').count();
    assert_eq!(line_ends(&secrets::mask(text)), line_ends(text));
}

/// A path on the first line, and then the file. Each symbol lies in it.
pub fn sources(bytes: &[u8]) {
    let text = decode(bytes);
    let Some((language, name, text)) = source_in(&text) else {
        return;
    };
    let symbols = extract(language.syntax, name, text).symbols;
    for (index, symbol) in symbols.iter().enumerate() {
        let Range { start, end } = symbol.bytes;
        assert!(start <= end && end <= text.len(), "{symbol:?}");
        assert!(symbol.span.start_line <= symbol.span.end_line, "{symbol:?}");
        assert_eq!(symbol.parent.is_none(), index == 0, "{symbol:?}");
    }
}

/// A path on the first line, and then the file. Our parser gives the tree that tree-sitter does.
pub fn trees(bytes: &[u8]) {
    let text = decode(bytes);
    if let Some((Language { syntax, .. }, name, text)) = source_in(&text)
        && let Some(code) = grammars_text(syntax, name, text)
    {
        assert_eq!(syntax.grammar.parser().disagreement(&code), None);
    }
}

/// A model's fault is on one of its lines.
pub fn models(bytes: &[u8]) {
    let text = decode(bytes);
    if let Err(fault) = Model::parse("model.toml", &text) {
        assert!((1..=text.split('\n').count()).contains(&fault.line));
    }
}

fn decode(bytes: &[u8]) -> String {
    scan::decode(String::from_utf8_lossy(bytes).as_bytes()).0
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn source_in(input: &str) -> Option<(&'static Language, &str, &str)> {
    let (name, text) = first_line(input);
    let language = languages::refine(languages::by_path(name)?, name, text);
    Some((language, name, text))
}

fn assert_inside(text: &str, range: Range<usize>) {
    assert!(text.get(range.clone()).is_some(), "{range:?} is no stretch");
}
