//! Gives every function one flat shape, nests paths to the left, and spells out the constructions
//! that are implied.

use crate::extract::{Draft, Twig};

/// A longer path is left as it is, which bounds the work of turning it round.
const PATH_LIMIT: usize = 400;
const GENERICS: [&str; 3] = ["template_type", "template_function", "template_method"];

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "qualified_identifier" => path(draft, twig),
        "operator_name" => draft.spell(twig, &draft.text(twig).replace(' ', "")),
        "function_definition" => _ = function(draft, twig),
        "template_declaration" => template(draft, twig),
        "field_declaration_list" => members(draft, twig),
        "translation_unit" | "declaration_list" => free_functions(draft, twig),
        "namespace_definition" if draft.get(twig, "name").is_none() => hide_functions(draft, twig),
        "compound_statement" | "for_statement" => draft
            .children(twig)
            .into_iter()
            .for_each(|child| local_object(draft, child)),
        "declaration" => constructions(draft, twig),
        "call_expression" => _ = factory(draft, twig),
        "parameter_list"
            if draft
                .text(twig)
                .trim_end_matches([')', ' '])
                .ends_with("...") =>
        {
            let rest = draft.leaf("variadic_parameter_declaration", draft.range(twig));
            draft.push(twig, "", rest);
        }
        _ => {}
    }
}

/// `a::(b::c<T>)` becomes `((a::b)::c)<T>`. A path from the root starts at an empty
/// `nested_namespace_specifier`.
fn path(draft: &mut Draft, twig: Twig) {
    let range = draft.range(twig);
    if range.len() >= PATH_LIMIT {
        return;
    }
    let Some(name) = draft.get(twig, "name") else {
        return;
    };
    let scope = draft
        .get(twig, "scope")
        .unwrap_or_else(|| draft.leaf("nested_namespace_specifier", range.start..range.start));
    let whole = qualify(draft, scope, name);
    draft.replace(twig, whole);
}

fn qualify(draft: &mut Draft, scope: Twig, name: Twig) -> Twig {
    let kind = draft.kind(name);
    match (
        draft.get(name, "scope"),
        draft.get(name, "name"),
        draft.get(name, "arguments"),
    ) {
        (_, Some(inner), Some(arguments)) if GENERICS.contains(&kind) => {
            let inner = qualify(draft, scope, inner);
            draft.node(kind, &[("name", inner), ("arguments", arguments)])
        }
        (Some(inner), Some(last), _) => {
            let inner = qualify(draft, scope, inner);
            draft.node(kind, &[("scope", inner), ("name", last)])
        }
        _ => match draft.named_children(name)[..] {
            [inner] if kind == "dependent_name" => qualify(draft, scope, inner),
            _ => draft.node("qualified_identifier", &[("scope", scope), ("name", name)]),
        },
    }
}

/// What a declarator declares, under its pointers and references.
fn peeled(draft: &Draft, mut declarator: Twig) -> Option<Twig> {
    while matches!(
        draft.kind(declarator),
        "pointer_declarator" | "reference_declarator" | "attributed_declarator"
    ) {
        declarator = draft
            .get(declarator, "declarator")
            .or(draft.named_children(declarator).first().copied())?;
    }
    Some(declarator)
}

/// Makes a definition or a prototype a `function_definition` with a `scope`, a `name` and
/// `parameters` of its own.
/// A constructor's name becomes a `type_identifier`.
fn function(draft: &mut Draft, twig: Twig) -> Option<()> {
    let declarator = peeled(draft, draft.get(twig, "declarator")?)?;
    let is_function = draft.kind(declarator) == "function_declarator";
    let mut name = if is_function {
        draft.get(declarator, "declarator")?
    } else {
        declarator
    };
    if GENERICS.contains(&draft.kind(name)) {
        name = draft.get(name, "name")?;
    }
    let mut scope = draft.get(name, "scope");
    if scope.is_some() {
        name = draft.get(name, "name")?;
    }
    let mut result = draft.get(twig, "type");
    let mut parameters = match draft.kind(name) {
        "operator_cast" => {
            result = draft.get(name, "type");
            name = draft.word(
                "operator_name",
                draft.text(name).split('(').next()?.trim(),
                name,
            );
            None
        }
        "parenthesized_declarator" => return None,
        _ if is_function => Some(draft.get(declarator, "parameters")?),
        _ => return None,
    };
    if let Some(trailing) = draft.child(declarator, "trailing_return_type") {
        result = draft.child(trailing, "type_descriptor");
    }
    let written = draft.text(name);
    if result.is_none() && draft.kind(name) == "identifier" {
        draft.set_kind(name, "type_identifier");
    }
    // A test is named by its macro's last argument, and is a member of its fixture.
    if let Some(&[suite, test]) = parameters.map(|list| draft.named_children(list)).as_deref()
        && result.is_none()
        && matches!(
            written,
            "TEST" | "TEST_F" | "TEST_P" | "TYPED_TEST" | "TYPED_TEST_P"
        )
    {
        name = draft.leaf("statement_identifier", draft.range(test));
        scope = Some(draft.leaf("type_identifier", draft.range(suite)));
        parameters = None;
    }
    if let Some(qualifier) = draft.child(declarator, "type_qualifier") {
        let word = draft.word("access_specifier", draft.text(qualifier), qualifier);
        draft.push(twig, "", word);
    }
    if draft.get(twig, "default_value").is_some() {
        let pure = draft.leaf("pure_virtual_clause", draft.range(name));
        draft.push(twig, "", pure);
    }
    draft.retain(twig, |draft, child| {
        !matches!(draft.field(child), "declarator" | "type" | "default_value")
    });
    draft.set_kind(twig, "function_definition");
    for (field, part) in [
        ("type", result),
        ("scope", scope),
        ("name", Some(name)),
        ("parameters", parameters),
    ] {
        part.into_iter()
            .for_each(|part| draft.push(twig, field, part));
    }
    Some(())
}

/// A template's parameters belong to what it declares.
fn template(draft: &mut Draft, twig: Twig) {
    let (Some(parameters), Some(&inner)) = (
        draft.get(twig, "parameters"),
        draft.named_children(twig).last(),
    ) else {
        return;
    };
    if matches!(
        draft.kind(inner),
        "function_definition"
            | "declaration"
            | "class_specifier"
            | "struct_specifier"
            | "alias_declaration"
    ) {
        let range = draft.range(twig);
        draft.push(inner, "template_parameters", parameters);
        draft.replace(twig, inner);
        draft.set_range(twig, range);
    }
}

/// A list's declarations, with those under its `#if`s, in order.
fn declarations(draft: &Draft, list: Twig) -> Vec<Twig> {
    let (mut found, mut waiting) = (Vec::new(), vec![list]);
    while let Some(twig) = waiting.pop() {
        if twig == list
            || ["preproc_if", "preproc_el"]
                .iter()
                .any(|start| draft.kind(twig).starts_with(start))
        {
            waiting.extend(draft.named_children(twig).into_iter().rev());
        } else {
            found.push(twig);
        }
    }
    found
}

fn members(draft: &mut Draft, list: Twig) {
    let mut access = None;
    for member in declarations(draft, list) {
        match draft.kind(member) {
            "access_specifier" => access = Some(member),
            "declaration" | "field_declaration" | "function_definition" => {
                function(draft, member);
                // A private virtual function is overridden all the same, which `private` would
                // deny.
                let is_virtual = |access: &Twig| {
                    let heading = draft.text(member).split('{').next().unwrap_or_default();
                    draft.text(*access) == "private"
                        && (heading.contains("virtual ") || heading.contains(" override"))
                };
                access
                    .filter(|access| !is_virtual(access))
                    .into_iter()
                    .for_each(|access| draft.push(member, "", access));
            }
            _ => {}
        }
    }
}

/// Outside a class, a function without a result is no constructor: a macro has declared it, or
/// hides its result.
fn free_functions(draft: &mut Draft, list: Twig) {
    for function in declarations(draft, list) {
        let is_free =
            draft.kind(function) == "function_definition" && draft.get(function, "scope").is_none();
        let Some(name) = draft
            .get(function, "name")
            .filter(|&name| is_free && draft.kind(name) == "type_identifier")
        else {
            continue;
        };
        let is_macro = !draft.text(name).contains(char::is_lowercase);
        draft.set_kind(
            name,
            if is_macro {
                "preproc_directive"
            } else {
                "identifier"
            },
        );
    }
}

/// What an unnamed namespace holds is as good as `static`.
fn hide_functions(draft: &mut Draft, namespace: Twig) {
    for declaration in draft
        .get(namespace, "body")
        .map(|body| declarations(draft, body))
        .unwrap_or_default()
    {
        if matches!(
            draft.kind(declaration),
            "function_definition" | "declaration"
        ) && draft.get(declaration, "scope").is_none()
        {
            let keyword = draft.word("storage_class_specifier", "static", declaration);
            draft.push(declaration, "", keyword);
        }
    }
}

/// In a body, `Lock lock(mutex);` makes an object, though the grammar reads a prototype.
fn local_object(draft: &mut Draft, twig: Twig) {
    if draft.kind(twig) != "declaration" {
        return;
    }
    let Some(declarator) = draft.get(twig, "declarator") else {
        return;
    };
    let name = draft
        .get(declarator, "declarator")
        .filter(|&name| draft.kind(name) == "identifier");
    let (Some(name), Some(parameters)) = (name, draft.get(declarator, "parameters")) else {
        return;
    };
    let arguments = draft.leaf("argument_list", draft.range(parameters));
    for parameter in draft.named_children(parameters) {
        let written = draft.get(parameter, "type").unwrap_or(parameter);
        let mut value = draft.copy(written);
        if draft.kind(value) == "type_identifier" {
            draft.set_kind(value, "identifier");
        }
        if draft
            .get(parameter, "declarator")
            .is_some_and(|rest| draft.text(rest) == "()")
        {
            let none = draft.leaf("argument_list", draft.range(parameter));
            value = draft.node(
                "call_expression",
                &[("function", value), ("arguments", none)],
            );
        }
        draft.push(arguments, "", value);
    }
    let object = draft.node(
        "init_declarator",
        &[("declarator", name), ("value", arguments)],
    );
    draft.replace(declarator, object);
    constructions(draft, twig);
}

/// `Point p(1, 2);` and `Point p{1, 2};` call a constructor.
fn constructions(draft: &mut Draft, twig: Twig) {
    let is_class = |&class: &Twig| {
        matches!(
            draft.kind(class),
            "type_identifier" | "qualified_identifier" | "template_type"
        )
    };
    let Some(class) = draft.get(twig, "type").filter(is_class) else {
        return;
    };
    for declarator in draft.named_children(twig) {
        let (Some(name), Some(value)) = (
            draft.get(declarator, "declarator"),
            draft.get(declarator, "value"),
        ) else {
            continue;
        };
        if matches!(draft.kind(name), "identifier" | "qualified_identifier")
            && matches!(draft.kind(value), "argument_list" | "initializer_list")
        {
            let construction =
                draft.node("new_expression", &[("type", class), ("arguments", value)]);
            draft.replace(value, construction);
        }
    }
}

/// `make_unique<Point>(1, 2)` constructs a point.
fn factory(draft: &mut Draft, call: Twig) -> Option<()> {
    let (callee, arguments) = (draft.get(call, "function")?, draft.get(call, "arguments")?);
    let name = draft
        .text(draft.get(callee, "name")?)
        .trim_start_matches("std::");
    if !matches!(name, "make_unique" | "make_shared") {
        return None;
    }
    let types = draft.get(callee, "arguments")?;
    let class = draft.get(*draft.named_children(types).first()?, "type")?;
    let construction = draft.node(
        "new_expression",
        &[("type", class), ("arguments", arguments)],
    );
    draft.set_children(arguments, [construction]);
    Some(())
}
