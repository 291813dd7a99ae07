//! The Node addon, which `js/` wraps.
//!
//! Requests and answers cross as JSON text: V8 parses that faster than N-API builds objects, and
//! serde checks every argument on the way in. A request is `{ "<name>": { ...arguments } }`.

mod bridge;
pub mod cli;
pub mod compat;
pub mod handle;
mod questions;
mod reads;
pub mod statics;
mod views;
