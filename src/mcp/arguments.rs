//! A tool's parameters. One description gives both the schema that is listed and the check of a
//! call.

use serde_json::{Map, Value, json};

use crate::model::{Error, Result};
use crate::query::diff::USUAL_REVISION;

const MAX_TEXT_CHARACTERS: usize = 10_000;
const MAX_PATH_CHARACTERS: usize = 4_096;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    kind: Kind,
    /// Left out of the schema when empty: each byte listed is paid for on every turn.
    about: &'static str,
    pub is_required: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Text {
        limit: usize,
    },
    Choice(&'static [&'static str]),
    /// Text, for which a model may well send `true`, meaning the usual revision.
    Revision,
    /// Clamped to 1 and `most`. The default is only listed: the verb applies its own.
    Count {
        default: Option<usize>,
        most: usize,
    },
    Flag {
        default: bool,
    },
}

impl Parameter {
    const fn new(name: &'static str, kind: Kind) -> Parameter {
        Parameter {
            name,
            kind,
            about: "",
            is_required: false,
        }
    }

    pub const fn text(name: &'static str) -> Parameter {
        Parameter::new(
            name,
            Kind::Text {
                limit: MAX_TEXT_CHARACTERS,
            },
        )
    }

    pub const fn path(name: &'static str) -> Parameter {
        Parameter::new(
            name,
            Kind::Text {
                limit: MAX_PATH_CHARACTERS,
            },
        )
    }

    pub const fn revision(name: &'static str) -> Parameter {
        Parameter::new(name, Kind::Revision)
    }

    pub const fn choice(name: &'static str, choices: &'static [&'static str]) -> Parameter {
        Parameter::new(name, Kind::Choice(choices))
    }

    pub const fn count(name: &'static str, default: Option<usize>, most: usize) -> Parameter {
        Parameter::new(name, Kind::Count { default, most })
    }

    pub const fn flag(name: &'static str, default: bool) -> Parameter {
        Parameter::new(name, Kind::Flag { default })
    }

    pub const fn about(self, about: &'static str) -> Parameter {
        Parameter { about, ..self }
    }

    pub const fn required(self) -> Parameter {
        Parameter {
            is_required: true,
            ..self
        }
    }

    pub fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Kind::Text { .. } | Kind::Revision => json!({ "type": "string" }),
            Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Kind::Count {
                default: Some(default),
                ..
            } => json!({ "type": "number", "default": default }),
            Kind::Count { default: None, .. } => json!({ "type": "number" }),
            Kind::Flag { default } => json!({ "type": "boolean", "default": default }),
        };
        if !self.about.is_empty() {
            schema["description"] = self.about.into();
        }
        schema
    }

    /// The value in its plain form, or nothing if it is unset. Models often quote numbers and
    /// flags.
    fn check(&self, given: &Value) -> Result<Option<Value>> {
        let wrong =
            |expected: &str| Error::invalid_input(format!("`{}` must be {expected}", self.name));
        let text = given.as_str().map(str::trim);
        if given.is_null() || text == Some("") {
            return match self.kind {
                _ if self.is_required => Err(wrong("a string that is not empty")),
                Kind::Flag { default } => Ok(Some(default.into())),
                _ => Ok(None),
            };
        }
        Ok(Some(match self.kind {
            Kind::Text { limit } => {
                let fits = given
                    .as_str()
                    .is_some_and(|whole| whole.chars().count() <= limit);
                text.filter(|_| fits)
                    .ok_or_else(|| wrong(&format!("a string of at most {limit} characters")))?
                    .into()
            }
            Kind::Revision => match given.as_bool().or_else(|| text?.parse().ok()) {
                Some(is_wanted) => return Ok(is_wanted.then(|| USUAL_REVISION.into())),
                None => return Parameter::path(self.name).check(given),
            },
            Kind::Choice(choices) => text
                .ok_or_else(|| wrong(&format!("one of {}", choices.join(", "))))?
                .into(),
            Kind::Count { most, .. } => {
                let number = given
                    .as_f64()
                    .or_else(|| text?.parse().ok())
                    .ok_or_else(|| wrong("a number"))?;
                (number as usize).clamp(1, most).into()
            }
            Kind::Flag { .. } => given
                .as_bool()
                .or_else(|| text?.parse().ok())
                .ok_or_else(|| wrong("true or false"))?
                .into(),
        }))
    }
}

/// The checked arguments of one call. Those that the tool does not know are dropped.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn check<'p>(
        parameters: impl Iterator<Item = &'p Parameter>,
        given: &Value,
    ) -> Result<Arguments> {
        if !given.is_object() && !given.is_null() {
            return Err(Error::invalid_input("`arguments` must be an object"));
        }
        let mut checked = Map::new();
        for parameter in parameters {
            if let Some(value) = parameter.check(&given[parameter.name])? {
                checked.insert(parameter.name.to_owned(), value);
            }
        }
        Ok(Arguments(checked))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.text(name)
            .ok_or_else(|| Error::invalid_input(format!("`{name}` is required")))
    }

    /// A choice, as the type that knows its words.
    pub fn parsed<T: std::str::FromStr>(&self, name: &str, choices: &[&str]) -> Result<Option<T>> {
        let wrong =
            |_| Error::invalid_input(format!("`{name}` must be one of {}", choices.join(", ")));
        self.text(name)
            .map(|word| word.parse().map_err(wrong))
            .transpose()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64().map(|count| count as usize)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|flag| flag == true)
    }
}
