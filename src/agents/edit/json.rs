//! JSON, with the comments and trailing commas that many agents allow.

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

use super::config::Syntax;

pub struct Json;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Syntax for Json {
    fn name(&self) -> &'static str {
        "JSON"
    }

    fn parse(&self, text: &str) -> Result<Value, String> {
        let value = jsonc_parser::parse_to_serde_value::<Option<Value>>(text, &OPTIONS);
        Ok(value
            .map_err(|cause| cause.to_string())?
            .unwrap_or(Value::Null))
    }

    fn set(&self, text: &str, keys: &[&str], value: &Value) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        let root = CstRootNode::parse(text, &OPTIONS).ok()?;
        root.object_value_or_create()?;
        let object = find(&root, parents)?.as_object()?;
        if let Some(property) = object.get(key) {
            property.set_value(input(value));
        } else if let Some(text) =
            append_on_one_line(text, parents, &format!("{}:{value}", Value::from(*key)))
        {
            return Some(text);
        } else {
            object.append(key, input(value));
        }
        Some(root.to_string())
    }

    fn push(&self, text: &str, keys: &[&str], item: &Value) -> Option<String> {
        append_on_one_line(text, keys, &item.to_string()).or_else(|| {
            let root = CstRootNode::parse(text, &OPTIONS).ok()?;
            find(&root, keys)?.as_array()?.append(input(item));
            Some(root.to_string())
        })
    }

    fn remove(&self, text: &str, keys: &[&str]) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        if let Some(text) = remove_on_one_line(text, parents, key) {
            return Some(text);
        }
        let root = CstRootNode::parse(text, &OPTIONS).ok()?;
        let parent = find(&root, parents)?;
        match parent.as_object() {
            Some(object) => object.get(key)?.remove(),
            None => find(&root, keys)?.remove(),
        }
        if parents.is_empty() && parent.to_string().split_whitespace().eq(["{", "}"]) {
            root.set_value(CstInputValue::Object(Vec::new()));
        }
        Some(root.to_string())
    }
}

fn find(root: &CstRootNode, keys: &[&str]) -> Option<CstNode> {
    keys.iter()
        .try_fold(root.value()?, |node, key| match node.as_object() {
            Some(object) => object.get(key)?.value(),
            None => node
                .as_array()?
                .elements()
                .get(key.parse::<usize>().ok()?)
                .cloned(),
        })
}

/// The name and place of each member of a container that is written on one line.
fn members_on_one_line(text: &str, keys: &[&str]) -> Option<Vec<(String, std::ops::Range<usize>)>> {
    let root = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS)
        .ok()?
        .value?;
    let container = keys.iter().try_fold(&root, |value, key| match value {
        ast::Value::Object(object) => Some(&object.get(key)?.value),
        _ => value.as_array()?.elements.get(key.parse::<usize>().ok()?),
    })?;
    Some(match container {
        _ if text[container.start()..container.end()].contains('\n') => return None,
        ast::Value::Object(object) => object
            .properties
            .iter()
            .map(|member| {
                (
                    member.name.as_str().to_owned(),
                    member.start()..member.end(),
                )
            })
            .collect(),
        _ => {
            let items = container.as_array()?.elements.iter().enumerate();
            items
                .map(|(index, item)| (index.to_string(), item.start()..item.end()))
                .collect()
        }
    })
}

/// The library would spread such a container over several lines, which no removal could undo.
fn append_on_one_line(text: &str, keys: &[&str], member: &str) -> Option<String> {
    let end = members_on_one_line(text, keys)?.pop()?.1.end;
    Some(format!("{}, {member}{}", &text[..end], &text[end..]))
}

/// Undoes `append_on_one_line`.
fn remove_on_one_line(text: &str, keys: &[&str], key: &str) -> Option<String> {
    let members = members_on_one_line(text, keys)?;
    let [(_, before), (_, member)] = members.windows(2).find(|pair| pair[1].0 == key)? else {
        return None;
    };
    (text[before.end..member.start].trim() == ",")
        .then(|| [&text[..before.end], &text[member.end..]].concat())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
