//! Whether an agent's entry would start our server.

use std::path::Path;

use super::launcher::{Launcher, NAME, Program};
use super::machine::Machine;
use super::setup::Setup;

pub enum Health {
    /// The config has no entry of ours.
    Absent,
    Sound,
    /// The config mentions us but cannot be read. Like the next, it holds the words that follow the
    /// file's name.
    Unreadable(String),
    Broken(String),
}

impl Setup<'_> {
    /// It never runs what an entry names: a project's config may come from anyone.
    pub fn health(&self, program: &Program) -> Health {
        match self.entry() {
            Ok(Some(entry)) => {
                fault(&entry.command, self.machine, program).map_or(Health::Sound, Health::Broken)
            }
            Err(why) if self.is_configured() => Health::Unreadable(why),
            Ok(None) if self.is_configured() => {
                Health::Broken("lacks the entry, which is in a file it ignores".into())
            }
            _ => Health::Absent,
        }
    }
}

fn fault(command: &[String], machine: &Machine, program: &Program) -> Option<String> {
    let Some((first, arguments)) = command.split_first() else {
        return Some("has an entry without a command".into());
    };
    // Only the agent knows what its variables stand for.
    let is_literal = |word: &&String| !word.contains(['$', '%']);
    if is_literal(&first) && machine.find_program(first).is_none() {
        return Some(format!("starts `{first}`, which cannot be found"));
    }
    if first == NAME && Launcher::on_path(machine, program).is_none() {
        return Some(format!(
            "starts `{NAME}`, which on your PATH is another program or an older release"
        ));
    }
    let mut paths = arguments.iter().filter(is_literal).map(Path::new);
    if let Some(gone) = paths.find(|path| path.is_absolute() && !path.exists()) {
        return Some(format!("names {}, which does not exist", gone.display()));
    }
    let has = |wanted: &str| arguments.iter().any(|argument| argument == wanted);
    (first == NAME && !(has("serve") && has("--mcp")))
        .then(|| "does not start it with `serve --mcp`".into())
}
