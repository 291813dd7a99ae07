//! Puts declarations into the few shapes that the query knows, in kinds of node that both grammars
//! have:
//!
//! - a type is a `path`, and a parameter an `assignment_pattern` with a `type`, a `left` and a
//!   `right`;
//! - a component is an `object_pattern` inside a `namespace_import`, with its base in `source` and
//!   interfaces in `alias`;
//! - a property is a `pair_pattern`, and an included template an `import_specifier`.

use crate::extract::{Draft, Twig, Twigs};
use crate::model::path;

const BUILT_IN_TYPES: &str = "any array binary boolean component date function guid numeric query string struct uuid void xml";

/// A declaration's attributes, by name.
pub type Attributes<'t> = Vec<(&'t str, Twig)>;

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "member_expression" => _ = drop_scope(draft, twig),
        "assignment_expression" => {
            let target = draft
                .get(twig, "left")
                .map_or("", |target| draft.text(target))
                .split_once('.');
            if target.is_some_and(|(scope, name)| {
                scope.eq_ignore_ascii_case("local") && !name.contains(['.', '['])
            }) {
                draft.set_kind(twig, "object_assignment_pattern");
            }
        }
        "arguments" => {
            for argument in draft.named_children(twig) {
                if draft.kind(argument) == "assignment_expression" {
                    draft.set_kind(argument, "cf_pair");
                }
            }
        }
        "new_expression" => {
            _ = draft
                .get(twig, "constructor")
                .map(|name| add_type(draft, twig, "type", name))
        }
        "call_expression" => _ = created_object(draft, twig),
        "formal_parameters" => group_parameters(draft, twig),
        "function_declaration" => {
            let is_result = |&child: &Twig| {
                draft.field(child).is_empty() && matches!(draft.kind(child), "identifier" | "path")
            };
            if let Some(result) = draft.named_children(twig).into_iter().find(is_result) {
                draft.retain(twig, |_, child| child != result);
                add_type(draft, twig, "type", result);
            }
            // What follows the parameters is no code.
            draft.retain(twig, |draft, child| {
                draft.kind(child) != "assignment_expression"
            });
        }
        "property_declaration" => {
            let mut attributes = script_attributes(draft, twig);
            attributes.extend(
                ["name", "type"]
                    .into_iter()
                    .filter_map(|field| Some((field, draft.get(twig, field)?))),
            );
            declare(draft, twig, "pair_pattern", &attributes);
        }
        "component" => {
            let members = draft
                .get(twig, "body")
                .map(|body| draft.named_children(body))
                .unwrap_or_default();
            let is_interface = draft
                .text(twig)
                .get(..9)
                .is_some_and(|word| word.eq_ignore_ascii_case("interface"));
            component(
                draft,
                twig,
                &script_attributes(draft, twig),
                members,
                is_interface,
            );
        }
        _ => {}
    }
}

pub fn attribute(attributes: &Attributes, name: &str) -> Option<Twig> {
    attributes
        .iter()
        .find(|attribute| attribute.0.eq_ignore_ascii_case(name))
        .map(|attribute| attribute.1)
}

fn script_attributes<'t>(draft: &Draft<'t>, twig: Twig) -> Attributes<'t> {
    let pair = |child| match draft.named_children(child)[..] {
        [name, value] if draft.kind(child) == "component_attribute" => {
            Some((draft.text(name), value))
        }
        _ => None,
    };
    draft
        .named_children(twig)
        .into_iter()
        .filter_map(pair)
        .collect()
}

pub fn unquoted<'t>(draft: &Draft<'t>, twig: Twig) -> &'t str {
    draft.text(twig).trim_matches(['"', '\''])
}

/// Adds each type that a node lists, unless it is computed. A built-in one is an `undefined`.
pub fn add_type(draft: &mut Draft, parent: Twig, field: &str, written: Twig) {
    for name in unquoted(draft, written)
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty() && !name.contains('#'))
    {
        let is_built_in = BUILT_IN_TYPES
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(name));
        let path = draft.word(
            if is_built_in { "undefined" } else { "path" },
            name,
            written,
        );
        draft.push(parent, field, path);
    }
}

/// Makes a node a declaration with nothing but what its attributes say.
pub fn declare(draft: &mut Draft, twig: Twig, kind: &str, attributes: &Attributes) {
    draft.set_kind(twig, kind);
    draft.set_children(twig, []);
    for (name, field, kind) in [
        ("name", "name", "identifier"),
        ("access", "", "access_type"),
        ("hint", "label", "string_fragment"),
    ] {
        if let Some(value) = attribute(attributes, name) {
            let word = draft.word(kind, unquoted(draft, value), value);
            draft.push(twig, field, word);
        }
    }
    for (name, field) in [
        ("type", "type"),
        ("returntype", "type"),
        ("extends", "source"),
        ("implements", "alias"),
    ] {
        attribute(attributes, name)
            .into_iter()
            .for_each(|value| add_type(draft, twig, field, value));
    }
}

pub fn component(
    draft: &mut Draft,
    twig: Twig,
    attributes: &Attributes,
    members: Twigs,
    is_interface: bool,
) {
    declare(draft, twig, "object_pattern", attributes);
    draft.retain(twig, |draft, child| draft.field(child) != "name");
    let name = draft.word("identifier", path::stem(draft.path()), twig);
    draft.push(twig, if is_interface { "key" } else { "name" }, name);
    members
        .into_iter()
        .for_each(|member| draft.adopt(twig, member));
    let export = draft.node("namespace_import", &[("value", twig)]);
    draft.replace(twig, export);
}

/// `local.x` and `arguments.x` are `x`, and `variables` holds what `this` does.
fn drop_scope(draft: &mut Draft, twig: Twig) -> Option<()> {
    let (object, name) = (draft.get(twig, "object")?, draft.get(twig, "property")?);
    match draft.text(object).to_ascii_lowercase().as_str() {
        "local" | "arguments" => {
            draft.set_kind(twig, "identifier");
            draft.set_children(twig, []);
            draft.spell(twig, draft.text(name));
        }
        "variables" => draft.spell(object, "this"),
        _ => {}
    }
    Some(())
}

/// `createObject("component", "a.B")` is a value of that type.
fn created_object(draft: &mut Draft, call: Twig) -> Option<()> {
    let function = draft.text(draft.get(call, "function")?);
    if !function.eq_ignore_ascii_case("createObject") {
        return None;
    }
    let list = draft.get(call, "arguments")?;
    let name = match draft.named_children(list)[..] {
        [kind, name] if unquoted(draft, kind).eq_ignore_ascii_case("component") => name,
        [name] => name,
        _ => return None,
    };
    (draft.kind(name) == "string").then(|| add_type(draft, call, "type", name))
}

/// The grammar leaves types and names side by side, and takes a name without a type for a type.
fn group_parameters(draft: &mut Draft, list: Twig) {
    let mut written = draft.named_children(list);
    written.retain(|child| {
        matches!(
            draft.kind(*child),
            "parameter_type" | "identifier" | "assignment_pattern"
        )
    });
    let (mut parameters, mut declared) = (Twigs::new(), None);
    for (index, &child) in written.iter().enumerate() {
        let gap = written.get(index + 1).and_then(|&next| {
            draft
                .source()
                .get(draft.range(child).end..draft.range(next).start)
        });
        if draft.kind(child) == "parameter_type" && gap.is_some_and(|gap| !gap.contains(',')) {
            declared = Some(child);
            continue;
        }
        let parameter = if draft.kind(child) == "assignment_pattern" {
            child
        } else {
            let name = draft.leaf("identifier", draft.range(child));
            draft.node("assignment_pattern", &[("left", name)])
        };
        declared
            .take()
            .into_iter()
            .for_each(|declared| add_type(draft, parameter, "type", declared));
        parameters.push(parameter);
    }
    draft.set_children(list, parameters);
}
