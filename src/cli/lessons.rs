//! `lessons add`, `list` and `remove`. They need no index, and use one where there is one.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::args::count;
use super::{Session, start};
use crate::agents::lessons::{add, remove};
use crate::model::Result;
use crate::project::{Site, worktree_mismatch};
use crate::query::lessons::{self, Filter};
use crate::reply;

#[derive(Args)]
pub struct Lessons {
    #[command(subcommand)]
    action: Action,
    /// The project [default: the nearest index, file of lessons or git repository at or above the
    /// working folder]
    #[arg(short, long, global = true)]
    path: Option<PathBuf>,
    /// Print JSON
    #[arg(short, long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Keep a lesson, in codegraph-lessons.md
    Add {
        /// One line, of at most 500 characters
        #[arg(required = true)]
        text: Vec<String>,
        /// Up to 20 letters, digits, _ or - [default: GENERAL]
        #[arg(short, long)]
        category: Option<String>,
        /// What it concerns. It may be given several times
        #[arg(short, long, value_name = "FILE|SYMBOL")]
        about: Vec<String>,
    },
    /// List lessons, with their ids
    List {
        /// Only those that have all these words
        words: Vec<String>,
        /// Only those of this category
        #[arg(short, long)]
        category: Option<String>,
        /// Only those that concern this
        #[arg(short, long, value_name = "FILE|SYMBOL")]
        about: Option<String>,
        /// The most lessons [default: 50]
        #[arg(short, long, value_name = "N", value_parser = count)]
        limit: Option<usize>,
    },
    /// Delete a lesson
    Remove {
        /// As `list` prints it
        id: String,
    },
}

pub fn run(session: &Session, Lessons { action, path, json }: &Lessons) -> Result<()> {
    let start = start(path.as_deref())?;
    let site = match session.find(&start)? {
        // Each worktree has lessons of its own.
        Some(project) if worktree_mismatch(&start, project.root()).is_none() => {
            Site::indexed(project.into())
        }
        _ => Site::around(&start, &session.folder),
    };
    let root = &site.root;
    match action {
        Action::Add {
            text,
            category,
            about,
        } => {
            let text = text.join(" ");
            let added = site.survey_if(!about.is_empty(), |survey| {
                add(root, survey, &text, category.as_deref(), about)
            })?;
            print(
                session,
                *json,
                &added,
                reply::lessons::added(&added.lesson, added.duplicate),
            )
        }
        Action::List {
            words,
            category,
            about,
            limit,
        } => {
            let words = words.join(" ");
            let filter = Filter {
                words: Some(&words),
                category: category.as_deref(),
                about: about.as_deref(),
                limit: *limit,
            };
            let listing = site.survey_if(true, |survey| lessons::list(root, survey, filter))?;
            print(
                session,
                *json,
                &listing,
                reply::lessons::list(&listing, usize::MAX),
            )
        }
        Action::Remove { id } => {
            let lesson = remove(root, id)?;
            print(session, *json, &lesson, reply::lessons::removed(&lesson))
        }
    }
}

fn print(session: &Session, wants_json: bool, value: &impl Serialize, text: String) -> Result<()> {
    if wants_json {
        session.terminal.print_json(value)
    } else {
        session.terminal.print(text)
    }
}
