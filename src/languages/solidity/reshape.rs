//! Mends the grammar's precedence, and groups what it leaves flat.

use crate::extract::{Draft, Twig, Twigs};

/// How many operations deep an operand is sought. The language has fewer levels of precedence.
const OPERATION_LIMIT: usize = 32;

pub fn reshape(draft: &mut Draft, twig: Twig) {
    match draft.kind(twig) {
        "expression" | "statement" => {
            if let [only] = draft.named_children(twig)[..] {
                draft.replace(twig, only);
            }
        }
        "member_expression" | "array_access" | "slice_access" | "call_expression"
        | "struct_expression" => bind_tightly(draft, twig),
        "primitive_type" => match draft.text(twig) {
            "uint" => draft.spell(twig, "uint256"),
            "int" => draft.spell(twig, "int256"),
            text if text.starts_with("address") => draft.spell(twig, "address"),
            _ => {}
        },
        "function_definition"
        | "modifier_definition"
        | "event_definition"
        | "error_declaration" => group_parameters(draft, twig),
        "constructor_definition" | "fallback_receive_definition" => {
            let keyword = draft
                .text(twig)
                .split(|next: char| !next.is_alphabetic())
                .next()
                .unwrap_or_default();
            let start = draft.range(twig).start;
            let name = draft.leaf("identifier", start..start + keyword.len());
            draft.push(twig, "name", name);
            group_parameters(draft, twig);
            call_base_constructors(draft, twig);
        }
        "return_type_definition" => {
            let range = draft.range(twig);
            draft.set_range(
                twig,
                range.start + draft.text(twig).find('(').unwrap_or(0)..range.end,
            );
        }
        "library_declaration" => attach_functions(draft, twig),
        "import_directive" => pair_names(draft, twig),
        _ => {}
    }
}

/// The grammar reads `a && b.c()` as `(a && b).c()`. What follows an operation belongs to its last
/// operand.
fn bind_tightly(draft: &mut Draft, mut twig: Twig) {
    for _ in 0..OPERATION_LIMIT {
        let Some(&head) = draft.named_children(twig).first() else {
            return;
        };
        let is_operation = matches!(
            draft.kind(head),
            "binary_expression"
                | "unary_expression"
                | "ternary_expression"
                | "assignment_expression"
                | "augmented_assignment_expression"
        );
        if !is_operation {
            return;
        }
        let Some(&operand) = draft.named_children(head).last() else {
            return;
        };
        let swapped = |draft: &Draft, parent, old, new| -> Twigs {
            draft
                .children(parent)
                .into_iter()
                .map(|child| if child == old { new } else { child })
                .collect()
        };
        let whole = draft.range(twig);
        let (inner, moved) = (
            draft.in_field(draft.field(operand), twig),
            draft.in_field(draft.field(head), operand),
        );
        draft.set_children(inner, swapped(draft, twig, head, moved));
        draft.set_range(inner, draft.range(operand).start..whole.end);
        draft.set_children(head, swapped(draft, head, operand, inner));
        draft.set_range(head, whole);
        draft.replace(twig, head);
        twig = inner;
    }
}

/// Puts the parameters in a `revert_arguments`, since the grammar has no node for their list.
fn group_parameters(draft: &mut Draft, twig: Twig) {
    let is_parameter = |draft: &Draft, child| draft.kind(child).ends_with("parameter");
    let parameters: Twigs = draft
        .children(twig)
        .into_iter()
        .filter(|&child| is_parameter(draft, child))
        .collect();
    let Some(name) = draft.get(twig, "name") else {
        return;
    };
    let (source, after_name) = (draft.source(), draft.range(name).end);
    let rest = source.get(after_name..).unwrap_or_default().trim_start();
    let after = parameters
        .last()
        .map_or(after_name, |&last| draft.range(last).end);
    // A modifier may have no parentheses.
    if !rest.starts_with('(') {
        return;
    }
    let Some(close) = source.get(after..).and_then(|tail| tail.find(')')) else {
        return;
    };
    let list = draft.leaf(
        "revert_arguments",
        source.len() - rest.len()..after + close + 1,
    );
    draft.set_children(list, parameters);
    draft.retain(twig, |draft, child| !is_parameter(draft, child));
    let mut children = draft.children(twig);
    children.insert(0, list);
    draft.set_children(twig, children);
}

/// A base's constructor is written like a modifier. Only its capital tells them apart.
fn call_base_constructors(draft: &mut Draft, twig: Twig) {
    for child in draft.children(twig) {
        if draft.kind(child) == "modifier_invocation"
            && draft.text(child).starts_with(char::is_uppercase)
        {
            draft.set_kind(child, "new_expression");
        }
    }
}

/// A library's function is static, and its first parameter is its receiver, which a `virtual`
/// marks.
fn attach_functions(draft: &mut Draft, library: Twig) {
    let members = draft
        .get(library, "body")
        .map(|body| draft.children(body))
        .unwrap_or_default();
    for function in members {
        if draft.kind(function) != "function_definition" {
            continue;
        }
        let keyword = draft.word("visibility", "static", function);
        draft.push(function, "", keyword);
        if let Some(&first) = draft
            .child(function, "revert_arguments")
            .map(|list| draft.children(list))
            .unwrap_or_default()
            .first()
        {
            let mark = draft.word("virtual", "", first);
            draft.push(first, "", mark);
        }
    }
}

/// Makes each imported name, with its alias, a `using_alias`.
fn pair_names(draft: &mut Draft, twig: Twig) {
    let mut children = Twigs::new();
    for child in draft.named_children(twig) {
        match (draft.field(child), children.last()) {
            ("import_name", _) => children.push(draft.node("using_alias", &[("name", child)])),
            ("alias", Some(&last)) if draft.kind(last) == "using_alias" => {
                draft.push(last, "alias", child)
            }
            _ => children.push(child),
        }
    }
    draft.set_children(twig, children);
}
