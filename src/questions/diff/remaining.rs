//! The lines that may still use something that is gone. No edge can lead to it, so they are found
//! by its name.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Change, ChangedSymbol, without_comments};
use crate::languages;
use crate::languages::schemas::{is_migration, is_schema};
use crate::model::{EdgeKind, FileId, FileRecord, Node, NodeKey, NodeKind, Result, path};
use crate::query::signature::has_word;
use crate::query::survey::{Definition, Survey, is_definition};
use crate::store::{Column, Phrase};

/// A file's stem says nothing of it when its folder is what others import.
const FOLDER_STEMS: [&str; 4] = ["__init__", "index", "mod", "init"];

/// What may follow a module's name in an import.
const EXTENSIONS: [&str; 5] = ["js", "mjs", "ts", "index", ""];

pub struct Remaining {
    pub within: Definition,
    pub line: u32,
    pub text: String,
    /// Its file also names the type or the module that had the symbol.
    pub is_near: bool,
}

/// What one deleted symbol has read, which the next often needs too.
#[derive(Default)]
pub struct Known {
    texts: FxHashMap<FileId, Option<Rc<str>>>,
    /// Files without their comments.
    code: FxHashMap<FileId, String>,
    /// By a module's name, the imports that have it.
    imports: FxHashMap<String, Vec<Node>>,
}

/// The likeliest first, then product code first.
pub fn find(survey: &Survey, gone: &ChangedSymbol, known: &mut Known) -> Result<Vec<Remaining>> {
    let stem = path::stem(&gone.file_path);
    let module = if FOLDER_STEMS.contains(&stem) {
        path::file_name(path::parent(&gone.file_path))
    } else {
        stem
    };
    let name = if gone.kind == NodeKind::File {
        module
    } else {
        gone.name.trim_start_matches('#')
    };
    let holders = holders(survey, gone.kind, [name, module], known)?;
    if holders.is_empty() {
        return Ok(Vec::new());
    }
    let family = survey
        .config
        .language_at(survey.root, &gone.file_path)
        .map(|language| language.family());
    let doubted = survey.reader.possible_uses_named(&gone.name)?;
    let doubted = FxHashSet::from_iter(
        doubted
            .iter()
            .map(|site| (site.source_key.file(), site.at.line)),
    );
    let explained = explained_lines(survey, gone)?;
    let is_member = matches!(
        gone.kind,
        NodeKind::Method | NodeKind::Field | NodeKind::Property | NodeKind::EnumMember
    );
    let owner = if is_member {
        gone.label.rsplit('.').nth(1)
    } else {
        None
    };

    let folder = path::parent(&gone.file_path);
    let is_entry = |file: &FileRecord| {
        path::parent(&file.path) == folder && FOLDER_STEMS.contains(&path::stem(&file.path))
    };
    // What lies in a package is not imported by its bare name: `import logging` never meant
    // `app/logging.py`.
    let is_packaged = gone.kind == NodeKind::File
        && !folder.is_empty()
        && module == stem
        && survey.reader.files()?.iter().any(is_entry);

    let in_schema = is_schema(&gone.file_path) && gone.kind != NodeKind::File;
    let mut found = Vec::new();
    for file in holders {
        let holder = survey.definition(NodeKey::new(file, 0))?;
        // Any language may use a schema, and a migration only tells of the past.
        let is_kin = match in_schema {
            true => !is_migration(&holder.file_path),
            false => {
                languages::by_name(&holder.language).map(|language| language.family()) == family
            }
        };
        if !is_kin {
            continue;
        }
        let text = match known.texts.entry(file) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot
                .insert(survey.text(&holder.file_path)?.map(Rc::from))
                .clone(),
        };
        let Some(text) = text.filter(|text| has_word(text, name)) else {
            continue;
        };
        // Where a file has no way to the name, the word is some other thing's.
        let is_near = match owner {
            _ if in_schema => {
                owner.is_none_or(|owner| text.to_lowercase().contains(&owner.to_lowercase()))
            }
            Some(owner) => has_word(&text, owner),
            None => {
                path::parent(&holder.file_path) == folder
                    || [module, path::file_name(folder)]
                        .iter()
                        .any(|word| has_word(&text, word))
            }
        };
        if !is_near && !doubted.iter().any(|(other, _)| *other == file) {
            continue;
        }
        let nodes = survey.reader.nodes_in_file(&holder.file_path)?;
        let code = match known.code.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let Some(extraction) = survey.extract(&holder.file_path, &text)? else {
                    continue;
                };
                slot.insert(without_comments(&extraction, &text))
            }
        };
        let uses = survey.reader.edges_from(holder.key, &[EdgeKind::Imports])?;
        for (line, words) in (1..)
            .zip(code.lines())
            .filter(|(_, words)| has_word(words, name))
        {
            let around = || {
                nodes
                    .iter()
                    .filter(|node| (node.span.start_line..=node.span.end_line).contains(&line))
            };
            let import = around().find(|node| node.kind == NodeKind::Import);
            let is_use = match gone.kind {
                NodeKind::File => import
                    .filter(|import| !is_packaged || import.name != name)
                    .is_some_and(|import| {
                        let lines = import.span.start_line..=import.span.end_line;
                        !uses
                            .iter()
                            .any(|edge| edge.at.is_some_and(|at| lines.contains(&at.line)))
                    }),
                // The name still means something, so only an import of it from this module is lost.
                NodeKind::Export => {
                    import.is_some_and(|import| is_from(import, module, name))
                        && !explained.contains(&(file, line))
                }
                _ if doubted.contains(&(file, line)) => true,
                _ if !is_near || explained.contains(&(file, line)) => false,
                _ if in_schema => true,
                _ if is_member => [".", "->", "::", "#"]
                    .iter()
                    .any(|mark| has_word(words, &format!("{mark}{name}"))),
                _ => import.is_some() || is_code_use(words, name, gone.kind),
            };
            if is_use {
                let within = around()
                    .filter(|node| is_definition(node))
                    .max_by_key(|node| node.span.start_line);
                let within =
                    within.map_or_else(|| holder.clone(), |node| survey.adopt(node.clone()));
                let text = survey
                    .site_text(&holder.file_path, line, 0)?
                    .unwrap_or_default();
                found.push(Remaining {
                    within,
                    line,
                    text,
                    is_near,
                });
            }
        }
    }
    found.sort_by_cached_key(|site| {
        (
            !site.is_near,
            site.within.role,
            site.within.file_path.clone(),
            site.line,
        )
    });
    Ok(found)
}

/// The files that may hold a use. Each name that a file no longer imports is asked about, and many
/// other files have such a name, so those go by who imports from its module.
fn holders(
    survey: &Survey,
    kind: NodeKind,
    [name, module]: [&str; 2],
    known: &mut Known,
) -> Result<FxHashSet<FileId>> {
    if kind != NodeKind::Export {
        let found = Phrase::exact(name).map(|phrase| survey.reader.files_with_phrase(&phrase));
        return Ok(found.transpose()?.unwrap_or_default());
    }
    let imports = match known.imports.entry(module.to_owned()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(slot) => {
            let phrase = Phrase::exact(module);
            let mut nodes = survey
                .reader
                .nodes_with_phrase(Column::Name, phrase.as_slice())?;
            nodes.retain(|node| node.kind == NodeKind::Import);
            slot.insert(nodes)
        }
    };
    let imports = imports.iter().filter(|it| is_from(it, module, name));
    Ok(imports.map(|import| import.key.file()).collect())
}

fn is_from(import: &Node, module: &str, name: &str) -> bool {
    let mut parts = import.name.rsplit(['.', '/', ':']);
    parts.find(|part| !EXTENSIONS.contains(part) && *part != name) == Some(module)
}

/// The files that may have used one that is gone, and of whose text nothing is known.
pub fn users_of_missing(survey: &Survey, file_path: &str) -> Result<Vec<String>> {
    let Some(language) = survey.config.language_of(file_path) else {
        return Ok(Vec::new());
    };
    let gone = ChangedSymbol {
        change: Change::Deleted,
        name: path::file_name(file_path).to_owned(),
        label: file_path.to_owned(),
        kind: NodeKind::File,
        role: survey.role_of_file(file_path),
        file_path: file_path.to_owned(),
        line: 1,
        definition: None,
        old_signature: None,
        was_public: false,
        moved_to: None,
        renamed_to: None,
    };
    let importers = find(survey, &gone, &mut Known::default())?;
    let mut users = Vec::from_iter(importers.iter().map(|site| site.within.file_path.clone()));
    // A class is named after its file, as `Tax` or `TaxRate` is after `Tax.cs` or `tax_rate.rb`, and
    // where it is used without an import, only its name is left.
    let capital = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(
            letters
                .next()
                .map(|it| it.to_ascii_uppercase())
                .into_iter()
                .chain(letters),
        )
    };
    let class = String::from_iter(path::stem(file_path).split('_').map(capital));
    let is_kin =
        |name: &str| languages::by_name(name).is_some_and(|it| it.family() == language.family());
    if !survey.reader.nodes_named(&class)?.iter().any(is_definition)
        && let Some(phrase) = Phrase::exact(&class)
    {
        for file in survey.reader.files_with_phrase(&phrase)? {
            let holder = survey.definition(NodeKey::new(file, 0))?;
            if is_kin(&holder.language)
                && survey
                    .text(&holder.file_path)?
                    .is_some_and(|text| has_word(&text, &class))
            {
                users.push(holder.file_path.clone());
            }
        }
    }
    // The files of one package see each other's names.
    if language.syntax.package_of.is_some() {
        let files = survey.reader.files()?.into_iter();
        let beside = files
            .filter(|it| path::parent(&it.path) == path::parent(file_path) && is_kin(&it.language));
        users.extend(beside.map(|file| file.path));
    }
    Ok(users)
}

/// The lines where the name is a namesake's, by its definition or by an edge.
fn explained_lines(survey: &Survey, gone: &ChangedSymbol) -> Result<FxHashSet<(FileId, u32)>> {
    let mut lines = FxHashSet::default();
    for namesake in survey
        .reader
        .nodes_named(&gone.name)?
        .into_iter()
        .filter(is_definition)
    {
        lines.insert((namesake.key.file(), namesake.span.start_line));
        let sites = survey.reader.sites_to(namesake.key)?;
        lines.extend(sites.iter().map(|(source, at)| (source.file(), at.line)));
    }
    Ok(lines)
}

/// A plain word such as `total` is as likely a local or prose, unless it is called.
fn is_code_use(line: &str, name: &str, kind: NodeKind) -> bool {
    let is_plain = name.chars().all(char::is_lowercase);
    !is_plain || kind != NodeKind::Function || has_word(line, &format!("{name}("))
}
