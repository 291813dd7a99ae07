//! YAML. One library edits it and keeps its layout; a strict one reads it, since the first forgives
//! much.

use serde_json::{Value, json};
use yaml_edit::{YamlFile, YamlNode};

use super::config::Syntax;

pub struct Yaml;

impl Syntax for Yaml {
    fn name(&self) -> &'static str {
        "YAML"
    }

    fn parse(&self, text: &str) -> Result<Value, String> {
        serde_saphyr::from_str(text).map_err(|cause| cause.without_snippet().to_string())
    }

    fn set(&self, text: &str, keys: &[&str], value: &Value) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        let file = text.parse::<YamlFile>().ok()?;
        if find(&file, &[]).is_none() {
            return Some(text.to_owned() + &block(&json!({ *key: value }), 0));
        }
        find(&file, parents)?.as_mapping()?.set(*key, node(value)?);
        Some(file.to_string())
    }

    fn push(&self, text: &str, keys: &[&str], item: &Value) -> Option<String> {
        let file = text.parse::<YamlFile>().ok()?;
        find(&file, keys)?.as_sequence()?.push(node(item)?);
        Some(file.to_string())
    }

    fn remove(&self, text: &str, keys: &[&str]) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        let file = text.parse::<YamlFile>().ok()?;
        match find(&file, parents)? {
            YamlNode::Sequence(items) => drop(items.remove(key.parse().ok()?)?),
            parent => drop(parent.as_mapping()?.remove(*key)?),
        }
        let rest = file.to_string();
        // The library spells a document that has lost its last key `{}`.
        let is_bare = parents.is_empty() && find(&file, &[])?.as_mapping()?.is_empty();
        Some(if is_bare {
            rest.split_inclusive('\n')
                .filter(|line| line.trim() != "{}")
                .collect()
        } else {
            rest
        })
    }
}

fn find(file: &YamlFile, keys: &[&str]) -> Option<YamlNode> {
    keys.iter().try_fold(
        YamlNode::Mapping(file.document()?.as_mapping()?),
        |node, key| node.get(*key),
    )
}

/// By way of text, since the library's own values sort their keys.
fn node(value: &Value) -> Option<YamlNode> {
    block(&json!({ "value": value }), 0)
        .parse::<YamlFile>()
        .ok()?
        .document()?
        .get("value")
}

/// Block style, for the maps, lists of scalars and scalars that entries are made of.
fn block(value: &Value, indent: usize) -> String {
    let line = |(lead, value): (String, &Value)| match value {
        Value::Object(_) | Value::Array(_) => {
            format!("{:indent$}{lead}\n{}", "", block(value, indent + 2))
        }
        Value::String(text) if is_plain(text) => format!("{:indent$}{lead} {text}\n", ""),
        _ => format!("{:indent$}{lead} {value}\n", ""),
    };
    match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (format!("{key}:"), value))
            .map(line)
            .collect(),
        _ => value
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| ("-".to_owned(), item))
            .map(line)
            .collect(),
    }
}

fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        && Yaml.parse(text).is_ok_and(|read| read == text)
}
