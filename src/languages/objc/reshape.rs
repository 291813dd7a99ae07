//! Joins selectors, makes messages calls, and keeps the macros of a class as its decorators.

use std::ops::Range;

use crate::extract::{Draft, Twig};
use crate::languages::c::annotations::{Tokens, is_macro};

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "method_declaration" | "method_definition" => _ = method(draft, twig),
        "message_expression" => _ = message(draft, twig),
        "selector_expression" => {
            let selector = draft
                .text(twig)
                .split(['(', ')'])
                .nth(1)
                .unwrap_or_default()
                .replace(' ', "");
            let (object, name) = (
                draft.word("identifier", "self", twig),
                draft.word("method_identifier", &selector, twig),
            );
            draft.set_children(twig, [object, name]);
        }
        "class_interface" | "class_implementation" => _ = class(draft, twig),
        "protocol_declaration" => requirements(draft, twig),
        _ => {}
    }
}

/// Gives a method a `name`, which is its selector, and `parameters`. One that a macro exports is
/// named as in JavaScript, and has its selector as an `alias`.
fn method(draft: &mut Draft, twig: Twig) -> Option<()> {
    let (mut selector, mut written) = (String::new(), Vec::new());
    let first = draft.child(twig, "identifier")?;
    let parameters = draft.leaf("parameter_list", draft.range(first));
    for child in draft.named_children(twig) {
        match draft.kind(child) {
            "identifier" if selector.is_empty() || selector.ends_with(':') => {
                selector.push_str(draft.text(child))
            }
            "method_parameter" => {
                selector.push(':');
                written.push(
                    draft
                        .text(child)
                        .trim_start_matches([':', ' '])
                        .replacen('(', "", 1),
                );
                draft.push(parameters, "", child);
            }
            _ => {}
        }
    }
    // A word after the last parameter is an attribute.
    selector.truncate(selector.rfind(':').map_or(selector.len(), |last| last + 1));
    let written: Vec<String> = written
        .iter()
        .map(|one| one.rsplitn(2, ')').collect::<Vec<_>>())
        .map(|parts| {
            format!("{} {}", parts.last().unwrap_or(&"").trim(), parts[0].trim()).replace("* ", "*")
        })
        .collect();
    draft.spell(parameters, &format!("({})", written.join(", ")));
    draft.retain(twig, |draft, child| {
        !matches!(draft.kind(child), "identifier" | "method_parameter")
    });
    draft.push(twig, "parameters", parameters);
    let mut name = draft.word("method_identifier", &selector, first);
    let exported = (!draft.text(twig).starts_with(['-', '+']))
        .then(|| macro_calls(draft, draft.range(twig)).into_iter().next());
    if let Some(call) = exported.flatten() {
        draft.push(twig, "alias", name);
        draft.retain(twig, |draft, child| draft.kind(child) != "method_type");
        let shown = if call.name.contains("REMAP") {
            call.arguments.first().copied()
        } else {
            selector.split(':').next()
        };
        name = draft.word("method_identifier", shown?, first);
        let decorator = call.decorator(draft);
        draft.push(twig, "", decorator);
    }
    draft.push(twig, "name", name);
    Some(())
}

fn message(draft: &mut Draft, twig: Twig) -> Option<()> {
    let (receiver, first, range) = (
        draft.get(twig, "receiver")?,
        draft.get(twig, "method")?,
        draft.range(twig),
    );
    let (arguments, mut selector) = (draft.leaf("argument_list", range.clone()), String::new());
    for child in draft
        .named_children(twig)
        .into_iter()
        .filter(|&child| child != receiver)
    {
        if draft.field(child) == "method" {
            selector.push_str(draft.text(child));
            if draft.source()[draft.range(child).end..]
                .trim_start()
                .starts_with(':')
            {
                selector.push(':');
            }
        } else {
            draft.push(arguments, "", child);
        }
    }
    let is_class = draft.kind(receiver) == "identifier"
        && draft.text(receiver).starts_with(char::is_uppercase);
    let mut whole = if selector == "class" && draft.text(receiver) == "self" {
        receiver
    } else if is_class && matches!(&*selector, "alloc" | "new") {
        let class = draft.leaf("type_identifier", draft.range(receiver));
        draft.node("objc_bridge", &[("type", class)])
    } else {
        let name = draft.word("field_identifier", &selector, first);
        let callee = draft.node(
            "field_expression",
            &[("argument", receiver), ("field", name)],
        );
        draft.node(
            "call_expression",
            &[("function", callee), ("arguments", arguments)],
        )
    };
    // Whoever declares an initialiser, it gives an instance of the class that was allocated.
    if draft.kind(receiver) == "objc_bridge"
        && selector.starts_with("init")
        && let Some(class) = draft.get(receiver, "type")
    {
        whole = draft.node("cast_expression", &[("type", class), ("value", whole)]);
    }
    draft.replace(twig, whole);
    Some(())
}

/// A category becomes a `class_implementation`, since both extend a class. C's declarations move
/// out of either.
fn class(draft: &mut Draft, twig: Twig) -> Option<()> {
    let name = draft.child(twig, "identifier")?;
    let superclass = draft.get(twig, "superclass");
    let heading = draft.source()[draft.range(name).end..]
        .lines()
        .next()
        .unwrap_or_default();
    if superclass.is_none() && heading.split("//").next()?.contains('(') {
        draft.set_kind(twig, "class_implementation");
    }
    let (mut kept, mut outside) = (Vec::new(), Vec::new());
    let (mut gap_start, mut calls) = (draft.range(twig).start, Vec::new());
    for mut child in draft.named_children(twig) {
        calls.extend(macro_calls(draft, gap_start..draft.range(child).start));
        gap_start = draft.range(child).end;
        if draft.kind(child) == "implementation_definition" {
            child = draft
                .named_children(child)
                .first()
                .copied()
                .unwrap_or(child);
        }
        match draft.kind(child) {
            "function_definition"
            | "declaration"
            | "type_definition"
            | "preproc_def"
            | "preproc_function_def" => outside.push(child),
            "parameterized_arguments" => {
                // Before the superclass they are type parameters, and the last after it are
                // protocols.
                let is_generic = superclass.is_some_and(|superclass| child < superclass);
                let is_last = !draft.source()[gap_start..]
                    .trim_start()
                    .starts_with(['<', '(']);
                kept.extend((is_generic || is_last).then(|| {
                    draft.in_field(if is_generic { "parameters" } else { "base" }, child)
                }));
            }
            _ => kept.push(child),
        }
    }
    calls.extend(macro_calls(draft, gap_start..draft.range(twig).end));
    draft.set_children(twig, kept.iter().copied());
    kept.into_iter()
        .for_each(|member| _ = backing_field(draft, twig, member));
    for call in calls {
        let mut decorator = call.decorator(draft);
        if call.name.ends_with("_PROPERTY")
            && let Some(property) = call.arguments.first()
        {
            let name = draft.word("identifier", property, decorator);
            decorator = draft.node(
                "property_implementation",
                &[("name", name), ("", decorator)],
            );
        }
        draft.push(twig, "", decorator);
    }
    if !outside.is_empty() {
        outside.push(draft.copy(twig));
        draft.set_kind(twig, "declaration_list");
        draft.set_children(twig, outside);
    }
    Some(())
}

/// A property `title` brings the variable `_title`.
fn backing_field(draft: &mut Draft, class: Twig, property: Twig) -> Option<()> {
    if draft.kind(property) != "property_declaration" {
        return None;
    }
    let declaration = draft.child(property, "struct_declaration")?;
    let declarator = draft.child(declaration, "struct_declarator")?;
    let mut name = *draft.named_children(declarator).first()?;
    while let Some(inner) = draft.get(name, "declarator") {
        name = inner;
    }
    let declared = draft
        .named_children(declaration)
        .into_iter()
        .find(|&child| draft.kind(child) != "type_qualifier")?;
    let name = draft.word("identifier", &format!("_{}", draft.text(name)), name);
    let field = draft.node("atdef_field", &[("type", declared), ("name", name)]);
    draft.push(class, "", field);
    Some(())
}

/// A protocol's methods have no bodies to wait for, so they are symbols themselves.
fn requirements(draft: &mut Draft, protocol: Twig) {
    let mut waiting = draft.named_children(protocol).into_vec();
    while let Some(twig) = waiting.pop() {
        match draft.kind(twig) {
            "method_declaration" => draft.set_kind(twig, "method_definition"),
            "property_declaration" => {}
            _ => waiting.extend(draft.named_children(twig)),
        }
    }
}

struct MacroCall<'t> {
    name: &'t str,
    /// The first word of each.
    arguments: Vec<&'t str>,
    range: Range<usize>,
}

/// The macros with arguments in a part of the text, as it was before the mask. One in a body ends
/// the search.
fn macro_calls<'t>(draft: &Draft<'t>, range: Range<usize>) -> Vec<MacroCall<'t>> {
    let tokens = Tokens::new(draft.source().get(range.clone()).unwrap_or_default());
    let names = (0..tokens.ranges.len()).take_while(|&index| tokens.get(index) != "{");
    let call = |index: usize| {
        let end = tokens.macro_end(index);
        let arguments = (index + 2..end).filter(|&at| at == index + 2 || tokens.get(at - 1) == ",");
        MacroCall {
            name: tokens.get(index),
            arguments: arguments.map(|at| tokens.get(at)).collect(),
            range: range.start + tokens.ranges[index].start..range.start + tokens.ranges[end].end,
        }
    };
    names
        .filter(|&index| is_macro(tokens.get(index)) && tokens.get(index + 1) == "(")
        .map(call)
        .collect()
}

impl MacroCall<'_> {
    /// Its arguments are strings, as the macro makes them.
    fn decorator(&self, draft: &mut Draft) -> Twig {
        let decorator = draft.leaf("attribute", self.range.clone());
        let name = draft.word("identifier", self.name, decorator);
        draft.push(decorator, "name", name);
        for argument in &self.arguments {
            let text = draft.word("string_content", argument, decorator);
            let literal = draft.node("string_literal", &[("", text)]);
            draft.push(decorator, "", literal);
        }
        decorator
    }
}
