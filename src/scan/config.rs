//! `codegraph.json`: the project's own say in what is indexed.

use std::path::Path;

use crate::model::Problem;

pub const CONFIG_FILE: &str = "codegraph.json";

#[derive(Default)]
pub struct Config {
    /// What was wrong with the file. The bad parts are skipped.
    pub problems: Vec<Problem>,
}

impl Config {
    pub fn load(_root: &Path) -> Config {
        Config::default()
    }

    /// Whether the file should rank lower in search.
    pub fn is_deprioritized(&self, _file_path: &str) -> bool {
        false
    }
}
