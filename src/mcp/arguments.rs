//! A tool's parameters, read from the JSON Schema of its question. One description gives both what
//! is listed and the check of a call.

use serde_json::{Map, Value, json};

use crate::model::{Error, Result};

const MAX_TEXT_CHARACTERS: u64 = 10_000;

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub is_required: bool,
    schema: Value,
}

/// The parameters that some schemas of objects describe. A later schema adds to an earlier one's
/// account of the same parameter.
pub fn parameters(objects: impl IntoIterator<Item = Value>) -> Vec<Parameter> {
    let mut all: Vec<Parameter> = Vec::new();
    for object in objects {
        let required = object["required"].as_array().map_or(&[][..], Vec::as_slice);
        for (name, schema) in object["properties"].as_object().into_iter().flatten() {
            match all.iter_mut().find(|known| known.name == *name) {
                Some(known) => {
                    for (keyword, value) in schema.as_object().into_iter().flatten() {
                        known.schema[keyword] = value.clone();
                    }
                }
                None => all.push(Parameter {
                    name: name.clone(),
                    is_required: required.iter().any(|one| one == name),
                    schema: schema.clone(),
                }),
            }
        }
    }
    all
}

/// The arguments of one call in their plain form, as an object. Those that are unset, or that the
/// tool does not know, are dropped.
pub fn check(parameters: &[Parameter], given: &Value) -> Result<Value> {
    if !given.is_object() && !given.is_null() {
        return Err(Error::invalid_input("`arguments` must be an object"));
    }
    let mut checked = Map::new();
    for parameter in parameters {
        if let Some(value) = parameter.check(&given[&parameter.name])? {
            checked.insert(parameter.name.clone(), value);
        }
    }
    Ok(checked.into())
}

impl Parameter {
    /// `string`, `number` or `boolean`. That of an optional field is the first of `[type, "null"]`.
    fn kind(&self) -> &str {
        let kind = &self.schema["type"];
        match kind
            .as_str()
            .or(kind[0].as_str())
            .expect("an argument has a type")
        {
            "integer" => "number",
            other => other,
        }
    }

    /// Only what a model needs, since each byte listed is paid for on every turn: the short title
    /// stands for the description.
    pub fn listing(&self) -> Value {
        let mut listing = json!({ "type": self.kind() });
        for (keyword, listed_as) in [
            ("enum", "enum"),
            ("default", "default"),
            ("title", "description"),
        ] {
            if !self.schema[keyword].is_null() {
                listing[listed_as] = self.schema[keyword].clone();
            }
        }
        listing
    }

    /// All that is known of it, for the reference.
    pub fn reference(&self) -> Value {
        let mut reference = self.listing();
        reference["name"] = self.name.as_str().into();
        reference["required"] = self.is_required.into();
        reference["maximum"] = self.schema["maximum"].clone();
        reference
    }

    /// Nothing if it is unset. Models often quote numbers and flags, and counts are clamped.
    fn check(&self, given: &Value) -> Result<Option<Value>> {
        let wrong =
            |expected: &str| Error::invalid_input(format!("`{}` must be {expected}", self.name));
        let text = given.as_str().map(str::trim);
        if given.is_null() || text == Some("") {
            return if self.is_required {
                Err(wrong("a string that is not empty"))
            } else {
                Ok(None)
            };
        }
        Ok(Some(match self.kind() {
            "boolean" => flag(given).ok_or_else(|| wrong("true or false"))?.into(),
            "number" => {
                let number = given.as_f64().or_else(|| text?.parse().ok());
                let least = u64::from(self.name != "offset");
                let most = self.schema["maximum"].as_u64().unwrap_or(u32::MAX.into());
                (number.ok_or_else(|| wrong("a number"))? as u64)
                    .clamp(least, most)
                    .into()
            }
            _ => {
                let most = self.schema["maxLength"]
                    .as_u64()
                    .unwrap_or(MAX_TEXT_CHARACTERS);
                match given.as_str() {
                    Some(whole) if whole.chars().count() as u64 <= most => whole.trim().into(),
                    _ => return Err(wrong(&format!("a string of at most {most} characters"))),
                }
            }
        }))
    }
}

pub fn flag(given: &Value) -> Option<bool> {
    given
        .as_bool()
        .or_else(|| given.as_str()?.trim().parse().ok())
}
