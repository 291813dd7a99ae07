//! Which code a reader most likely means: the product's own, before tests and what tools wrote.

use rustc_hash::FxHashSet;

use crate::model::{Node, Result, path};
use crate::scan::Config;
use crate::store::Reader;

pub struct Standing<'c> {
    config: &'c Config,
    generated: FxHashSet<String>,
}

impl<'c> Standing<'c> {
    pub fn load(reader: &Reader, config: &'c Config) -> Result<Standing<'c>> {
        Ok(Standing { config, generated: reader.generated_paths()?.into_iter().collect() })
    }

    /// Whether a tool wrote the file, it only shows how to use the product, or `codegraph.json` ranks it lower.
    pub fn is_secondary(&self, file_path: &str) -> bool {
        let is_showcase = |folder| matches!(folder, "examples" | "samples" | "benches" | "benchmarks");
        self.generated.contains(file_path)
            || self.config.is_deprioritized(file_path)
            // Only near the top: deeper down, such a folder is as likely a part of a package's name.
            || path::parent(file_path).split('/').take(2).any(is_showcase)
    }

    pub fn is_product(&self, node: &Node) -> bool {
        !is_test(node) && !self.is_secondary(&node.file_path)
    }
}

/// Whether the node lies in a test file, or in a `tests` module beside the code that it tests.
pub fn is_test(node: &Node) -> bool {
    path::is_test(&node.file_path) || node.qualified_name.starts_with("tests::")
}
