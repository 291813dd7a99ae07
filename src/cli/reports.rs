//! Shows what was done to agents' files.

use super::session::Session;
use super::terminal::{BOLD, DIM};
use crate::agents::{Machine, Outcome, Report};
use crate::model::{Error, Result};
use crate::reply::text::count;

/// Shows reports of agents that may share files, naming each file once. Gives the number of
/// failures.
pub fn show_once(
    session: &Session,
    machine: &Machine,
    reports: Vec<(&str, Report)>,
    if_empty: &str,
) -> Result<usize> {
    let mut seen = std::collections::HashSet::new();
    let mut failures = 0;
    for (title, mut report) in reports {
        report.files.retain(|(path, _)| seen.insert(path.clone()));
        failures += show(session, machine, title, &report)?;
    }
    if seen.is_empty() {
        session.terminal.print(if_empty)?;
    }
    Ok(failures)
}

/// Gives the number of failures.
pub fn show(session: &Session, machine: &Machine, title: &str, report: &Report) -> Result<usize> {
    let terminal = &session.terminal;
    if !report.files.is_empty() {
        terminal.print(terminal.paint(BOLD, title))?;
    }
    for (path, outcome) in &report.files {
        let path = machine.display(path);
        match outcome {
            Outcome::Created => terminal.print(format!("  created    {path}"))?,
            Outcome::Updated => terminal.print(format!("  updated    {path}"))?,
            Outcome::Removed => terminal.print(format!("  removed    {path}"))?,
            Outcome::Unchanged => {
                terminal.print(terminal.paint(DIM, format!("  unchanged  {path}")))?
            }
            Outcome::Kept(why) => terminal.print(format!("  kept       {path}, which {why}"))?,
            Outcome::Failed(why) => terminal.error(format!("{path} {why}")),
        }
    }
    Ok(report.failures())
}

pub fn finish(failures: usize, alternative: &str) -> Result<()> {
    if failures == 0 {
        return Ok(());
    }
    let error = Error::invalid_input(format!("left {} alone", count(failures, "file")));
    Err(error.with_action(
        format!("Fix what is named above and run this again. {alternative}").trim_end(),
    ))
}
