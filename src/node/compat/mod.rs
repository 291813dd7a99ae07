//! What `js/compat/` needs beyond the core's requests, to offer the rest of version 1's exports.

pub mod connection;
mod extraction;
mod reads;
pub mod tree_watcher;

pub(super) use extraction::extract;
pub(super) use reads::CompatRead;
