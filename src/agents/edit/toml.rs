//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::config::Syntax;

pub struct Toml;

impl Syntax for Toml {
    fn name(&self) -> &'static str {
        "TOML"
    }

    fn parse(&self, text: &str) -> Result<Value, String> {
        let document = text.parse::<DocumentMut>().map_err(|cause| {
            let line = cause
                .span()
                .and_then(|span| text.get(..span.start))
                .map(|before| before.matches('\n').count() + 1);
            cause.message().to_owned()
                + &line
                    .map(|line| format!(" on line {line}"))
                    .unwrap_or_default()
        })?;
        Ok(plain(&document.into_table().into_inline_table().into()))
    }

    fn set(&self, text: &str, keys: &[&str], value: &Value) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        let mut document = text.parse::<DocumentMut>().ok()?;
        let parent = find(&mut document, parents)?.as_table_like_mut()?;
        match (parent.get_mut(key), item(value)?) {
            (Some(Item::Value(old)), Item::Value(mut new)) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            (_, new) => drop(parent.insert(key, new)),
        }
        Some(document.to_string())
    }

    fn push(&self, text: &str, keys: &[&str], value: &Value) -> Option<String> {
        let mut document = text.parse::<DocumentMut>().ok()?;
        find(&mut document, keys)?
            .as_array_mut()?
            .push(item(value)?.into_value().ok()?);
        Some(document.to_string())
    }

    fn remove(&self, text: &str, keys: &[&str]) -> Option<String> {
        let (key, parents) = keys.split_last()?;
        let mut document = text.parse::<DocumentMut>().ok()?;
        let removed = match find(&mut document, parents)? {
            Item::Value(toml_edit::Value::Array(items)) => {
                Item::Value(items.remove(key.parse().ok()?))
            }
            parent => parent.as_table_like_mut()?.remove(key)?,
        };
        let mut rest = document.to_string();
        // The library counts the comments above a table as a part of it, but they are the user's.
        let above = removed
            .as_table()
            .and_then(|table| table.decor().prefix()?.as_str())
            .filter(|above| above.contains('#'));
        if let Some(above) = above {
            let start = text
                .find(&format!("{above}["))
                .filter(|&start| rest.is_char_boundary(start))?;
            rest.insert_str(start, &format!("{}\n", above.trim_end()));
        }
        Some(rest)
    }
}

fn find<'d>(document: &'d mut DocumentMut, keys: &[&str]) -> Option<&'d mut Item> {
    keys.iter().try_fold(document.as_item_mut(), |item, key| {
        item.as_table_like_mut()?.get_mut(key)
    })
}

fn item(value: &Value) -> Option<Item> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => toml_edit::value(*flag),
        Value::Number(number) => toml_edit::value(number.as_i64()?),
        Value::String(text) => toml_edit::value(text),
        Value::Array(items) => {
            let items = items.iter().map(|value| item(value)?.into_value().ok());
            toml_edit::value(items.collect::<Option<toml_edit::Array>>()?)
        }
        Value::Object(map) => {
            let mut table = map
                .iter()
                .map(|(key, value)| Some((key, item(value)?)))
                .collect::<Option<Table>>()?;
            table.set_implicit(true);
            Item::Table(table)
        }
    })
}

fn plain(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(items) => items.iter().map(plain).collect(),
        toml_edit::Value::InlineTable(table) => table
            .iter()
            .map(|(key, value)| (key, plain(value)))
            .collect(),
    }
}
