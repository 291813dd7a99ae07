//! `map`, and the two ways to keep its file current: `watch` and `hooks`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::json;

use super::flags::{Asked, Folder};
use super::hooks::Hooks;
use super::questions::{ask, refreshed};
use super::session::{Session, start};
use crate::agents::{self, Launcher, Machine};
use crate::index::{Wait, WatchEvent, WatchOptions, watch_disabled_reason};
use crate::model::{Error, ErrorType, Result};
use crate::project::Project;
use crate::questions::map::find::{Form, find};
use crate::questions::map::text::{MARK, whole};
use crate::questions::map::{FILE, Map};
use crate::reply::{notice, text};
use crate::scan;

#[derive(Args)]
pub struct MapCommand {
    #[command(flatten)]
    asked: Asked<Map>,
    /// Save a map of every file, to commit [default: codegraph-map.md at the root]
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["limit", "offset", "budget"])]
    write: Option<Option<PathBuf>>,
    /// Write nothing, and exit with 1 if the saved map is stale
    #[arg(long, value_name = "FILE", conflicts_with_all = ["limit", "offset", "budget"])]
    check: Option<Option<PathBuf>>,
}

#[derive(Subcommand)]
pub enum HookAction {
    /// Add a pre-commit hook that refreshes and stages codegraph-map.md, if there is one
    Add(Folder),
    /// Take out every hook of CodeGraph's
    Remove(Folder),
}

pub fn run(session: &Session, args: &MapCommand) -> Result<()> {
    if args.write.is_none() && args.check.is_none() {
        return ask(session, &args.asked);
    }
    save(
        session,
        &refreshed(session, args.asked.path.as_deref())?,
        args,
    )
}

fn save(session: &Session, project: &Project, args: &MapCommand) -> Result<()> {
    let path = match [&args.check, &args.write]
        .into_iter()
        .flatten()
        .flatten()
        .next()
    {
        Some(given) => crate::project::absolute(given)?,
        None if args.asked.question.dir.is_none() => project.root().join(FILE),
        None => {
            return Err(Error::invalid_input(format!(
                "{FILE} is for the whole project: name a file for a folder's map"
            )));
        }
    };
    let saved = Saved::compare(project, args.asked.question.dir.as_deref(), &path)?;
    let state = match (saved.is_current(), &saved.old) {
        (true, _) => "current",
        (false, _) if args.check.is_none() => saved.write().map(|()| "written")?,
        (false, Some(_)) => "stale",
        (false, None) => "missing",
    };
    let is_behind = matches!(state, "stale" | "missing");
    if is_behind {
        session.fail(format!(
            "{} is {state}. Run `codegraph map --write`.",
            path.display()
        ));
    }
    match args.asked.page.json {
        true => session
            .terminal
            .print_json(&json!({ "path": path, "state": state })),
        false if is_behind => Ok(()),
        false => session
            .terminal
            .print_success(format!("{} is {state}", path.display())),
    }
}

/// A map's file, as it is and as it should be.
struct Saved<'p> {
    path: &'p Path,
    /// Decoded, since git may have changed its line ends.
    old: Option<String>,
    new: String,
}

impl<'p> Saved<'p> {
    fn compare(project: &Project, folder: Option<&str>, path: &'p Path) -> Result<Saved<'p>> {
        let old = match fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => None,
            read => Some(scan::decode(&read.map_err(|cause| Error::io("read", path, cause))?).0),
        };
        let map = project.survey(|| false, |survey| find(survey, folder, Form::Whole))?;
        Ok(Saved {
            path,
            old,
            new: whole(&map),
        })
    }

    fn is_current(&self) -> bool {
        self.old.as_ref() == Some(&self.new)
    }

    fn write(&self) -> Result<()> {
        // A merge may have put its markers above ours.
        let is_ours =
            |old: &str| old.trim().is_empty() || old.lines().take(2).any(|line| line == MARK);
        if !self.old.as_deref().is_none_or(is_ours) {
            let message = format!(
                "{} is not a map that CodeGraph wrote, and was left alone",
                self.path.display()
            );
            return Err(Error::new(ErrorType::InvalidPath, message)
                .with_action("Remove it, or name another file."));
        }
        agents::replace(self.path, self.new.as_bytes(), 0o666)
            .map_err(|cause| Error::io("write", self.path, cause))
    }
}

/// Runs until it is interrupted, or the index is removed.
pub fn watch(session: &Session, folder: &Folder) -> Result<()> {
    let (project, terminal) = (session.open(&start(folder.given())?)?, &session.terminal);
    if let Some(reason) = watch_disabled_reason(project.root()) {
        return Err(
            Error::invalid_input(format!("files cannot be watched: {reason}"))
                .with_action("`codegraph hooks add` refreshes the map at each commit instead."),
        );
    }
    let (sender, events) = mpsc::channel();
    // Nobody listens once this function has returned.
    if !project.watch(WatchOptions::from_env(), move |event| {
        drop(sender.send(event))
    }) {
        return Err(match events.try_recv() {
            Ok(WatchEvent::Failed(error)) => error,
            _ => Error::new(ErrorType::Internal, "the watcher could not start"),
        });
    }
    let path = project.root().join(FILE);
    let refresh_map = || {
        let Some(saved) = path
            .exists()
            .then(|| Saved::compare(&project, None, &path))
            .transpose()?
        else {
            return Ok(());
        };
        if saved.is_current() {
            Ok(())
        } else {
            saved
                .write()
                .and_then(|()| terminal.print(format!("Refreshed {FILE}")))
        }
    };
    project.wait_for_watcher(Duration::from_secs(60));
    project.refresh(Wait::Patiently)?;
    refresh_map()?;
    terminal.print(format!(
        "Watching {}. Ctrl-C stops.",
        project.root().display()
    ))?;
    // Another process, such as an agent's server, may take a change in first, and then no event
    // tells of it.
    let version = || {
        project
            .read(|reader| Ok(reader.build_info()?.last_indexed_at))
            .ok()
    };
    let mut mapped = version();
    while project.is_initialized() {
        match events.recv_timeout(Duration::from_secs(1)) {
            Ok(WatchEvent::Synced(result)) if result.files_changed() > 0 => {
                terminal.print(format!(
                    "Synced {}",
                    text::count(result.files_changed(), "file")
                ))?;
            }
            Ok(WatchEvent::Failed(error)) => terminal.warn(notice::error(&error)),
            Ok(WatchEvent::Degraded(reason)) => {
                terminal.warn(format!("files are polled, not watched: {reason}"))
            }
            Ok(WatchEvent::Synced(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        let now = project.is_initialized().then(version).flatten();
        if now.is_some() && std::mem::replace(&mut mapped, now) != now {
            refresh_map().unwrap_or_else(|error| terminal.warn(notice::error(&error)));
        }
    }
    Err(Project::not_initialized(project.root()))
}

pub fn hooks(session: &Session, action: &HookAction) -> Result<()> {
    let (HookAction::Add(folder) | HookAction::Remove(folder)) = action;
    let given = start(folder.given())?;
    let root = match action {
        HookAction::Add(_) => session.open(&given)?.root().to_owned(),
        HookAction::Remove(_) => session.folder.find_nearest_root(&given).unwrap_or(given),
    };
    let hooks = Hooks::of(&root).ok_or_else(|| {
        Error::new(
            ErrorType::InvalidPath,
            format!(
                "{} is not in a git repository, or git is missing",
                root.display()
            ),
        )
    })?;
    if let HookAction::Remove(_) = action {
        let said = if hooks.remove()? {
            "Removed CodeGraph's git hooks."
        } else {
            "There is no hook of CodeGraph's."
        };
        return session.terminal.print(said);
    }
    let machine = Machine::current(&root)?;
    let hook =
        hooks.add_map(&Launcher::current(&machine, &session.program).shell_line(&machine))?;
    session.terminal.print_success(format!(
        "{} now refreshes and stages {FILE}",
        hook.display()
    ))?;
    if !root.join(FILE).exists() {
        session
            .terminal
            .note("It does nothing until `codegraph map --write` has made that file.");
    }
    Ok(())
}
