//! Edits to files that belong to the user. Whatever an edit does not concern keeps its bytes.

pub mod block;
mod config;
pub mod file;
mod json;
mod toml;
mod yaml;

use std::path::Path;

pub use self::config::Config;
use self::file::TextFile;
use super::report::Outcome;

/// Why a file was left alone, in words that follow its name.
pub type Refusal = String;

/// Changes a file's text, which has `\n` line ends and is empty for a missing file. A file made
/// empty is deleted.
pub fn text(
    path: &Path,
    change: impl FnOnce(&str) -> Result<String, Refusal>,
) -> Result<Outcome, Refusal> {
    let file = TextFile::read(path)?;
    file.save(&change(&file.text)?)
}

/// Changes a config's values, and writes it once.
pub fn config(
    path: &Path,
    change: impl FnOnce(&mut Config) -> Result<(), Refusal>,
) -> Result<Outcome, Refusal> {
    text(path, |text| {
        let mut config = Config::parse(path, text)?;
        change(&mut config)?;
        Ok(config.into_text())
    })
}
