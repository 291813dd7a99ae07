//! Makes `a?.b` a plain access, and writes out the types and names that C# implies.

use crate::extract::{Draft, Twig};

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "conditional_access_expression" => _ = conditional_access(draft, twig),
        "member_access_expression" | "qualified_name" => _ = generic_member(draft, twig),
        "element_access_expression"
        | "argument"
        | "variable_declarator"
        | "return_statement"
        | "arrow_expression_clause" => receivers(draft, twig),
        "parameter_list" | "bracketed_parameter_list" => _ = rest_parameter(draft, twig),
        "variable_declaration" => _ = implied_types(draft, twig),
        "accessor_declaration" if draft.get(twig, "body").is_some() => {
            let name = draft.word("implicit_parameter", "value", twig);
            draft.push(twig, "", name);
        }
        "delegate_declaration" => _ = delegate(draft, twig),
        "declaration_list" => extension_blocks(draft, twig),
        "attribute" => _ = attribute(draft, twig),
        "indexer_declaration" => name(draft, twig, "this[]"),
        "operator_declaration" | "conversion_operator_declaration" | "destructor_declaration" => {
            let heading = draft.source().get(
                draft.range(twig).start
                    ..draft
                        .get(twig, "parameters")
                        .map_or(0, |list| draft.range(list).start),
            );
            let heading = heading.unwrap_or_default();
            let start = heading
                .rfind("operator")
                .or(heading.rfind('~'))
                .unwrap_or(0);
            name(draft, twig, heading[start..].trim());
        }
        _ => {}
    }
}

fn name(draft: &mut Draft, twig: Twig, spelling: &str) {
    let name = draft.word("identifier", spelling, twig);
    draft.retain(twig, |draft, child| draft.field(child) != "name");
    draft.push(twig, "name", name);
}

/// The grammar has `this` and `base` as bare keywords, which no pattern can take for expressions.
fn receivers(draft: &mut Draft, twig: Twig) {
    for child in draft.children(twig) {
        if matches!(draft.kind(child), "this" | "base") {
            draft.set_kind(child, "identifier");
        }
    }
}

/// Puts the tested value where the rest of the chain starts.
fn conditional_access(draft: &mut Draft, twig: Twig) -> Option<()> {
    receivers(draft, twig);
    let [object, chain] = draft.named_children(twig)[..] else {
        return None;
    };
    let mut start = chain;
    while !draft.kind(start).ends_with("_binding_expression") {
        draft.set_range(start, draft.range(object).start..draft.range(start).end);
        start = *draft.named_children(start).first()?;
    }
    let access = match draft.get(start, "name") {
        Some(name) if draft.kind(start) == "member_binding_expression" => draft.node(
            "member_access_expression",
            &[("expression", object), ("name", name)],
        ),
        _ => draft.node(
            "element_access_expression",
            &[("expression", object), ("subscript", start)],
        ),
    };
    draft.replace(start, access);
    if let Some(subscript) = draft.get(start, "subscript") {
        draft.set_kind(subscript, "bracketed_argument_list");
    }
    generic_member(draft, start);
    draft.replace(twig, chain);
    Some(())
}

/// `a.(b<T>)` becomes `(a.b)<T>`.
fn generic_member(draft: &mut Draft, twig: Twig) -> Option<()> {
    receivers(draft, twig);
    let name = draft.get(twig, "name")?;
    let (word, arguments) = (
        draft.child(name, "identifier")?,
        draft.child(name, "type_argument_list")?,
    );
    draft.replace(name, word);
    let generic = draft.node("generic_name", &[("", twig), ("", arguments)]);
    draft.replace(twig, generic);
    Some(())
}

/// The parts of `params T[] rest` lie loose in their list.
fn rest_parameter(draft: &mut Draft, list: Twig) -> Option<()> {
    let (declared, name) = (draft.get(list, "type")?, draft.get(list, "name")?);
    let declared = match draft.kind(declared) {
        "nullable_type" => draft.get(declared, "type")?,
        _ => declared,
    };
    let parameter = draft.node("receiver_parameter", &[("type", declared), ("name", name)]);
    draft.retain(list, |draft, child| draft.kind(child) == "parameter");
    draft.push(list, "", parameter);
    Some(())
}

/// `new()` constructs the type of its variable.
fn implied_types(draft: &mut Draft, declaration: Twig) -> Option<()> {
    let declared = draft.get(declaration, "type")?;
    for declarator in draft.named_children(declaration) {
        if let Some(construction) = draft.child(declarator, "implicit_object_creation_expression") {
            draft.set_kind(construction, "object_creation_expression");
            draft.push(construction, "type", declared);
        }
    }
    Some(())
}

/// A delegate is another name for the type of a function.
fn delegate(draft: &mut Draft, twig: Twig) -> Option<()> {
    let (result, parameters) = (draft.get(twig, "type")?, draft.get(twig, "parameters")?);
    let signature = draft.node(
        "function_pointer_type",
        &[("returns", result), ("parameters", parameters)],
    );
    draft.spell(
        signature,
        &format!("{} => {}", draft.text(parameters), draft.text(result)),
    );
    draft.replace(result, signature);
    draft.retain(twig, |_, child| child != parameters);
    Some(())
}

/// `[Route]` stands for the class `RouteAttribute`. It keeps its written name, and also mentions
/// that class.
fn attribute(draft: &mut Draft, twig: Twig) -> Option<()> {
    let name = draft
        .get(twig, "name")
        .filter(|&name| draft.kind(name) == "identifier")?;
    if !draft.text(name).ends_with("Attribute") {
        let class = draft.word(
            "identifier",
            &format!("{}Attribute", draft.text(name)),
            name,
        );
        draft.push(twig, "alias", class);
    }
    Some(())
}

/// The members of `extension(Crate crate) { … }` become members of the class around, and its methods
/// take `this Crate crate`.
fn extension_blocks(draft: &mut Draft, list: Twig) {
    let is_block = |draft: &Draft, twig| {
        draft.kind(twig) == "class_declaration" && draft.text(twig).starts_with("extension")
    };
    for block in draft.children(list) {
        let (true, Some(body)) = (is_block(draft, block), draft.get(block, "body")) else {
            continue;
        };
        for member in draft.named_children(body) {
            _ = take_receiver(draft, block, member);
            draft.push(list, "", member);
        }
    }
    draft.retain(list, |draft, child| !is_block(draft, child));
}

fn take_receiver(draft: &mut Draft, block: Twig, method: Twig) -> Option<()> {
    let written = draft.child(draft.child(block, "parameter_list")?, "parameter")?;
    let (declared, name, parameters) = (
        draft.get(written, "type")?,
        draft.get(written, "name")?,
        draft.get(method, "parameters")?,
    );
    let (this, is_static) = (
        draft.word("implicit_parameter", "this", written),
        draft.word("modifier", "static", method),
    );
    let receiver = draft.node(
        "parameter",
        &[("", this), ("type", declared), ("name", name)],
    );
    let others = draft.children(parameters);
    draft.set_children(parameters, [receiver].into_iter().chain(others));
    let mut children = draft.children(method);
    if let (Some(generics), None) = (
        draft.child(block, "type_parameter_list"),
        draft.get(method, "type_parameters"),
    ) {
        let place = children.iter().position(|&child| child == parameters)?;
        children.insert(place, draft.in_field("type_parameters", generics));
    }
    draft.set_children(method, [is_static].into_iter().chain(children));
    Some(())
}
