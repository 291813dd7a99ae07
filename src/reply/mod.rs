//! Plain data into text, within a budget.

pub mod context;
pub mod diff;
pub mod explore;
pub mod files;
pub mod impact;
pub mod inspect;
pub mod json;
pub mod lessons;
pub mod map;
pub mod matches;
pub mod neighbours;
pub mod notice;
pub mod picture;
pub mod references;
pub mod status;
pub mod text;
pub mod trace;
pub mod upkeep;

mod markdown;
mod packing;
