//! Groups what the grammar leaves flat, mends its precedence of calls, and declares the names that
//! Swift implies.

use crate::extract::{Draft, Twig};

/// Closures with more unnamed parameters than this have the others unknown.
const SHORTHAND_LIMIT: usize = 4;

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "subscript_declaration" => function(draft, twig),
        "property_declaration" | "enum_entry" => split(draft, twig),
        "if_statement" | "guard_statement" | "while_statement" => conditions(draft, twig),
        "call_expression" => _ = call(draft, twig),
        "navigation_expression" | "postfix_expression" => _ = suffixed(draft, twig),
        "lambda_literal" => shorthands(draft, twig),
        "user_type" => user_type(draft, twig),
        "attribute" => attribute(draft, twig),
        "computed_setter" | "willset_clause" | "didset_clause" => accessor(draft, twig),
        "property_modifier" if draft.text(twig) == "class" => draft.spell(twig, "static"),
        "visibility_modifier" if draft.text(twig).contains('(') => draft.set_children(twig, []),
        _ => {}
    }
}

/// Puts the parameters in a list, each with its default, and the result in `return_type`.
fn function(draft: &mut Draft, twig: Twig) {
    let (start, text) = (draft.range(twig).start, draft.text(twig));
    let (list, mut last, mut kept) = (
        draft.leaf("lambda_function_type_parameters", start..start),
        None,
        Vec::new(),
    );
    let keyword = draft
        .kind(twig)
        .strip_suffix("_declaration")
        .filter(|word| matches!(*word, "init" | "subscript"));
    let (mut parameters, mut is_named) = (Vec::new(), keyword.is_some());
    for child in draft.children(twig) {
        match (draft.kind(child), draft.field(child)) {
            ("parameter", _) => {
                // A subscript has only the labels that are written out.
                if draft.kind(twig) == "subscript_declaration"
                    && draft.get(child, "external_name").is_none()
                {
                    let none = draft.word("simple_identifier", "_", child);
                    draft.push(child, "external_name", none);
                }
                parameters.push(child);
                last = Some(child);
            }
            (_, "default_value") => last
                .into_iter()
                .for_each(|parameter| draft.push(parameter, "default_value", child)),
            (_, "name") if !is_named => {
                is_named = true;
                let name = draft.leaf("simple_identifier", draft.range(child));
                kept.push(draft.in_field("name", name));
            }
            (_, "name") if draft.is_named(child) => kept.push(draft.in_field("return_type", child)),
            ("class", _) => {
                let keyword = draft.word("property_modifier", "static", child);
                kept.push(keyword);
            }
            _ => kept.push(child),
        }
    }
    let ends = parameters
        .iter()
        .flat_map(|&one| [Some(one), draft.get(one, "default_value")])
        .flatten();
    let (from, to) = (
        parameters.first().map(|&first| draft.range(first).start),
        ends.map(|one| draft.range(one).end).max(),
    );
    let written = from
        .zip(to)
        .and_then(|(from, to)| text.get(from - start..to - start))
        .unwrap_or_default();
    // It lies after the result, so that the signature is put together from the two.
    let end = draft.range(twig).end;
    draft.set_range(list, end..end);
    draft.spell(list, &format!("({written})"));
    draft.set_children(list, parameters);
    kept.push(list);
    draft.set_children(twig, kept);
    if let Some(keyword) = keyword {
        let name = draft.word("simple_identifier", keyword, twig);
        draft.push(twig, "name", name);
    }
}

/// `let a = 1, b = 2` and `case a, b` are each several declarations.
fn split(draft: &mut Draft, twig: Twig) {
    let children = draft.children(twig);
    let starts: Vec<usize> = (0..children.len())
        .filter(|&at| draft.field(children[at]) == "name")
        .collect();
    if starts.len() < 2 {
        return;
    }
    let mut parts = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        let own = &children[start..starts.get(index + 1).copied().unwrap_or(children.len())];
        let part = draft.leaf(
            draft.kind(twig),
            draft.range(own[0]).start..draft.range(own[own.len() - 1]).end,
        );
        draft.set_children(part, children[..starts[0]].iter().chain(own).copied());
        parts.push(part);
    }
    draft.set_kind(twig, "source_file");
    draft.set_children(twig, parts);
}

/// Makes each `let name = value` of a condition a declaration. Those of an `if` end where its
/// `else` starts.
fn conditions(draft: &mut Draft, twig: Twig) {
    let (mut steps, mut rest) = (Vec::new(), Vec::new());
    let mut children = draft.named_children(twig).into_iter().peekable();
    while let Some(child) = children.next() {
        let is_assigned = |draft: &Draft, before: Twig| {
            draft.source()[draft.range(before).end..]
                .trim_start()
                .starts_with('=')
        };
        if draft.kind(child) == "else" {
            rest.extend(children.by_ref());
        } else if draft.field(child) == "bound_identifier" {
            let declared = children.next_if(|&next| draft.kind(next) == "type_annotation");
            // Without a value it unwraps a name that is there already.
            let Some(value) = children.next_if(|_| is_assigned(draft, declared.unwrap_or(child)))
            else {
                steps.push(child);
                continue;
            };
            let declaration =
                draft.node("property_declaration", &[("name", child), ("value", value)]);
            declared
                .into_iter()
                .for_each(|declared| draft.push(declaration, "", declared));
            steps.push(declaration);
        } else if draft.kind(child) == "pattern" {
            steps.push(draft.node("switch_pattern", &[("", child)]));
        } else if !draft.source()[..draft.range(child).start].ends_with('.') {
            steps.push(child);
        }
    }
    if draft.kind(twig) != "guard_statement" {
        let scope = draft.leaf("statements", draft.range(twig));
        draft.set_children(scope, std::mem::replace(&mut steps, vec![scope]));
    }
    draft.set_children(twig, steps.into_iter().chain(rest));
}

/// Gives a call one list of arguments, with its trailing closures.
fn call(draft: &mut Draft, twig: Twig) -> Option<()> {
    let [callee, suffix] = draft.named_children(twig)[..] else {
        return None;
    };
    let arguments = draft.leaf("value_arguments", draft.range(suffix));
    let mut label = None;
    for child in draft.named_children(suffix) {
        match (draft.kind(child), label.take()) {
            ("value_arguments", _) => draft.set_children(arguments, draft.named_children(child)),
            ("simple_identifier", _) => label = Some(child),
            (_, Some(label)) => {
                let argument = draft.node("value_argument", &[("name", label), ("value", child)]);
                draft.push(arguments, "", argument);
            }
            _ => draft.push(arguments, "", child),
        }
    }
    let (site, mut callee) = descend(draft, twig, callee);
    let opening = draft.text(suffix).chars().next();
    if opening == Some('{') && draft.kind(callee) == "call_expression" {
        let earlier = draft.child(callee, "value_arguments")?;
        let all = draft
            .children(earlier)
            .into_iter()
            .chain(draft.children(arguments));
        draft.set_children(arguments, all);
        callee = *draft.named_children(callee).first()?;
    }
    let member = draft.get(callee, "suffix").map(|suffix| draft.text(suffix));
    let class = draft
        .get(callee, "target")
        .filter(|&target| draft.text(target).starts_with(char::is_uppercase));
    if opening == Some('[') {
        let name = draft.word("simple_identifier", "subscript", suffix);
        let name = draft.node("navigation_suffix", &[("suffix", name)]);
        callee = draft.node(
            "navigation_expression",
            &[("target", callee), ("suffix", name)],
        );
    } else if let (Some(".init"), Some(class)) = (member, class) {
        callee = class;
    }
    let whole = draft.node("call_expression", &[("", callee), ("", arguments)]);
    draft.replace(site, whole);
    Some(())
}

/// The grammar reads `a + f(x)` as `(a + f)(x)`, and `!f(x)` as `(!f)(x)`. This puts the operation
/// in the place of the whole, and returns the node that the suffix should replace, with the operand
/// that it is for.
fn descend(draft: &mut Draft, whole: Twig, mut target: Twig) -> (Twig, Twig) {
    let mut site = whole;
    while let Some(operand) = last_operand(draft, target) {
        if site == whole {
            draft.replace(whole, target);
        }
        (site, target) = (operand, draft.copy(operand));
    }
    (site, target)
}

fn suffixed(draft: &mut Draft, twig: Twig) -> Option<()> {
    let target = draft
        .get(twig, "target")
        .filter(|&target| last_operand(draft, target).is_some())?;
    let suffix = draft.get(twig, "suffix");
    let (site, mut operand) = descend(draft, twig, target);
    if let Some(suffix) = suffix {
        operand = draft.node(
            "navigation_expression",
            &[("target", operand), ("suffix", suffix)],
        );
    }
    draft.replace(site, operand);
    Some(())
}

fn last_operand(draft: &Draft, twig: Twig) -> Option<Twig> {
    match draft.kind(twig) {
        "prefix_expression" if !draft.text(twig).starts_with('.') => draft.get(twig, "target"),
        "try_expression" | "await_expression" => draft.get(twig, "expr"),
        "nil_coalescing_expression" => draft.get(twig, "if_nil"),
        "ternary_expression" => draft.get(twig, "if_false"),
        "range_expression" | "open_start_range_expression" => draft.get(twig, "end"),
        _ => draft.get(twig, "rhs"),
    }
}

/// Declares `$0` and its like.
fn shorthands(draft: &mut Draft, lambda: Twig) {
    let (mut count, mut waiting) = (0, draft.named_children(lambda).into_vec());
    while let Some(twig) = waiting.pop() {
        match draft.kind(twig) {
            "lambda_literal" => {}
            "simple_identifier" => {
                let number = draft
                    .text(twig)
                    .strip_prefix('$')
                    .and_then(|number| number.parse::<u8>().ok());
                count = count.max(number.map_or(0, |number| usize::from(number) + 1));
            }
            _ => waiting.extend(draft.named_children(twig)),
        }
    }
    for index in 0..count.min(SHORTHAND_LIMIT) {
        let name = draft.word("simple_identifier", &format!("${index}"), lambda);
        let parameter = draft.node("lambda_parameter", &[("name", name)]);
        draft.push(lambda, "", parameter);
    }
}

/// `A.B<C>` becomes `(A.B)<C>`, with two children at each level.
fn user_type(draft: &mut Draft, twig: Twig) {
    let parts = draft.named_children(twig);
    if parts.len() > 2 {
        let nested = parts
            .into_iter()
            .reduce(|left, right| draft.node("user_type", &[("", left), ("", right)]));
        nested
            .into_iter()
            .for_each(|nested| draft.replace(twig, nested));
    }
}

/// The argument of `@objc(name:with:)` is a selector, and is kept as one string.
fn attribute(draft: &mut Draft, twig: Twig) {
    let selector = draft
        .text(twig)
        .strip_prefix("@objc(")
        .and_then(|rest| rest.strip_suffix(')'));
    if let (Some(selector), Some(name)) = (selector, draft.child(twig, "user_type")) {
        let text = draft.word("line_str_text", selector.trim(), twig);
        let literal = draft.node("line_string_literal", &[("text", text)]);
        draft.set_children(twig, [name, literal]);
    }
}

fn accessor(draft: &mut Draft, twig: Twig) {
    let implied = if draft.kind(twig) == "didset_clause" {
        "oldValue"
    } else {
        "newValue"
    };
    let name = draft
        .child(twig, "simple_identifier")
        .unwrap_or_else(|| draft.word("simple_identifier", implied, twig));
    let parameter = draft.node("lambda_parameter", &[("name", name)]);
    draft.retain(twig, |draft, child| draft.kind(child) == "statements");
    draft.push(twig, "", parameter);
}
