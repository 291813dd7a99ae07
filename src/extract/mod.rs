//! One file's text into its symbols and facts.

mod facts;
mod symbol;

pub use facts::{Facts, Key};
pub use symbol::Symbol;

use crate::model::Problem;

/// Raise it when the facts or edges of unchanged files would change: indexes are then rebuilt.
pub const VERSION: u32 = 1;

/// How a language is read.
pub struct Syntax {}

pub struct Extraction {
    /// The file's nodes. The first is the file itself.
    pub symbols: Vec<Symbol>,
    pub facts: Facts,
    pub problems: Vec<Problem>,
}

/// Cannot fail and reads no other file. Syntax errors are among the problems.
pub fn extract(_syntax: &'static Syntax, path: &str, text: &str) -> Extraction {
    let symbols = vec![Symbol::of_file(path, text)];
    Extraction { symbols, facts: Facts::default(), problems: Vec::new() }
}
