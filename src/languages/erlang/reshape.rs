//! Gives names their arity, and makes one definition of a function's clauses, its `-spec` and its
//! export.
//!
//! What a definition is looked up by lies in its `arity` field: `f/1`, `#record` or `?MACRO`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::{Draft, Twig, Twigs};

/// The functions that take another as a module, a name and a list of arguments.
const APPLIERS: &str = "apply apply_after apply_interval spawn spawn_link spawn_monitor spawn_opt hibernate \
    start start_link call cast multicall async_call block_call";

pub fn reshape(draft: &mut Draft, twig: Twig) {
    _ = match draft.kind(twig) {
        "call" => call(draft, twig),
        "remote" => remote(draft, twig),
        "fa" | "internal_fun" | "external_fun" => named_function(draft, twig),
        "import_attribute" => import(draft, twig),
        "macro_call_expr" | "macro_lhs" => {
            let count = draft
                .get(twig, "args")
                .map(|list| format!("/{}", draft.named_children(list).len()));
            name_of(draft, twig, "name").map(|name| {
                add_key(
                    draft,
                    twig,
                    &format!("?{name}{}", count.unwrap_or_default()),
                )
            })
        }
        "record_decl" | "record_name" => {
            name_of(draft, twig, "name").map(|name| add_key(draft, twig, &format!("#{name}")))
        }
        "record_expr" | "record_update_expr" => record_fields(draft, twig),
        "type_name" => key(draft, twig, "name", twig).map(|key| add_key(draft, twig, &key)),
        "type_sig" | "type_alias" | "opaque" | "nominal" | "field_type" => {
            return read_as_types(draft, twig);
        }
        "source_file" => return merge_functions(draft, twig),
        _ => None,
    };
}

fn name_of<'t>(draft: &Draft<'t>, twig: Twig, field: &str) -> Option<&'t str> {
    Some(draft.text(draft.get(twig, field)?).trim_matches('\''))
}

/// A name with the count of the arguments that `holder` has.
fn key(draft: &Draft, twig: Twig, field: &str, holder: Twig) -> Option<String> {
    Some(format!(
        "{}/{}",
        name_of(draft, twig, field)?,
        draft.named_children(draft.get(holder, "args")?).len()
    ))
}

fn add_key(draft: &mut Draft, twig: Twig, key: &str) {
    let word = draft.word("atom", key, twig);
    draft.push(twig, "arity", word);
}

fn written_key(draft: &Draft, twig: Twig) -> Option<String> {
    let count = draft.get(draft.get(twig, "arity")?, "value")?;
    Some(format!(
        "{}/{}",
        name_of(draft, twig, "fun")?,
        draft.text(count)
    ))
}

/// What a path starts with for the module that a node names: nothing for this one.
fn module_prefix(draft: &Draft, module: Twig) -> Option<String> {
    match draft.text(module) {
        "?MODULE" => Some(String::new()),
        name => (draft.kind(module) == "atom").then(|| format!("{}:", name.trim_matches('\''))),
    }
}

/// A `module` node is a path from the root, and an `fa` a name in scope.
fn function_path(draft: &mut Draft, prefix: &str, key: &str, place: Twig) -> Twig {
    draft.word(
        if prefix.is_empty() { "fa" } else { "module" },
        &format!("{prefix}{key}"),
        place,
    )
}

fn call(draft: &mut Draft, twig: Twig) -> Option<()> {
    let name = draft
        .get(twig, "expr")
        .filter(|&name| draft.kind(name) == "atom")?;
    let path = function_path(draft, "", &key(draft, twig, "expr", twig)?, name);
    draft.push(twig, "fun", path);
    if !APPLIERS
        .split_ascii_whitespace()
        .any(|known| known == draft.text(name))
    {
        return None;
    }
    let list = draft.get(twig, "args")?;
    for three in draft.named_children(list).windows(3) {
        let items = draft.named_children(three[2]);
        let is_counted =
            draft.kind(three[2]) == "list" && items.iter().all(|&item| draft.kind(item) != "pipe");
        if is_counted
            && draft.kind(three[1]) == "atom"
            && let Some(prefix) = module_prefix(draft, three[0])
        {
            let key = format!(
                "{}/{}",
                draft.text(three[1]).trim_matches('\''),
                items.len()
            );
            let path = function_path(draft, &prefix, &key, three[1]);
            draft.replace(three[1], path);
        }
    }
    Some(())
}

/// The grammar reads `m:f(X)` as `m:(f(X))`. Where the module is a variable, the call keeps it and
/// has no path.
fn remote(draft: &mut Draft, twig: Twig) -> Option<()> {
    let module = draft.get(draft.get(twig, "module")?, "module")?;
    let call = draft
        .get(twig, "fun")
        .filter(|&call| draft.kind(call) == "call")?;
    let path = draft.get(call, "fun")?;
    match module_prefix(draft, module) {
        Some(prefix) => {
            let whole = function_path(draft, &prefix, &key(draft, call, "expr", call)?, path);
            draft.replace(path, whole);
        }
        None => draft.push(call, "module", module),
    }
    draft.replace(twig, call);
    Some(())
}

fn named_function(draft: &mut Draft, twig: Twig) -> Option<()> {
    let prefix = match draft.get(twig, "module") {
        Some(module) => module_prefix(draft, draft.get(module, "name")?)?,
        None if draft.kind(twig) == "fa" => return None,
        None => String::new(),
    };
    let path = function_path(draft, &prefix, &written_key(draft, twig)?, twig);
    draft.replace(twig, path);
    Some(())
}

fn import(draft: &mut Draft, twig: Twig) -> Option<()> {
    let prefix = module_prefix(draft, draft.get(twig, "module")?)?;
    for item in draft.named_children(twig).into_iter().skip(1) {
        draft.spell(item, &format!("{prefix}{}", written_key(draft, item)?));
    }
    Some(())
}

/// Each field that is set or matched learns its record.
fn record_fields(draft: &mut Draft, twig: Twig) -> Option<()> {
    let record = draft.get(twig, "name")?;
    for field in draft.named_children(twig) {
        if draft.kind(field) == "record_field" {
            draft.push(field, "module", record);
        }
    }
    Some(())
}

/// A type is written like a call, and is read as a `type_name`.
fn read_as_types(draft: &mut Draft, twig: Twig) {
    for inner in draft.descendants(twig) {
        if draft.kind(inner) == "call" {
            draft.set_kind(inner, "type_name");
        }
    }
}

fn merge_functions(draft: &mut Draft, file: Twig) {
    let forms = draft.named_children(file);
    let (mut exported, mut specs, mut exports_all) =
        (FxHashSet::default(), FxHashMap::default(), false);
    for &form in &forms {
        match draft.kind(form) {
            "export_attribute" => exported.extend(
                draft
                    .named_children(form)
                    .into_iter()
                    .filter_map(|item| written_key(draft, item)),
            ),
            "compile_options_attribute" => {
                exports_all |= draft
                    .descendants(form)
                    .into_iter()
                    .any(|option| draft.text(option) == "export_all")
            }
            "spec" => specs.extend(
                draft
                    .get(form, "sigs")
                    .and_then(|first| Some((key(draft, form, "fun", first)?, form))),
            ),
            _ => {}
        }
    }
    let (mut merged, mut last_key) = (Twigs::new(), None);
    for form in forms {
        let clause = if draft.kind(form) == "fun_decl" {
            draft.get(form, "clause")
        } else {
            None
        };
        let own_key = clause.and_then(|clause| key(draft, clause, "name", clause));
        match (clause.zip(own_key.as_ref()), merged.last().copied()) {
            (Some((clause, _)), Some(function)) if own_key == last_key => {
                draft.push(function, "clause", clause);
                draft.set_range(function, draft.range(function).start..draft.range(form).end);
            }
            (Some((_, key)), previous) => {
                add_key(draft, form, key);
                if exports_all || exported.contains(key) {
                    let keyword = draft.word("attr_name", "export", form);
                    draft.push(form, "", keyword);
                }
                if let Some(&spec) = specs.get(key) {
                    add_spec(draft, form, spec, previous == Some(spec));
                }
                merged.push(form);
            }
            _ => merged.push(form),
        }
        last_key = own_key;
    }
    draft.set_children(file, merged);
}

/// The signature is the spec's. A function starts at a spec just above it, unless its comment lies
/// between the two.
fn add_spec(draft: &mut Draft, function: Twig, spec: Twig, is_above: bool) {
    for signature in draft.named_children(spec) {
        if draft.kind(signature) == "type_sig" {
            draft.push(function, "sigs", signature);
            let mentions = draft.get(signature, "args");
            mentions
                .into_iter()
                .for_each(|list| draft.push(function, "args", list));
        }
    }
    let (above, own) = (draft.range(spec), draft.range(function));
    if is_above
        && draft
            .source()
            .get(above.end..own.start)
            .is_some_and(|gap| gap.trim().is_empty())
    {
        draft.set_range(function, above.start..own.end);
    }
}
