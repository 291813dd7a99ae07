//! The places that a change breaks: those that were certain before it, and now lead nowhere or no
//! longer fit. Like a certain edge, none is a guess.

mod implementations;
mod uses;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use super::find::ChangedFile;
use super::symbols::{Change, ChangedSymbol};
use crate::extract::Symbol;
use crate::frameworks::LostRequest;
use crate::index::comparison::{self, Comparison, Former};
use crate::model::{NodeKey, NodeKind, Result, path};
use crate::query::mentions::is_identifier_character;
use crate::query::signature::has_word;
use crate::query::survey::Survey;

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BrokenPlace")]
pub struct Broken {
    pub file_path: String,
    pub line: u32,
    pub reason: String,
}

/// What both kinds of check draw on.
struct Evidence<'e> {
    survey: &'e Survey<'e>,
    comparison: &'e Comparison,
    symbols: &'e [ChangedSymbol],
    by_file: FxHashMap<&'e str, Vec<&'e ChangedSymbol>>,
    /// The former text of each file that changed, by its path now.
    old_texts: FxHashMap<&'e str, &'e str>,
}

/// A symbol as it was, in a file that changed.
#[derive(Clone, Copy)]
struct Was<'e> {
    symbol: &'e Symbol,
    /// Its file's path now.
    path: &'e str,
    siblings: &'e [Symbol],
}

impl Was<'_> {
    fn label(self) -> String {
        match self.symbol.kind {
            NodeKind::File => self.symbol.qualifier.clone() + &self.symbol.name,
            _ => self.symbol.qualifier.replace("::", ".") + &self.symbol.name,
        }
    }
}

impl<'e> Evidence<'e> {
    fn former(&self, key: NodeKey) -> Option<Was<'e>> {
        let file = self.comparison.former.get(&key.file())?;
        let symbol = file.symbols.get(key.slot() as usize)?;
        Some(Was {
            symbol,
            path: &file.path,
            siblings: &file.symbols,
        })
    }

    fn change_of(&self, was: Was) -> Option<&'e ChangedSymbol> {
        let (label, own) = (was.label(), self.by_file.get(was.path)?);
        own.iter().copied().find(|it| it.label == label)
    }
}

/// Product code first, then by place.
pub fn find(
    survey: &Survey,
    files: &[ChangedFile],
    former: Vec<Former>,
    symbols: &[ChangedSymbol],
) -> Result<Vec<Broken>> {
    let names = names_at_stake(survey, files, symbols)?;
    if former.iter().all(|file| file.old.is_none()) {
        return Ok(Vec::new());
    }
    // A large change has thousands of names, and few of them are other than one word.
    let others = Vec::from_iter(
        names
            .iter()
            .filter(|it| !it.chars().all(is_identifier_character)),
    );
    let has_a_name = |file: &str| {
        if names.is_empty() {
            return Ok(false);
        }
        let text = survey.text(file)?.unwrap_or_default();
        Ok(words(&text).any(|word| names.contains(word))
            || others.iter().any(|name| has_word(&text, name)))
    };
    let comparison = comparison::compare(survey.reader, survey.root, former, has_a_name)?;
    let old_texts = files
        .iter()
        .filter_map(|file| Some((file.path.as_str(), file.old.as_deref()?)));
    let mut by_file: FxHashMap<&str, Vec<_>> = FxHashMap::default();
    for symbol in symbols {
        by_file.entry(&symbol.file_path).or_default().push(symbol);
    }
    let evidence = Evidence {
        by_file,
        survey,
        comparison: &comparison,
        symbols,
        old_texts: old_texts.collect(),
    };

    let mut broken = requests(survey, &comparison)?;
    for file in &comparison.files {
        broken.extend(uses::find(&evidence, file)?);
    }
    broken.extend(implementations::find(&evidence)?);
    broken.sort_by_cached_key(|it| {
        (
            survey.role_of_file(&it.file_path),
            it.file_path.clone(),
            it.line,
        )
    });
    broken.dedup_by(|a, b| a.file_path == b.file_path && a.line == b.line);
    Ok(broken)
}

/// A file that did not change can only break if it has one of these words.
fn names_at_stake(
    survey: &Survey,
    files: &[ChangedFile],
    symbols: &[ChangedSymbol],
) -> Result<FxHashSet<String>> {
    let mut names = FxHashSet::default();
    for symbol in symbols
        .iter()
        .filter(|it| it.change <= Change::Signature && it.kind != NodeKind::File)
    {
        // A constructor is called by its class's name.
        names.extend(symbol.label.rsplit('.').take(2).map(str::to_owned));
    }
    // A short value may be the prefix of some routes.
    let definitions = symbols.iter().filter(|it| it.change == Change::Modified);
    let values = definitions.flat_map(|it| &it.definition).filter(|it| {
        matches!(
            it.kind,
            NodeKind::Constant | NodeKind::Variable | NodeKind::Field
        ) && it.lines().count() == 1
    });
    names.extend(values.map(|it| it.name.clone()));
    let changed_at_top = symbols.iter().filter(|it| it.kind == NodeKind::File);
    let changed_at_top = FxHashSet::from_iter(changed_at_top.map(|it| &it.file_path));
    for file in files {
        let Some(old) = &file.old else { continue };
        let new = survey.text(&file.path)?;
        if new.is_none() || file.moved_from.is_some() {
            let old_path = file.old_path();
            names.extend(
                [
                    path::stem(old_path),
                    path::file_name(path::parent(old_path)),
                ]
                .map(str::to_owned),
            );
        }
        // What it passed on for others to import.
        if changed_at_top.contains(&file.path) {
            let new = new.unwrap_or_default();
            let [old, kept] = [old, &new].map(|text| FxHashSet::from_iter(words(text)));
            names.extend(old.difference(&kept).map(|word| (*word).to_owned()));
        }
    }
    Ok(names)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_identifier_character(letter))
        .filter(|word| !word.is_empty())
}

/// Those that no other route answers now.
fn requests(survey: &Survey, comparison: &Comparison) -> Result<Vec<Broken>> {
    let mut broken = Vec::new();
    for &LostRequest {
        source,
        at,
        ref route,
    } in &comparison.lost_requests
    {
        let possible = survey.reader.possible_uses_from(source)?;
        let mut is_answered = possible.iter().any(|it| it.at == at && it.target.is_some());
        for edge in survey.reader.edges_from(source, &[])? {
            is_answered |=
                edge.at == Some(at) && survey.definition(edge.target_key)?.kind == NodeKind::Route;
        }
        if !is_answered {
            broken.push(Broken {
                file_path: survey.definition(source)?.file_path.clone(),
                line: at.line,
                reason: format!("the route {route} is gone"),
            });
        }
    }
    Ok(broken)
}
