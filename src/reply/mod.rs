//! Plain data into text, within a budget.

pub mod context;
