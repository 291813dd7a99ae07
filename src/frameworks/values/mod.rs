//! Functions as values: from where one is written, through arguments, fields, props and
//! collections, to where it is called.
//!
//! It goes by field and parameter, with no contexts. A file offers what it puts into each, and a
//! call of one sends there. In untyped code, instances travel the same way as their methods.

pub mod decorators;
pub mod offers;
pub mod runs;
mod sources;
