//! `model`: the optional model for search by meaning.

use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::flags::Folder;
use super::questions::refreshed;
use super::session::Session;
use crate::meaning::shelf::{self, USUAL_MODEL};
use crate::model::{Error, Result};
use crate::query::rank;
use crate::reply::text::{count, lines_of};

#[derive(Subcommand)]
pub enum Model {
    /// Take a model from huggingface.co or a folder, and use it from now on
    Add {
        #[arg(value_name = "NAME|FOLDER", default_value = USUAL_MODEL)]
        source: String,
    },
    /// List the models, the one in use first
    List {
        /// Print JSON
        #[arg(short, long)]
        json: bool,
    },
    /// Delete a model and its vectors [default: the one in use]
    Remove { name: Option<String> },
    /// Make all of a project's vectors now, and not a few with each question
    Prepare(Folder),
}

pub fn run(session: &Session, command: &Model) -> Result<()> {
    let terminal = &session.terminal;
    match command {
        Model::Add { source } => {
            let bar = bar("Downloading {bar:28} {bytes}/{total_bytes}");
            let added = shelf::add(source, &|done, total| show(&bar, done, total));
            bar.finish_and_clear();
            let added = added?;
            terminal.print_success(format!(
                "Added {} ({} MB, SHA-256 {}).\n\
                 `codegraph model prepare` in a project puts it to full use at once.",
                added.name,
                added.bytes / 1_000_000,
                added.sha256
            ))
        }
        Model::List { json } => list(session, *json),
        Model::Remove { name } => {
            terminal.print_success(format!("Removed {}.", shelf::remove(name.as_deref())?.name))
        }
        Model::Prepare(folder) => prepare(session, folder),
    }
}

fn list(session: &Session, as_json: bool) -> Result<()> {
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for (index, model) in shelf::list()?.iter().enumerate() {
        let problem = model.try_out().err().map(|error| error.message);
        let state = match &problem {
            Some(problem) => format!(", unusable: {problem}"),
            None if index == 0 => ", in use".to_owned(),
            None => String::new(),
        };
        let (megabytes, folder) = (model.bytes / 1_000_000, model.folder.display());
        lines.push(format!("{} ({megabytes} MB{state}) {folder}", model.name));
        rows.push(json!({
            "name": model.name,
            "bytes": model.bytes,
            "sha256": model.sha256,
            "folder": folder.to_string(),
            "inUse": index == 0,
            "problem": problem,
        }));
    }
    if as_json {
        return session.terminal.print_json(&rows);
    }
    if lines.is_empty() {
        lines.push(
            "No model: search goes by words alone. `codegraph model add` gets one.".to_owned(),
        );
    }
    session.terminal.print(lines_of(lines))
}

fn prepare(session: &Session, folder: &Folder) -> Result<()> {
    let project = refreshed(session, folder.given())?;
    let bar = bar("Reading {bar:28} {pos}/{len} symbols");
    let progress = |done: usize, total: usize| show(&bar, done as u64, total as u64);
    let prepared = project.survey(|| false, |survey| rank::prepare(survey, &progress));
    bar.finish_and_clear();
    let symbols = prepared?.ok_or_else(|| {
        Error::invalid_input("there is no model").with_action("Run `codegraph model add`.")
    })?;
    session.terminal.print_success(format!(
        "Search by meaning covers {}.",
        count(symbols, "symbol")
    ))
}

fn bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style.progress_chars("#-"))
}

fn show(bar: &ProgressBar, done: u64, total: u64) {
    bar.set_length(total);
    bar.set_position(done);
}
