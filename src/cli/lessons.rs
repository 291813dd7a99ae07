//! `lessons add`, `list` and `remove`. They need no index, and use one where there is one.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::session::{Session, start};
use crate::agents::lessons::remove;
use crate::model::Result;
use crate::project::Site;
use crate::questions::lessons::{AddLesson, ListLessons};
use crate::questions::{Page, count};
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
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Keep a lesson, in codegraph-lessons.md
    Add(AddLesson),
    /// List lessons, with their ids
    List {
        #[command(flatten)]
        filter: ListLessons,
        /// The most lessons [default: 50]
        #[arg(short, long, value_name = "N", value_parser = count)]
        limit: Option<usize>,
        /// How many lessons to pass over
        #[arg(long, value_name = "N")]
        offset: Option<usize>,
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
        Some(project) => Site::indexed(project.into()),
        None => Site::around(&start, &session.folder),
    };
    let root = &site.root;
    match action {
        Action::Add(lesson) => {
            let added =
                site.survey_if(!lesson.about.is_empty(), |survey| lesson.run(root, survey))?;
            print(
                session,
                *json,
                &added,
                reply::lessons::added(&added.lesson, added.duplicate),
            )
        }
        Action::List {
            filter,
            limit,
            offset,
        } => {
            let page = Page {
                limit: *limit,
                offset: *offset,
                ..Page::default()
            };
            let listing = site.survey_if(true, |survey| filter.run(root, survey, page))?;
            print(
                session,
                *json,
                &listing,
                reply::lessons::list(&listing, page.offset(), usize::MAX),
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
