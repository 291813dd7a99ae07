//! Code that nothing in the project uses. An agent may delete what is listed, so any doubt spares a
//! symbol.

use rustc_hash::FxHashSet;

use super::conventions::Conventions;
use crate::model::{EdgeKind, NodeKind, Result, Visibility};
use crate::query::files;
use crate::query::impact::exposure;
use crate::query::mentions::{self, Mention, is_identifier_character};
use crate::query::standing::Role;
use crate::query::survey::{Definition, Survey};
use crate::query::uses::{self, Use};

pub const USUAL_KINDS: [NodeKind; 4] = [
    NodeKind::Function,
    NodeKind::Method,
    NodeKind::Class,
    NodeKind::Struct,
];
/// Each group is by path and line.
#[derive(Default)]
pub struct Unused {
    pub unused: Vec<Definition>,
    /// Code outside the project may use these.
    pub unused_exports: Vec<Definition>,
    pub only_tested: Vec<Definition>,
}

pub fn find(survey: &Survey, folder: Option<&str>, kinds: &[NodeKind]) -> Result<Unused> {
    let possible = FxHashSet::from_iter(survey.reader.possible_names()?);
    let conventions = Conventions::load(survey);
    let mut dead = Unused::default();
    for file in files::in_folder(survey, folder)? {
        for definition in survey.adopt_all(survey.reader.nodes_of_kinds_in_file(&file.path, kinds)?)
        {
            if definition.role != Role::Product || possible.contains(&definition.name) {
                continue;
            }
            let mut users = uses::incoming(survey, &definition)?;
            users.retain(|found| {
                found.other.key != definition.key
                    && !matches!(found.edge.kind, EdgeKind::Imports | EdgeKind::Exports)
            });
            if users.iter().any(|found| !found.other.is_test())
                || may_run_unnamed(survey, &definition)?
                || conventions.cover(survey, &definition)?
                || is_mentioned(survey, &definition)?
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

/// Whether a line outside it has its name, and is not known to mean something else.
fn is_mentioned(survey: &Survey, definition: &Definition) -> Result<bool> {
    let found = mentions::find(survey, std::slice::from_ref(definition))?;
    let is_outside = |it: &Mention| {
        it.file_path != definition.file_path || !definition.lines().contains(&it.line)
    };
    Ok(found.unread > 0 || found.text.iter().any(is_outside))
}

/// Whether a runtime, a framework or a library may reach it without any code here naming it.
fn may_run_unnamed(survey: &Survey, definition: &Definition) -> Result<bool> {
    let name = definition.name.as_str();
    if !definition.decorators.is_empty()
        || definition.is_abstract
        || name.ends_with('_')
        || !name
            .trim_start_matches('#')
            .chars()
            .all(is_identifier_character)
    {
        return Ok(true);
    }
    // A function inside an expression is a value, whose name nothing needs.
    let is_scope = |container: &Definition| {
        container.kind.is_class_like()
            || matches!(container.kind, NodeKind::Module | NodeKind::Namespace)
    };
    let containers = survey.containers(definition)?;
    if !containers.iter().all(is_scope) {
        return Ok(true);
    }
    if definition.kind != NodeKind::Method {
        for class in containers.iter().chain([definition]) {
            if has_outside_base(survey, class)? {
                return Ok(true);
            }
        }
        // A type is in use if it holds something that is, as one that holds `main` does.
        if !definition.kind.is_class_like() {
            return Ok(false);
        }
        for member in &survey.members(definition)? {
            let is_outside = |found: &Use| {
                found.other.file_path != definition.file_path
                    || !definition.lines().contains(&found.line())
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
    let owner = survey.owner(definition)?;
    let is_bound = owner
        .as_ref()
        .is_some_and(|owner| owner.kind.is_contract() || owner.name == name);
    if is_bound || !uses::bases(survey, definition)?.is_empty() {
        return Ok(true);
    }
    match owner {
        _ if is_private => Ok(false),
        // Python's `_check` is private only by custom, and may override a dependency's.
        Some(owner) if name.starts_with('_') => may_inherit_from_outside(survey, &owner),
        _ => Ok(true),
    }
}

/// Whether an instance of a class may have a base outside the project: its own, or that of a
/// subclass which mixes it in.
fn may_inherit_from_outside(survey: &Survey, class: &Definition) -> Result<bool> {
    let subtypes = survey.closure(class, |base| {
        survey.sources(base.key, &[EdgeKind::Extends, EdgeKind::Implements])
    })?;
    for one in subtypes.iter().chain([class]) {
        if has_outside_base(survey, one)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a class inherits from something outside the project, which may then find it by its type
/// or its name.
fn has_outside_base(survey: &Survey, class: &Definition) -> Result<bool> {
    for ancestor in survey.supertypes(class)?.iter().chain([class]) {
        if ancestor.kind.is_class_like() && survey.has_outside_supertype(ancestor)? {
            return Ok(true);
        }
    }
    Ok(false)
}
