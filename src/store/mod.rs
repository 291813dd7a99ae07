//! All the SQL: opening the index, reading one version of it, and writing the next.

mod database;
mod errors;
mod key_set;
mod linking;
mod meta;
mod occurrences;
mod put;
mod read;
mod replace;
mod rows;
mod schema;
mod seed;
mod state;
mod writer;

pub use database::{DATABASE_FILE, Database, Reader, SIBLINGS, Session};
pub use errors::{damaged, stopped};
pub use linking::Offerer;
pub use meta::{BuildInfo, FORMAT};
pub use occurrences::Occurrences;
pub use read::{Column, Crossing, Phrase, PossibleUse, Stats};
pub use rows::{FileRow, LinkedRows, ResolutionRows, SymbolRow, UnitBlob};
pub use state::StoredFile;
pub use writer::Writer;
