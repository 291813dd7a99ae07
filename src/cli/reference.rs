//! The commands' flags as data, from which `npm run generate` writes their reference.

use clap::{Arg, CommandFactory};
use serde_json::{Value, json};

use super::command::Cli;

/// The commands that ask a question, with their flags, for the reference.
pub fn reference() -> Value {
    let flag = |flag: &Arg| {
        let takes_value = flag.get_action().takes_values();
        let defaults = flag
            .get_default_values()
            .iter()
            .map(|value| value.to_string_lossy());
        let choices = flag.get_possible_values().into_iter();
        json!({
            "short": flag.get_short(),
            "long": flag.get_long(),
            "value": takes_value.then(|| match flag.get_value_names() {
                Some([name, ..]) => name.to_string(),
                _ => flag.get_id().as_str().to_uppercase(),
            }),
            "help": flag.get_help().map(ToString::to_string),
            "defaults": takes_value.then(|| Vec::from_iter(defaults)),
            "choices": takes_value.then(|| Vec::from_iter(choices.map(|it| it.get_name().to_owned()))),
        })
    };
    let is_question = |command: &&clap::Command| {
        crate::questions::ALL
            .iter()
            .any(|question| question.name == command.get_name())
    };
    Value::from_iter(
        Cli::command()
            .get_subcommands()
            .filter(is_question)
            .map(|command| {
                json!({
                    "name": command.get_name(),
                    "about": command.get_about().map(ToString::to_string),
                    "flags": Value::from_iter(command.get_arguments().map(flag)),
                })
            }),
    )
}
