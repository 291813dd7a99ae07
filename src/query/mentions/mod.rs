//! The lines that have a symbol's name and are none of its known uses: a string, a key, a script or
//! a namesake, say. They are what keeps "no use was found" from being taken for "none".

pub mod keys;
mod lines;
mod loose;
mod sieve;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::lines::{each_file, is_document, is_identifier_character};
pub use self::loose::LooseTexts;
use super::survey::{Definition, Survey, is_definition};
use super::uses;
use crate::languages::{self, schemas::is_schema};
use crate::model::{FileId, Node, NodeKind, Result};

/// A call that is a link of a chain starts where the chain does, at most this far above its name.
const MAX_CHAIN_LINES: u32 = 40;

#[derive(Clone)]
pub struct Mention {
    pub file_path: String,
    pub line: u32,
}

/// Each list has product code first, then goes by path and line.
#[derive(Clone, Default)]
pub struct Mentions {
    /// Nothing explains these.
    pub text: Vec<Mention>,
    /// In comments and documents.
    pub prose: Vec<Mention>,
    /// Known to mean a namesake, in the project or outside it.
    pub elsewhere: Vec<Mention>,
    /// The rest of a use that starts on an earlier line.
    pub continued: Vec<Mention>,
    /// How many files were not searched.
    pub unread: usize,
    /// The name is a word, and no file was passed over.
    pub is_whole: bool,
}

/// The lines of each file that start a use or a definition, and whether that is one of `family`'s.
type Known = FxHashMap<FileId, FxHashMap<u32, bool>>;

/// `family` are definitions of one name that count as one, such as a method and its overrides.
pub fn find(survey: &Survey, family: &[Definition]) -> Result<Mentions> {
    let (first, mut found) = (&family[0], Mentions::default());
    let name = first
        .name
        .trim_start_matches(['#', '$', '@'])
        .trim_end_matches('=');
    let is_word = name
        .trim_end_matches(['?', '!'])
        .chars()
        .all(is_identifier_character);
    if matches!(first.kind, NodeKind::File | NodeKind::Route) || name.is_empty() || !is_word {
        return Ok(found);
    }
    // A field changes its case on the way to a client or a table, and an rpc in generated code.
    let in_schema = is_schema(&first.file_path);
    let mut others = vec![cruet::to_snake_case(name), cruet::to_camel_case(name)];
    let is_member = matches!(first.kind, NodeKind::Field | NodeKind::Property)
        || in_schema && first.kind == NodeKind::Method;
    if !is_member || others[0] == others[1] {
        others.clear();
    }
    others.extend((is_member && in_schema).then(|| cruet::to_pascal_case(name)));
    others.retain(|it| it != name);
    let spellings = Vec::from_iter([name].into_iter().chain(others.iter().map(String::as_str)));

    let known = known_lines(survey, family)?;
    let finders = Vec::from_iter(spellings.iter().map(Finder::new));
    lines::each_file(survey, &spellings, |file_path, text| {
        let file = survey.reader.stored_file(file_path)?.map(|it| it.id);
        let known = file.and_then(|file| known.get(&file));
        let external = match file {
            Some(file) => FxHashSet::from_iter(survey.reader.external_call_lines(file, name)?),
            None => FxHashSet::default(),
        };
        // The last use whose first line lacks the name, and whether it is the family's.
        let mut open: Option<(u32, bool)> = None;
        for (line, words) in (1..).zip(text.lines()) {
            let afters = Vec::from_iter(
                std::iter::zip(&spellings, &finders)
                    .filter(|(_, finder)| finder.find(words.as_bytes()).is_some())
                    .flat_map(|(it, _)| lines::what_follows(words, it)),
            );
            let is_external =
                external.contains(&line) && afters.iter().all(|it| it.starts_with('('));
            let is_own = known
                .and_then(|it| it.get(&line).copied())
                .or(is_external.then_some(false));
            if afters.is_empty() {
                open = is_own.map(|is_own| (line, is_own)).or(open);
                continue;
            }
            let list = match (is_own, open) {
                (Some(true), _) => continue,
                (Some(false), _) => &mut found.elsewhere,
                _ if lines::is_prose(file_path, words) => &mut found.prose,
                (_, Some((start, is_own))) if line - start <= MAX_CHAIN_LINES => {
                    open = None;
                    match (is_own, in_schema) {
                        // The keys of a query are placed at its call, so their own lines are news.
                        (_, true) => &mut found.text,
                        (true, false) => &mut found.continued,
                        (false, false) => &mut found.elsewhere,
                    }
                }
                _ => &mut found.text,
            };
            list.push(Mention {
                file_path: file_path.to_owned(),
                line,
            });
        }
        Ok(())
    })?;
    for list in [
        &mut found.text,
        &mut found.prose,
        &mut found.elsewhere,
        &mut found.continued,
    ] {
        list.sort_by_cached_key(|it| {
            (
                survey.role_of_file(&it.file_path),
                it.file_path.clone(),
                it.line,
            )
        });
    }
    found.unread = survey.loose_texts()?.unread;
    found.is_whole = found.unread == 0;
    Ok(found)
}

fn known_lines(survey: &Survey, family: &[Definition]) -> Result<Known> {
    let mut known = Known::default();
    let mut note = |file: FileId, line: u32, is_own: bool| {
        *known.entry(file).or_default().entry(line).or_default() |= is_own;
    };
    let (name, language) = (&family[0].name, &family[0].language);
    let family_of = |language: &str| languages::by_name(language).map(|it| it.family());
    // A field of that name in another language may well be the same one, at the other end of a request.
    let is_field = matches!(family[0].kind, NodeKind::Field | NodeKind::Property);
    // Code repeats all the names of a schema, and so do its migrations.
    let in_schema = is_schema(&family[0].file_path);
    let is_apart =
        |other: &str| !in_schema && (!is_field || family_of(other) == family_of(language));
    let is_other = |namesake: &Node| match is_schema(&namesake.file_path) {
        true => {
            namesake.language == *language
                && !namesake
                    .qualified_name
                    .eq_ignore_ascii_case(&family[0].qualified_name)
        }
        false => is_apart(&namesake.language),
    };
    for site in survey
        .reader
        .possible_uses_named(name)?
        .iter()
        .filter(|it| is_apart(&it.language))
    {
        note(site.source_key.file(), site.at.line, false);
    }
    for namesake in survey.reader.nodes_named(name)? {
        if is_definition(&namesake) && is_other(&namesake) {
            note(namesake.key.file(), namesake.span.start_line, false);
            for (source, at) in survey.reader.sites_to(namesake.key)? {
                note(source.file(), at.line, false);
            }
        }
    }
    for member in family {
        note(member.key.file(), member.line(), true);
        for found in uses::incoming(survey, member)? {
            note(found.other.key.file(), found.line(), true);
        }
        for found in uses::possible_incoming(survey, member)? {
            note(found.within.key.file(), found.site.at.line, true);
        }
    }
    Ok(known)
}
