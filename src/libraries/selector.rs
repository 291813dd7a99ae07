//! How a model points at a part of a call or a definition, as in `arg0.name | @topic`.

use serde::Deserialize;

/// Alternatives, of which the first that selects anything is taken.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(pub Vec<(Root, Vec<Step>)>);

/// A field of a record, by its name.
pub type Step = String;

pub enum Root {
    /// What the call is made on.
    Receiver,
    /// The call itself, by what it calls or is made on.
    Call,
    Argument(usize),
    /// Each that has no label.
    Arguments,
    /// Each class that the call is given, as a type argument or as a value.
    Classes,
    Labelled(String),
    TypeArgument(usize),
    /// Of the function.
    Parameter(usize),
    /// The one that is decorated, or that the call is written in.
    Function,
    Class,
    /// The name that is called.
    Name,
    /// The one that holds a handler.
    Record,
    Texts(Vec<String>),
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Selector, String> {
        let alternative = |text: &str| {
            let text = text.trim();
            if let Some(quoted) = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
                return Ok((
                    Root::Texts(quoted.split("', '").map(str::to_owned).collect()),
                    Vec::new(),
                ));
            }
            let mut steps = text.split('.');
            let root = Root::parse(steps.next().unwrap_or_default()).ok_or_else(|| {
                format!(
                    "{text:?} selects nothing: start with receiver, call, arg0, args, classes, @label, \
                     type_arg0, param0, function, class, record, name or a 'text'"
                )
            })?;
            Ok((root, steps.map(str::to_owned).collect()))
        };
        text.split('|')
            .map(alternative)
            .collect::<Result<_, String>>()
            .map(Selector)
    }
}

impl Root {
    fn parse(word: &str) -> Option<Root> {
        let number = |prefix: &str| word.strip_prefix(prefix)?.parse().ok();
        match word {
            "receiver" => Some(Root::Receiver),
            "call" => Some(Root::Call),
            "args" => Some(Root::Arguments),
            "classes" => Some(Root::Classes),
            "function" => Some(Root::Function),
            "class" => Some(Root::Class),
            "record" => Some(Root::Record),
            "name" => Some(Root::Name),
            _ => (word
                .strip_prefix('@')
                .map(|label| Root::Labelled(label.to_owned())))
            .or_else(|| number("arg").map(Root::Argument))
            .or_else(|| number("type_arg").map(Root::TypeArgument))
            .or_else(|| number("param").map(Root::Parameter)),
        }
    }
}
