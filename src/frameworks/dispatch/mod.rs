//! Calls that are made later, by someone else.

pub mod callbacks;
pub mod events;
pub mod react;
