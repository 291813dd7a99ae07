//! Gives blocks and references their addresses. HCL's grammar knows none of Terraform's words.
//!
//! A definition has its name in the field `key` and its address in `val`, and a `get_attr` holds
//! its qualifier.
//! A reference is a `variable_expr` with an address in `val`. In a `get_attr`, that is a member of
//! the module in `key`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::WHOLE_FOLDER;
use crate::extract::{Draft, Twig, Twigs};

/// What a `module` block says of the call, and does not pass on.
const META_ARGUMENTS: [&str; 6] = [
    "source",
    "version",
    "count",
    "for_each",
    "providers",
    "depends_on",
];

pub fn reshape(draft: &mut Draft, file: Twig) {
    let Some(body) = (draft.kind(file) == "config_file")
        .then(|| draft.child(file, "body"))
        .flatten()
    else {
        return;
    };
    address_references(draft, body);
    for item in draft.named_children(body) {
        _ = match draft.kind(item) {
            "block" => address_block(draft, body, item),
            // A file of values sets variables.
            _ => draft
                .child(item, "identifier")
                .map(|name| add_address(draft, name, &format!("var.{}", draft.text(name)))),
        };
    }
}

/// The words before a block's brace, or an attribute's name.
fn heading<'t>(draft: &Draft<'t>, twig: Twig) -> Vec<&'t str> {
    let words = draft
        .children(twig)
        .into_iter()
        .filter(|&child| matches!(draft.kind(child), "identifier" | "string_lit"));
    words
        .map(|word| draft.text(word).trim_matches('"'))
        .collect()
}

fn attributes<'t>(draft: &Draft<'t>, block: Twig) -> Vec<(&'t str, Twig)> {
    let items = draft
        .child(block, "body")
        .map(|body| draft.children(body))
        .unwrap_or_default();
    let attributes = items
        .into_iter()
        .filter(|&item| draft.kind(item) == "attribute");
    attributes
        .filter_map(|item| Some((*heading(draft, item).first()?, item)))
        .collect()
}

fn value_of(draft: &Draft, block: Twig, name: &str) -> Option<Twig> {
    draft.child(
        attributes(draft, block)
            .into_iter()
            .find(|attribute| attribute.0 == name)?
            .1,
        "expression",
    )
}

fn add_word(draft: &mut Draft, twig: Twig, field: &str, kind: &str, text: &str) {
    let word = draft.word(kind, text, twig);
    draft.push(twig, field, word);
}

fn add_address(draft: &mut Draft, twig: Twig, address: &str) {
    draft.set_kind(twig, "variable_expr");
    add_word(draft, twig, "val", "identifier", address);
}

/// Makes a node stand for something that the module of that name declares.
fn add_member(draft: &mut Draft, twig: Twig, module: &str, address: &str) {
    let source = draft.word("variable_expr", "", twig);
    add_address(draft, source, &format!("source.{module}"));
    draft.set_kind(twig, "get_attr");
    draft.push(twig, "key", source);
    add_word(draft, twig, "val", "identifier", address);
}

fn define(draft: &mut Draft, twig: Twig, qualifier: &str, name: &str) {
    add_word(draft, twig, "key", "template_literal", name);
    add_word(
        draft,
        twig,
        "val",
        "template_literal",
        &format!("{qualifier}{name}"),
    );
    add_word(draft, twig, "", "get_attr", qualifier);
}

fn address_block(draft: &mut Draft, body: Twig, block: Twig) -> Option<()> {
    match heading(draft, block)[..] {
        ["resource", kind, name] => define(draft, block, "", &format!("{kind}.{name}")),
        [mode @ ("data" | "ephemeral"), kind, name] => {
            define(draft, block, &format!("{mode}."), &format!("{kind}.{name}"))
        }
        ["variable", name] => define(draft, block, "var.", name),
        [kind @ ("output" | "provider"), name] => define(draft, block, &format!("{kind}."), name),
        ["locals"] => attributes(draft, block)
            .into_iter()
            .for_each(|(name, item)| define(draft, item, "local.", name)),
        ["module", name] => {
            define(draft, block, "module.", name);
            call_module(draft, body, block, name);
        }
        _ => return None,
    }
    if heading(draft, block)[0] == "variable"
        && let Some(declared) = value_of(draft, block, "type")
    {
        let declared = draft.leaf("tuple", draft.range(declared));
        draft.push(block, "", declared);
    }
    let description = value_of(draft, block, "description")?;
    let text = draft
        .descendants(description)
        .into_iter()
        .filter(|&part| draft.kind(part) == "template_literal");
    let parts: Vec<(&str, Twig)> = text.map(|part| ("", part)).collect();
    let doc = draft.node("heredoc_template", &parts);
    draft.set_children(doc, []);
    draft.push(block, "", doc);
    Some(())
}

/// Imports the source, as a `quoted_template`, and binds its folder to `source.NAME`, in an
/// `object_elem`.
fn call_module(draft: &mut Draft, body: Twig, block: Twig, name: &str) -> Option<()> {
    let written = value_of(draft, block, "source")?;
    let source = draft.text(written).trim_matches('"');
    let [import, folder] =
        [source.to_owned(), format!("{WHOLE_FOLDER}{source}")].map(|specifier| {
            let specifier = draft.word("template_literal", &specifier, written);
            draft.node("quoted_template", &[("val", specifier)])
        });
    draft.replace(written, import);
    let holder = draft.word("heredoc_identifier", &format!("source.{name}"), written);
    let binding = draft.node("object_elem", &[("key", holder), ("val", folder)]);
    draft.push(body, "", binding);
    for (input, item) in attributes(draft, block)
        .into_iter()
        .filter(|(input, _)| !META_ARGUMENTS.contains(input))
    {
        add_member(
            draft,
            draft.child(item, "identifier")?,
            name,
            &format!("var.{input}"),
        );
    }
    Some(())
}

/// The grammar hangs `.name` on whatever operation it follows, so the steps of a reference are
/// found by position.
fn address_references(draft: &mut Draft, body: Twig) {
    let all = draft.descendants(body);
    let mut steps: FxHashMap<usize, Twig> = FxHashMap::default();
    let mut bound: FxHashMap<&str, Vec<Range<usize>>> = FxHashMap::default();
    for &twig in &all {
        if matches!(draft.kind(twig), "get_attr" | "index" | "splat") {
            steps.insert(draft.range(twig).start, twig);
        }
        bound_names(draft, twig)
            .into_iter()
            .for_each(|name| bound.entry(name).or_default().push(draft.range(twig)));
    }
    let starts: Twigs = all
        .into_iter()
        .filter(|&twig| draft.kind(twig) == "variable_expr")
        .collect();
    for start in starts {
        let (first, place) = (draft.text(start), draft.range(start));
        if bound
            .get(first)
            .is_some_and(|scopes| scopes.iter().any(|scope| scope.contains(&place.start)))
        {
            continue;
        }
        let after = |&step: &Twig| {
            steps
                .get(&draft.range(step).end)
                .copied()
                .filter(|&next| next != step)
        };
        let chain =
            std::iter::successors(after(&start), after).flat_map(|step| match draft.kind(step) {
                "index" => Vec::new(),
                _ => draft.descendants(step),
            });
        let names = chain
            .filter(|&step| draft.kind(step) == "get_attr")
            .filter_map(|step| draft.child(step, "identifier"));
        let names: Twigs = names.take(2).collect();
        let words: Vec<&str> = names.iter().map(|&name| draft.text(name)).collect();
        match (first, &words[..]) {
            ("data" | "ephemeral", [kind, name]) => {
                add_address(draft, start, &format!("{first}.{kind}.{name}"))
            }
            (_, [name, ..]) => add_address(draft, start, &format!("{first}.{name}")),
            _ => {}
        }
        if let ("module", [module, output]) = (first, &words[..]) {
            add_member(draft, names[1], module, &format!("output.{output}"));
        }
    }
}

/// The names that a `for` or a `dynamic` block binds inside itself.
fn bound_names<'t>(draft: &Draft<'t>, twig: Twig) -> Vec<&'t str> {
    match draft.kind(twig) {
        "for_tuple_expr" | "for_object_expr" | "template_for" => {
            let start = draft
                .child(twig, "for_intro")
                .or(draft.child(twig, "template_for_start"));
            start.map(|start| heading(draft, start)).unwrap_or_default()
        }
        "block" => match heading(draft, twig)[..] {
            ["dynamic", name] => vec![
                value_of(draft, twig, "iterator").map_or(name, |iterator| draft.text(iterator)),
            ],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
