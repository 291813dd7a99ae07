//! Questions into plain data. A query reads one version of the index and knows nothing of how its answer is shown.

pub mod context;
pub mod glob;
pub mod rank;
pub mod search;
pub mod standing;
pub mod structure;
pub mod walk;

mod cycles;

pub use cycles::file_cycles;
