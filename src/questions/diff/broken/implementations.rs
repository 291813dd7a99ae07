//! Methods and classes that no longer meet their base.

use super::{Broken, Evidence};
use crate::extract::Flags;
use crate::model::{EdgeKind, NodeKey, NodeKind, Result};
use crate::query::survey::{Definition, Survey};
use crate::questions::diff::symbols::Change;

pub fn find(evidence: &Evidence) -> Result<Vec<Broken>> {
    let mut broken = Vec::new();
    for &(method, base) in evidence
        .comparison
        .files
        .iter()
        .flat_map(|it| &it.before.overrides)
    {
        broken.extend(left_behind(evidence, method, base)?);
    }
    let added = evidence
        .symbols
        .iter()
        .filter(|it| it.change == Change::Added && it.kind == NodeKind::Method);
    for method in added.flat_map(|it| &it.definition) {
        broken.extend(lacking(evidence.survey, method)?);
    }
    Ok(broken)
}

/// An override that stayed as it was while its base changed.
fn left_behind(evidence: &Evidence, method: NodeKey, base: NodeKey) -> Result<Option<Broken>> {
    let survey = evidence.survey;
    let Some((was, change)) = evidence
        .former(base)
        .and_then(|was| Some((was, evidence.change_of(was)?)))
    else {
        return Ok(None);
    };
    let method = match evidence.former(method) {
        Some(own)
            if evidence
                .change_of(own)
                .is_some_and(|it| it.change <= Change::Signature) =>
        {
            None
        }
        Some(own) => {
            let namesakes = survey
                .reader
                .nodes_by_qualified_name(&(own.symbol.qualifier.clone() + &own.symbol.name))?;
            namesakes
                .into_iter()
                .find(|it| it.file_path == own.path && it.signature == own.symbol.signature)
        }
        None => survey.reader.node(method)?,
    };
    let Some(method) = method.map(|node| survey.adopt(node)) else {
        return Ok(None);
    };
    let reason = match (&change.renamed_to, &change.definition) {
        (Some(name), _)
            if survey
                .targets(method.key, &[EdgeKind::Overrides])?
                .is_empty() =>
        {
            format!("its base {} was renamed to {name}", was.label())
        }
        (None, Some(base))
            if change.change == Change::Signature
                && !takes_what_base_takes(survey, &method, base)? =>
        {
            format!("its parameters no longer match those of {}", was.label())
        }
        _ => return Ok(None),
    };
    Ok(Some(Broken {
        file_path: method.file_path.clone(),
        line: method.line(),
        reason,
    }))
}

fn takes_what_base_takes(survey: &Survey, method: &Definition, base: &Definition) -> Result<bool> {
    let counts = |of: &Definition| {
        Ok::<_, crate::model::Error>(
            survey
                .written(of)?
                .and_then(|it| it.argument_counts(of.key)),
        )
    };
    let (Some(own), Some(asked)) = (counts(method)?, counts(base)?) else {
        return Ok(true);
    };
    // A constructor is no implementation, and a language may let a function ignore its last arguments.
    let semantics = crate::languages::by_name(&method.language).map(|it| it.semantics);
    let is_constructor = semantics.and_then(|it| it.constructor) == Some(&method.name);
    let may_ignore = semantics.is_some_and(|it| it.may_omit_arguments);
    Ok(is_constructor || own.start() <= asked.end() && (may_ignore || own.end() >= asked.start()))
}

/// The classes that must have a new abstract method, and have none of its name.
fn lacking(survey: &Survey, method: &Definition) -> Result<Vec<Broken>> {
    let (Some(owner), Some(written)) = (survey.owner(method)?, survey.written(method)?) else {
        return Ok(Vec::new());
    };
    let flags = written.flags(method.key);
    let is_demanded = flags.contains(Flags::ABSTRACT)
        || flags.contains(Flags::SIGNATURE) && owner.kind.is_contract();
    let line = survey
        .site_text(&method.file_path, method.line(), 0)?
        .unwrap_or_default();
    let is_optional = line.contains(&format!("{}?", method.name)) || line.contains("optional ");
    if !is_demanded || is_optional {
        return Ok(Vec::new());
    }
    // A decorator may generate those, as Lombok's do.
    let is_accessor = ["get", "set", "is"]
        .iter()
        .any(|start| method.name.starts_with(start));
    let heirs =
        |base: &Definition| survey.sources(base.key, &[EdgeKind::Extends, EdgeKind::Implements]);
    let mut broken = Vec::new();
    for class in survey.closure(&owner, heirs)? {
        if class.kind.is_contract() || class.is_abstract || !heirs(&class)?.is_empty() {
            continue;
        }
        let mut may_have_it = false;
        for holder in survey.supertypes(&class)?.iter().chain([&class]) {
            let is_it =
                |member: &Definition| member.name == method.name && member.key != method.key;
            may_have_it |= survey.members(holder)?.iter().any(is_it)
                || !holder.kind.is_contract()
                    && (is_accessor && !holder.decorators.is_empty()
                        || survey.has_outside_supertype(holder)?);
        }
        if !may_have_it {
            let reason = format!("{} lacks the new {}", class.label(), method.label());
            broken.push(Broken {
                file_path: class.file_path.clone(),
                line: class.line(),
                reason,
            });
        }
    }
    Ok(broken)
}
