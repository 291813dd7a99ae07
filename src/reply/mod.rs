//! Plain data into text, within a budget.

pub mod context;
pub mod explore;
pub mod files;
pub mod impact;
pub mod inspect;
pub mod json;
pub mod matches;
pub mod neighbours;
pub mod notice;
pub mod references;
pub mod status;
pub mod text;
pub mod upkeep;

mod packing;
pub mod trace;
