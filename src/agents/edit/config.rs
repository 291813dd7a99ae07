//! A config in any format, edited by the keys that lead to a value. A key into a list is an index
//! in digits.
//!
//! Every edit is proved: the new text is parsed again, and must hold the old values with just that
//! change.

use std::path::Path;

use serde_json::{Value, json};

use super::file::TextFile;
use super::{Refusal, json, toml, yaml};

/// A format's edits, from text to text. The parent of `keys` exists, unless the text holds no value
/// at all.
pub(super) trait Syntax {
    fn name(&self) -> &'static str;
    /// Null for a text without a value.
    fn parse(&self, text: &str) -> Result<Value, String>;
    fn set(&self, text: &str, keys: &[&str], value: &Value) -> Option<String>;
    fn push(&self, text: &str, keys: &[&str], item: &Value) -> Option<String>;
    fn remove(&self, text: &str, keys: &[&str]) -> Option<String>;
}

pub struct Config {
    syntax: &'static dyn Syntax,
    text: String,
    value: Value,
}

impl Config {
    pub fn empty(path: &Path) -> Config {
        let syntax: &dyn Syntax = match path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => &toml::Toml,
            Some("yaml") => &yaml::Yaml,
            _ => &json::Json,
        };
        Config {
            syntax,
            text: String::new(),
            value: Value::Null,
        }
    }

    pub fn read(path: &Path) -> Result<Config, Refusal> {
        Config::parse(path, &TextFile::read(path)?.text)
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Config, Refusal> {
        let Config { syntax, .. } = Config::empty(path);
        let value = syntax
            .parse(text)
            .map_err(|cause| format!("is not valid {}: {cause}", syntax.name()))?;
        Ok(Config {
            syntax,
            text: text.to_owned(),
            value,
        })
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Null counts as missing.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        self.value
            .pointer(&pointer(keys))
            .filter(|value| !value.is_null())
    }

    /// Sets a value, and makes the maps above it.
    pub fn set(&mut self, keys: &[&str], value: Value) -> Result<(), Refusal> {
        let (key, parents) = keys.split_last().expect("a value has a key");
        match self.get(parents) {
            Some(Value::Object(_)) if self.get(keys) == Some(&value) => return Ok(()),
            Some(Value::Object(_)) => {}
            Some(_) => return Err(wrong_type(parents, "keys and values")),
            None if parents.is_empty() => {}
            None => return self.set(parents, json!({ *key: value })),
        }
        let text = self.syntax.set(&self.text, keys, &value);
        self.accept(text, parents, |parent| parent[*key] = value)
    }

    /// Adds an item to a list that lacks it, and makes the list.
    pub fn include(&mut self, keys: &[&str], item: Value) -> Result<(), Refusal> {
        match self.get(keys) {
            None => self.set(keys, json!([item])),
            Some(Value::Array(items)) if items.contains(&item) => Ok(()),
            Some(Value::Array(_)) => {
                let text = self.syntax.push(&self.text, keys, &item);
                self.accept(text, keys, |list| {
                    list.as_array_mut().expect("it was matched").push(item)
                })
            }
            Some(_) => Err(wrong_type(keys, "a list")),
        }
    }

    /// Removes a value, and the containers that this leaves empty, unless they hold a comment.
    pub fn remove(&mut self, keys: &[&str]) -> Result<(), Refusal> {
        if self.get(keys).is_none() {
            return Ok(());
        }
        self.remove_one(keys)?;
        let comment_marks = |text: &str| text.matches(['#', '/']).count();
        for keys in (1..keys.len()).rev().map(|depth| &keys[..depth]) {
            let Some(container) = self.value.pointer(&pointer(keys)) else {
                continue;
            };
            let is_bare = is_empty(container)
                && self
                    .syntax
                    .remove(&self.text, keys)
                    .is_some_and(|rest| comment_marks(&rest) == comment_marks(&self.text));
            if !is_bare {
                break;
            }
            self.remove_one(keys)?;
        }
        Ok(())
    }

    /// Says whether the list had any such item.
    pub fn remove_items(
        &mut self,
        keys: &[&str],
        is_unwanted: impl Fn(&Value) -> bool,
    ) -> Result<bool, Refusal> {
        let items = self
            .get(keys)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .enumerate();
        let indexes = Vec::from_iter(
            items
                .filter(|(_, item)| is_unwanted(item))
                .map(|(index, _)| index.to_string()),
        );
        for index in indexes.iter().rev() {
            self.remove(&[keys, &[index]].concat())?;
        }
        Ok(!indexes.is_empty())
    }

    fn remove_one(&mut self, keys: &[&str]) -> Result<(), Refusal> {
        let (key, parents) = keys.split_last().expect("a value has a key");
        let text = self.syntax.remove(&self.text, keys);
        self.accept(text, parents, |parent| match (parent, key.parse()) {
            (Value::Array(items), Ok(index)) => drop(items.remove(index)),
            (Value::Object(map), _) => drop(map.remove(*key)),
            _ => {}
        })
    }

    /// Takes the new text if it means what `change` makes of the value at `keys`.
    fn accept(
        &mut self,
        text: Option<String>,
        keys: &[&str],
        change: impl FnOnce(&mut Value),
    ) -> Result<(), Refusal> {
        let mut expected = self.value.clone();
        change(
            expected
                .pointer_mut(&pointer(keys))
                .expect("the caller found it"),
        );
        let parsed = text.and_then(|text| Some((self.syntax.parse(&text).ok()?, text)));
        (self.value, self.text) = parsed.filter(|(value, _)| is_equivalent(value, &expected)).ok_or_else(|| {
            let place = place(keys);
            format!("cannot be edited safely at {place}, which may be repeated or shared: make the change by hand")
        })?;
        Ok(())
    }
}

fn pointer(keys: &[&str]) -> String {
    keys.iter()
        .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
        .collect()
}

fn place(keys: &[&str]) -> String {
    if keys.is_empty() {
        "the top level".to_owned()
    } else {
        format!("`{}`", keys.join("."))
    }
}

fn wrong_type(keys: &[&str], expected: &str) -> Refusal {
    format!("should have {expected} at {}", place(keys))
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|map| map.is_empty())
}

/// Equal, but for how emptiness is spelt: a TOML table vanishes with its last member, and a YAML
/// one becomes null.
fn is_equivalent(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.iter()
                .all(|(key, value)| is_equivalent(value, &right[key]))
                && theirs
                    .iter()
                    .all(|(key, value)| ours.contains_key(key) || is_empty(value))
        }
        _ => left == right || is_empty(left) && is_empty(right),
    }
}
