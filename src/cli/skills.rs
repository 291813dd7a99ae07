//! The commands that add, remove and list skills and sub-agents.

use clap::{Args, Subcommand};

use super::install::{detected, location};
use super::reports::{finish, show_once};
use super::session::{Session, start};
use super::terminal::{BOLD, DIM};
use crate::agents::skills::{self, Kind, Platform};
use crate::agents::{Location, Machine};
use crate::model::Result;

#[derive(Subcommand)]
pub enum Skills {
    /// Write skills where agents read them
    Add(Selection),
    /// Delete skills, except those that you have edited
    Remove(Selection),
    /// Show every skill, and where it is installed
    List(Place),
}

#[derive(Args)]
pub struct Selection {
    /// Skills, or all [default: navigate and lessons to add, everything to remove]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    place: Place,
    /// The sub-agents too
    #[arg(long)]
    agents: bool,
}

#[derive(Args)]
pub struct Place {
    /// Agents, with commas between them; or auto or all [default: auto to add, otherwise all]
    #[arg(short, long, value_name = "IDS")]
    target: Option<String>,
    /// For every project, or for the working folder [default: global; both to list]
    #[arg(short, long, value_parser = location())]
    location: Option<Location>,
}

impl Place {
    fn location(&self) -> Location {
        self.location.unwrap_or(Location::Global)
    }

    fn platforms(&self, machine: &Machine, default: &str) -> Result<Vec<Platform>> {
        match self.target.as_deref().unwrap_or(default) {
            "all" => Ok(Platform::all().collect()),
            "auto" => detected(machine, self.location())
                .iter()
                .map(|target| Platform::named(target.id))
                .collect(),
            list => list
                .split(',')
                .map(|id| Platform::named(id.trim()))
                .collect(),
        }
    }
}

pub fn run(session: &Session, command: &Skills) -> Result<()> {
    let machine = Machine::current(&start(None)?)?;
    match command {
        Skills::Add(selection) => add(session, &machine, selection),
        Skills::Remove(selection) => remove(session, &machine, selection),
        Skills::List(place) => list(session, &machine, place),
    }
}

fn add(
    session: &Session,
    machine: &Machine,
    Selection {
        names,
        place,
        agents,
    }: &Selection,
) -> Result<()> {
    let chosen = skills::select(names, *agents)?;
    let mut reports = Vec::new();
    for platform in place.platforms(machine, "auto")? {
        if !platform.supports(place.location()) {
            session.terminal.print(format!(
                "Skipped {}: it takes skills only with --location local.",
                platform.id
            ))?;
        }
        reports.push((
            platform.id,
            platform.add(machine, place.location(), &chosen),
        ));
    }
    finish(show_once(session, machine, reports, "")?, "")
}

fn remove(
    session: &Session,
    machine: &Machine,
    Selection {
        names,
        place,
        agents,
    }: &Selection,
) -> Result<()> {
    let chosen = if names.is_empty() {
        skills::all()
    } else {
        skills::select(names, *agents)?
    };
    let platforms = place.platforms(machine, "all")?.into_iter();
    let reports = platforms
        .map(|platform| {
            (
                platform.id,
                platform.remove(machine, place.location(), &chosen),
            )
        })
        .collect();
    finish(
        show_once(
            session,
            machine,
            reports,
            &format!("There is no {} skill to remove.", place.location()),
        )?,
        "",
    )
}

fn list(session: &Session, machine: &Machine, place: &Place) -> Result<()> {
    let terminal = &session.terminal;
    let platforms = place.platforms(machine, "all")?;
    let locations = place
        .location
        .as_ref()
        .map_or(machine.locations(), std::slice::from_ref);
    for skill in skills::all() {
        let kind = match skill.kind {
            Kind::Default => " (default)",
            Kind::Optional => "",
            Kind::SubAgent => " (sub-agent)",
        };
        terminal.print(format!(
            "{}{kind}: {}",
            terminal.paint(BOLD, skill.name),
            skill.description()
        ))?;
        let places = locations
            .iter()
            .flat_map(|&location| platforms.iter().map(move |platform| (platform, location)));
        let found =
            places.filter_map(|(platform, location)| platform.find(machine, location, skill));
        for (path, is_edited) in std::collections::BTreeSet::from_iter(found) {
            let edited = if is_edited { " (edited)" } else { "" };
            terminal.print(terminal.paint(DIM, format!("  {}{edited}", machine.display(&path))))?;
        }
    }
    Ok(())
}
