//! All the SQL: opening the index, reading one version of it, and writing the next.

mod database;
mod errors;
mod meta;
mod read;

pub use database::{DATABASE_FILE, Database, Reader};
pub use meta::{BuildInfo, FORMAT};
pub use read::{Column, FileLink, Phrase, PossibleUse, Stats};
