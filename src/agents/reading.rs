//! Which file of instructions an agent reads, where it picks one among several. Our text must go
//! where it is read, and a file that we create must not take the place of the user's.
//!
//! The function for an agent gives the file to use in place of its usual one, if any.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::edit::Config;
use super::instructions::is_users;
use super::machine::Machine;

/// Claude Code reads `AGENTS.md` only if no `CLAUDE.md` lies in the project or above it. It reads
/// its rules beside either.
pub fn claude(machine: &Machine) -> Option<PathBuf> {
    let global = machine.path("{claude}/CLAUDE.md");
    let has_any = |names: &[&str]| {
        let folders = machine.project.ancestors();
        let mut files = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        files.any(|file| file != global && is_users(&file))
    };
    let reads_agents = has_any(&["AGENTS.md", ".claude/AGENTS.md"])
        && !has_any(&["CLAUDE.md", ".claude/CLAUDE.md"]);
    reads_agents.then(|| machine.path("./.claude/rules/codegraph.md"))
}

/// opencode reads `CLAUDE.md` only if the repository has no `AGENTS.md` on the way to the project.
pub fn opencode(machine: &Machine) -> Option<PathBuf> {
    let has = |name| up_to_top(&machine.project).any(|folder| is_users(&folder.join(name)));
    let reads_claude =
        has("CLAUDE.md") && !has("AGENTS.md") && !is_set(machine, "OPENCODE_DISABLE_CLAUDE_CODE");
    reads_claude.then(|| machine.path("./CLAUDE.md"))
}

/// The file of the user's that a new `AGENTS.md` would hide from opencode. Codex has to have one in
/// a project, and opencode's global one is its only place of its own.
pub fn hidden_by(machine: &Machine, new_file: &Path) -> Option<&'static str> {
    if !new_file.ends_with("AGENTS.md") || is_users(new_file) {
        return None;
    }
    if new_file != machine.path("{config}/opencode/AGENTS.md") {
        return is_users(&new_file.with_file_name("CLAUDE.md")).then_some("CLAUDE.md");
    }
    let global = "~/.claude/CLAUDE.md";
    let is_read = !is_set(machine, "OPENCODE_DISABLE_CLAUDE_CODE")
        && !is_set(machine, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT");
    (is_read && is_users(&machine.path(global))).then_some(global)
}

/// Codex reads one file a folder: `AGENTS.override.md`, `AGENTS.md`, or a fallback from its config.
pub fn codex(machine: &Machine) -> Option<PathBuf> {
    let configs = ["./.codex/config.toml", "{codex}/config.toml"];
    let fallbacks = names_in(machine, &configs, &["project_doc_fallback_filenames"]);
    let names = ["AGENTS.override.md", "AGENTS.md"].map(str::to_owned);
    let mut files = names
        .iter()
        .chain(&fallbacks)
        .map(|name| machine.project.join(name));
    files.find(|file| is_users(file))
}

pub fn codex_global(machine: &Machine) -> Option<PathBuf> {
    Some(machine.path("{codex}/AGENTS.override.md")).filter(|file| is_users(file))
}

/// Gemini reads the files that `context.fileName` names, in place of `GEMINI.md`.
pub fn gemini(machine: &Machine) -> Option<PathBuf> {
    let configs = ["./.gemini/settings.json", "{gemini}/settings.json"];
    gemini_name(machine, &configs).map(|name| machine.project.join(name))
}

pub fn gemini_global(machine: &Machine) -> Option<PathBuf> {
    gemini_name(machine, &["{gemini}/settings.json"])
        .map(|name| machine.path("{gemini}").join(name))
}

fn gemini_name(machine: &Machine, configs: &[&str]) -> Option<String> {
    let names = names_in(machine, configs, &["context", "fileName"]);
    if names.iter().any(|name| name == "GEMINI.md") {
        return None;
    }
    names.into_iter().next()
}

/// The Markdown files that the first config with a setting names in it. A project's config may come
/// from a stranger, so a path does not count.
fn names_in(machine: &Machine, configs: &[&str], keys: &[&str]) -> Vec<String> {
    let setting = |config: &&str| Config::read(&machine.path(config)).ok()?.get(keys).cloned();
    let values = match configs.iter().find_map(setting) {
        Some(Value::Array(values)) => values,
        value => Vec::from_iter(value),
    };
    let names = values.iter().filter_map(Value::as_str);
    names
        .filter(|name| name.ends_with(".md") && !name.contains(['/', '\\', ':']))
        .map(str::to_owned)
        .collect()
}

/// A folder, and those above it in its repository.
fn up_to_top(folder: &Path) -> impl Iterator<Item = &Path> {
    let top = folder.ancestors().position(|it| it.join(".git").exists());
    folder.ancestors().take(top.unwrap_or(0) + 1)
}

fn is_set(machine: &Machine, variable: &str) -> bool {
    machine
        .variable(variable)
        .is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}
