//! Code that nothing in the project uses. An agent may delete what is listed, so any doubt spares a symbol.

use rustc_hash::FxHashSet;

use super::files;
use super::impact::exposure;
use super::standing::Role;
use super::survey::{Definition, Survey};
use super::uses::{self, Use};
use crate::model::{EdgeKind, NodeKey, NodeKind, Result, Visibility};
use crate::store::Phrase;

pub const DEFAULT_LIMIT: usize = 50;
/// A name whose words are in more files than this is taken to be mentioned, unread.
const MAX_FILES_READ: usize = 200;

/// Each group is by path and line.
#[derive(Default)]
pub struct Dead {
    pub unused: Vec<Definition>,
    /// Code outside the project may use these.
    pub unused_exports: Vec<Definition>,
    pub only_tested: Vec<Definition>,
}

pub fn find(survey: &Survey, folder: Option<&str>) -> Result<Dead> {
    let possible = FxHashSet::from_iter(survey.reader.possible_names()?);
    let kinds = [NodeKind::Function, NodeKind::Method, NodeKind::Class, NodeKind::Struct];
    let mut dead = Dead::default();
    for file in files::in_folder(survey, folder)? {
        for definition in survey.adopt_all(survey.reader.nodes_of_kinds_in_file(&file.path, &kinds)?) {
            if definition.role != Role::Product || possible.contains(&definition.name) {
                continue;
            }
            let (passing, users): (Vec<_>, Vec<_>) = uses::incoming(survey, &definition)?
                .into_iter()
                .filter(|found| found.other.key != definition.key)
                .partition(|found| matches!(found.edge.kind, EdgeKind::Imports | EdgeKind::Exports));
            if users.iter().any(|found| !found.other.is_test())
                || may_run_unnamed(survey, &definition)?
                || is_mentioned(survey, &definition, &passing, &users)?
            {
                continue;
            }
            match (users.is_empty(), exposure(survey, &definition)?.is_some()) {
                (true, false) => dead.unused.push(definition),
                (true, true) => dead.unused_exports.push(definition),
                (false, false) => dead.only_tested.push(definition),
                // That is what a library's interface looks like.
                (false, true) => {}
            }
        }
    }
    Ok(dead)
}

/// Whether a runtime, a framework or a library may reach it without any code here naming it.
fn may_run_unnamed(survey: &Survey, definition: &Definition) -> Result<bool> {
    let name = definition.name.as_str();
    if !definition.decorators.is_empty()
        || definition.is_abstract
        || matches!(name, "main" | "Main" | "init" | "default" | "constructor")
        || name.ends_with('_')
        || !name.trim_start_matches('#').chars().all(is_identifier_character)
    {
        return Ok(true);
    }
    // A function inside an expression is a value, whose name nothing needs.
    let is_scope = |container: &Definition| {
        container.kind.is_class_like() || matches!(container.kind, NodeKind::Module | NodeKind::Namespace)
    };
    if !survey.containers(definition)?.iter().all(is_scope) {
        return Ok(true);
    }
    if definition.kind != NodeKind::Method {
        // A type is in use if it holds something that is, as one that holds `main` does.
        for member in survey.members(definition)?.iter().filter(|_| definition.kind.is_class_like()) {
            let is_outside = |found: &Use| {
                found.other.file_path != definition.file_path || !definition.lines().contains(&found.line())
            };
            if member.name.eq_ignore_ascii_case("main")
                || !member.decorators.is_empty()
                || uses::incoming(survey, member)?.iter().any(is_outside)
            {
                return Ok(true);
            }
        }
        return Ok(false);
    }
    // Any method but a private one may override, or satisfy, something in a dependency.
    let is_private = definition.visibility == Some(Visibility::Private) || name.starts_with('#');
    let is_bound = survey.owner(definition)?.is_some_and(|owner| owner.kind.is_contract() || owner.name == name);
    Ok(!is_private || is_bound || !uses::bases(survey, definition)?.is_empty())
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Whether its name stands on a line that no known use explains: in a string, a macro or a template, say.
fn is_mentioned(survey: &Survey, definition: &Definition, passing: &[Use], users: &[Use]) -> Result<bool> {
    let Some(phrase) = Phrase::exact(&definition.name) else { return Ok(true) };
    let files = FxHashSet::from_iter(survey.reader.occurrences(&[phrase])?.iter().map(|(key, _)| key.file()));
    if files.len() > MAX_FILES_READ {
        return Ok(true);
    }
    let known = FxHashSet::from_iter(passing.iter().chain(users).map(|found| (found.other.key.file(), found.line())));
    let name = definition.name.trim_start_matches('#');
    for file in files {
        let Some(source) = survey.source(&survey.definition(NodeKey::new(file, 0))?.file_path)? else { continue };
        let is_mention = |line: u32| {
            let text = source.line(line).unwrap_or_default().trim_start();
            let is_own = file == definition.key.file() && definition.lines().contains(&line);
            text.contains(name)
                && !is_own
                && !known.contains(&(file, line))
                && !["//", "# ", "/*", "* "].iter().any(|comment| text.starts_with(comment))
                && text.split(|character| !is_identifier_character(character)).any(|word| word == name)
        };
        if (1..=source.line_count()).any(is_mention) {
            return Ok(true);
        }
    }
    Ok(false)
}
