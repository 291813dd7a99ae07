//! The installer's questions, for a person at a terminal.

use inquire::ui::RenderConfig;
use inquire::{Confirm, InquireError, MultiSelect, Select};

use super::terminal::{self, Terminal};
use crate::agents::{Location, Target};
use crate::model::{Error, Result};

pub fn targets(
    terminal: &Terminal,
    question: &str,
    offered: Vec<&'static Target>,
    preselected: &[&Target],
) -> Result<Vec<&'static Target>> {
    require_terminal()?;
    let is_preselected = |&index: &usize| {
        preselected
            .iter()
            .any(|target| target.id == offered[index].id)
    };
    let defaults = Vec::from_iter((0..offered.len()).filter(is_preselected));
    let prompt = MultiSelect::new(question, offered.iter().map(|target| target.name).collect())
        .with_default(&defaults)
        .with_page_size(offered.len())
        .without_filtering()
        .with_help_message("arrows move, space selects, enter accepts")
        .with_render_config(style(terminal));
    Ok(prompt
        .raw_prompt()
        .map_err(unanswered)?
        .iter()
        .map(|chosen| offered[chosen.index])
        .collect())
}

pub fn location(terminal: &Terminal, question: &str) -> Result<Location> {
    require_terminal()?;
    let prompt = Select::new(
        question,
        vec!["all your projects (global)", "this project only (local)"],
    )
    .without_filtering()
    .with_help_message("arrows move, enter accepts")
    .with_render_config(style(terminal));
    Ok([Location::Global, Location::Local][prompt.raw_prompt().map_err(unanswered)?.index])
}

/// With nobody to ask, nobody has agreed.
pub fn agrees(terminal: &Terminal, question: &str) -> Result<bool> {
    if !terminal::is_interactive() {
        terminal.print(format!(
            "{question} No: there is no terminal to ask on, and no --yes."
        ))?;
        return Ok(false);
    }
    Confirm::new(question)
        .with_default(true)
        .with_render_config(style(terminal))
        .prompt()
        .map_err(unanswered)
}

fn style(terminal: &Terminal) -> RenderConfig<'static> {
    if terminal.has_color() {
        RenderConfig::default_colored()
    } else {
        RenderConfig::empty()
    }
}

fn require_terminal() -> Result<()> {
    if terminal::is_interactive() {
        Ok(())
    } else {
        Err(unanswered(InquireError::NotTTY))
    }
}

fn unanswered(cause: InquireError) -> Error {
    match cause {
        InquireError::OperationCanceled | InquireError::OperationInterrupted => {
            Error::invalid_input("cancelled, and nothing was changed")
        }
        InquireError::NotTTY => Error::invalid_input("there is no terminal to ask questions on").with_action(
            "Run `codegraph install` or `codegraph uninstall` with --yes, or with --target and --location. \
             `codegraph --help` lists the commands.",
        ),
        other => terminal::failure("ask a question", other),
    }
}
