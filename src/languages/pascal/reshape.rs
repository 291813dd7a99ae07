//! Flattens routines, and declares what Pascal implies: `Result`, a default property, and the scope
//! of `with`.

use super::forms;
use crate::extract::{Draft, Twig};

/// The method that indexing an object runs.
pub const DEFAULT_PROPERTY: &str = "Default_";

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "root" if forms::is_form(draft.source()) => forms::build(draft, twig),
        "unit" => _ = unit(draft, twig),
        "declUses" => uses(draft, twig),
        "declProc" => _ = heading(draft, twig),
        "defProc" => _ = routine(draft, twig),
        "lambda" => _ = result(draft, twig),
        "declArg" => default_flag(draft, twig),
        "declSection" => section(draft, twig),
        "declProp" => _ = default_property(draft, twig),
        "declIntf" => {
            for method in draft.named_children(twig) {
                let keyword = draft.leaf("kAbstract", draft.range(method));
                let attribute = draft.node("procAttribute", &[("", keyword)]);
                if draft.kind(method) == "declProc" {
                    draft.push(method, "attribute", attribute);
                }
            }
        }
        "assignment" => {
            let target = draft
                .get(twig, "lhs")
                .filter(|&target| draft.kind(target) == "identifier");
            target
                .into_iter()
                .for_each(|target| draft.set_kind(target, "label"));
        }
        "literalString" if is_character(draft.text(twig)) => draft.set_kind(twig, "literalChar"),
        "with" => _ = with(draft, twig),
        _ => {}
    }
}

fn is_character(literal: &str) -> bool {
    literal.len() == 3 && literal.starts_with('\'')
        || literal.rfind('#') == Some(0) && !literal.contains('\'')
}

/// A unit's dotted name is one name, so its dots become something that no path is split at.
fn whole_name(draft: &mut Draft, name: Twig) -> Twig {
    draft.word("identifier", &draft.text(name).replace('.', "-"), name)
}

fn unit(draft: &mut Draft, twig: Twig) -> Option<()> {
    let name = draft.child(twig, "moduleName")?;
    let alias = whole_name(draft, name);
    let declaration = draft.node("declLabel", &[("name", name), ("entity", alias)]);
    draft.set_range(declaration, draft.range(twig).start..draft.range(name).end);
    draft.replace(name, declaration);
    Some(())
}

/// Each unit is an import of its own. A later one hides an earlier, so it is searched first.
fn uses(draft: &mut Draft, twig: Twig) {
    let mut imports = Vec::new();
    for name in draft
        .named_children(twig)
        .into_iter()
        .rev()
        .filter(|&name| draft.kind(name) == "moduleName")
        .collect::<Vec<_>>()
    {
        let path = whole_name(draft, name);
        let (all, own) = (
            draft.node("kUses", &[("", path)]),
            draft.node("kUnit", &[("", path)]),
        );
        imports.push(draft.node("declUses", &[("name", name), ("", all), ("", own)]));
    }
    draft.set_kind(twig, "statements");
    draft.set_children(twig, imports);
}

/// Parts `TClass<T>.Method<U>` into an `entity`, a `name` and lists of type parameters.
fn heading(draft: &mut Draft, twig: Twig) -> Option<()> {
    let mut name = draft.get(twig, "name")?;
    draft.retain(twig, |draft, child| draft.field(child) != "name");
    if draft.kind(name) == "genericTpl" {
        draft.push(twig, "", draft.get(name, "args")?);
        name = draft.get(name, "entity")?;
    }
    if let Some(owner) = draft.get(name, "lhs") {
        draft.push(twig, "entity", owner);
        name = draft.get(name, "rhs")?;
    }
    draft.push(twig, "name", name);
    if let Some(keyword) = draft.child(twig, "kConstructor") {
        let own = draft.word("kConstructor", "", keyword);
        draft.push(twig, "type", own);
    }
    Some(())
}

/// A body takes over the parts of its heading.
fn routine(draft: &mut Draft, twig: Twig) -> Option<()> {
    let heading = draft.get(twig, "header")?;
    let rest = draft
        .children(twig)
        .into_iter()
        .filter(|&child| child != heading);
    draft.set_children(twig, draft.children(heading).into_iter().chain(rest));
    // A bare `inherited` runs the method of the same name, with the same arguments.
    let (name, mut waiting) = (draft.get(twig, "name")?, vec![draft.get(twig, "body")?]);
    while let Some(next) = waiting.pop() {
        let inner = draft.named_children(next);
        if draft.kind(next) == "inherited" && inner.len() == 1 {
            let name = draft.word("identifier", draft.text(name), next);
            draft.push(next, "", name);
            let arguments = draft.leaf("exprArgs", draft.range(next));
            for parameter in draft
                .get(twig, "args")
                .map(|list| draft.named_children(list))
                .unwrap_or_default()
            {
                for name in draft.named_children(parameter) {
                    if draft.field(name) == "name" {
                        draft.push(arguments, "", name);
                    }
                }
            }
            let call = draft.node("exprCall", &[("entity", next), ("args", arguments)]);
            draft.set_range(call, draft.range(next));
            draft.replace(next, call);
        } else {
            waiting.extend(inner);
        }
    }
    result(draft, twig)
}

fn result(draft: &mut Draft, routine: Twig) -> Option<()> {
    let declared = draft
        .get(routine, "type")
        .filter(|&declared| draft.kind(declared) != "kConstructor")?;
    let name = draft.word("identifier", "Result", declared);
    let variable = draft.node("declVar", &[("name", name), ("type", declared)]);
    draft.set_children(
        routine,
        std::iter::once(variable).chain(draft.children(routine)),
    );
    Some(())
}

/// A default is a constant, of which only the presence matters.
fn default_flag(draft: &mut Draft, parameter: Twig) {
    if let Some(&value) = draft
        .get(parameter, "defaultValue")
        .map(|default| draft.named_children(default))
        .unwrap_or_default()
        .last()
    {
        draft.push(parameter, "value", value);
    }
}

/// Gives each member its section's visibility. `private` does not stop a unit's own classes from
/// overriding.
fn section(draft: &mut Draft, twig: Twig) {
    let children = draft.named_children(twig);
    let is_visibility = |&&child: &&Twig| {
        matches!(
            draft.kind(child),
            "kPublic" | "kPublished" | "kProtected" | "kPrivate"
        )
    };
    let Some(&visibility) = children.iter().find(is_visibility) else {
        return;
    };
    for member in children {
        let is_virtual = draft.text(member).to_ascii_lowercase().contains("virtual;")
            && draft.kind(visibility) == "kPrivate";
        if matches!(draft.kind(member), "declProc" | "declField" | "declProp") && !is_virtual {
            draft.push(member, "operator", visibility);
        }
    }
}

fn default_property(draft: &mut Draft, property: Twig) -> Option<()> {
    let attribute = draft.get(property, "attribute")?;
    let (keyword, declared) = (
        draft.child(attribute, "kDefault")?,
        draft.get(property, "type")?,
    );
    let name = draft.word("identifier", DEFAULT_PROPERTY, keyword);
    let method = draft.node("declPropArgs", &[("name", name), ("type", declared)]);
    let both = draft.node("statements", &[("", property), ("", method)]);
    draft.replace(property, both);
    Some(())
}

/// `with a, b do` is one `with` inside another. Each is an unnamed subtype of its value's type,
/// around its body.
fn with(draft: &mut Draft, twig: Twig) -> Option<()> {
    let mut body = draft.get(twig, "body")?;
    for entity in draft.named_children(twig).into_iter().rev() {
        if draft.field(entity) == "entity" {
            let (class, block) = (
                draft.node("kWith", &[("", entity)]),
                draft.node("block", &[("", body)]),
            );
            body = draft.node("with", &[("type", class), ("body", block)]);
        }
    }
    draft.replace(twig, body);
    Some(())
}
