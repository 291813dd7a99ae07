//! Gives tags the shapes that `reshape.rs` gives the same things in script.

use super::reshape::{self as script, Attributes, add_type, attribute, declare, unquoted};
use crate::extract::{Draft, Twig, Twigs};

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match (draft.kind(twig), tag_name(draft, twig).as_str()) {
        ("program", _) => _ = component(draft, twig),
        ("cf_function_tag", _) => function(draft, twig),
        ("cf_selfclose_tag", "cfargument") => {
            declare(draft, twig, "assignment_pattern", &attributes(draft, twig))
        }
        ("cf_selfclose_tag", "cfproperty") => {
            declare(draft, twig, "pair_pattern", &attributes(draft, twig))
        }
        ("cf_selfclose_tag", "cfinclude") => {
            if let Some(template) = attribute(&attributes(draft, twig), "template") {
                draft.set_kind(twig, "import_specifier");
                draft.push(twig, "source", template);
            }
        }
        ("cf_tag", "cfinterface") => script::component(
            draft,
            twig,
            &attributes(draft, twig),
            draft.named_children(twig),
            true,
        ),
        ("cf_start_tag" | "cf_start_tag_with_selfclose", "cfinvoke") => _ = invoke(draft, twig),
        _ => script::reshape(draft, twig),
    }
}

fn tag_name(draft: &Draft, twig: Twig) -> String {
    let written = draft.text(twig).strip_prefix('<').unwrap_or_default();
    written
        .split(|next: char| !next.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

fn attributes<'t>(draft: &Draft<'t>, tag: Twig) -> Attributes<'t> {
    let children = draft
        .named_children(draft.child(tag, "cf_start_tag").unwrap_or(tag))
        .into_iter();
    let listed = children.flat_map(|child| match draft.kind(child) {
        "cf_tag_attributes" => draft.named_children(child),
        _ => Twigs::from_slice(&[child]),
    });
    let pair = |child| match draft.named_children(child)[..] {
        [name, value] if draft.kind(child) == "cf_attribute" => Some((draft.text(name), value)),
        _ => None,
    };
    listed.filter_map(pair).collect()
}

/// The grammar leaves a component's members beside its tags.
fn component(draft: &mut Draft, program: Twig) -> Option<()> {
    let mut children = draft.named_children(program);
    let place = children
        .iter()
        .position(|&child| draft.kind(child) == "cf_component_open_tag")?;
    let (tag, end) = (children[place], draft.range(*children.last()?).end);
    draft.set_range(tag, draft.range(tag).start..end);
    script::component(
        draft,
        tag,
        &attributes(draft, tag),
        children.drain(place + 1..).collect(),
        false,
    );
    draft.set_children(program, children);
    Some(())
}

fn function(draft: &mut Draft, tag: Twig) {
    let (parameters, body): (Twigs, Twigs) = draft
        .named_children(tag)
        .into_iter()
        .partition(|&child| draft.kind(child) == "assignment_pattern");
    declare(draft, tag, "function_declaration", &attributes(draft, tag));
    let names: Vec<&str> = parameters
        .iter()
        .filter_map(|&one| Some(unquoted(draft, draft.get(one, "name")?)))
        .collect();
    let list = draft.word("formal_parameters", &format!("({})", names.join(", ")), tag);
    draft.set_children(list, parameters);
    draft.push(tag, "parameters", list);
    body.into_iter().for_each(|child| draft.adopt(tag, child));
}

/// A call of a method, on the component that is named or else on this one.
fn invoke(draft: &mut Draft, tag: Twig) -> Option<()> {
    let attributes = attributes(draft, tag);
    let method = attribute(&attributes, "method").filter(|&method| {
        !draft.text(method).contains('#') && !unquoted(draft, method).is_empty()
    })?;
    if let Some(component) =
        attribute(&attributes, "component").or(attribute(&attributes, "webservice"))
    {
        let object = draft.leaf("parenthesized_expression", draft.range(component));
        add_type(draft, object, "type", component);
        draft.push(tag, "object", object);
    }
    draft.push(tag, "name", method);
    Some(())
}
