//! The words that every other part shares: kinds, keys, nodes, edges and errors.

mod error;
mod graph;
mod keys;
mod kinds;
mod language_names;
pub mod path;
pub mod resources;
mod rule;
pub mod secrets;
pub mod words;

pub use error::{Error, ErrorType, Result};
pub use graph::{Edge, FileRecord, Node, Position, Problem, ProblemCode, Severity, Span};
pub use keys::{FileId, NodeKey};
pub use kinds::{Doubt, EdgeKind, NodeKind, Visibility};
pub use language_names::LANGUAGE_NAMES;
pub use rule::Rule;

/// The product's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
