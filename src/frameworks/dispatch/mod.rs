//! Calls that are made later, by someone else.

pub mod channels;
pub mod events;
pub mod react;
