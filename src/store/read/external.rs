//! The calls that lead out of the project.

use crate::model::{NodeKey, Result};
use crate::store::Reader;

impl Reader<'_> {
    /// What a symbol calls in dependencies and built-ins, as paths such as `express.Router`.
    pub fn external_calls(&self, source: NodeKey) -> Result<Vec<String>> {
        let paths: Option<String> = self.row(
            "SELECT paths FROM external WHERE source = ?",
            [source.0],
            |row| row.get(0),
        )?;
        Ok(paths
            .iter()
            .flat_map(|paths| paths.lines())
            .map(str::to_owned)
            .collect())
    }
}
