//! Questions into plain data. A query reads one version of the index and knows nothing of how its
//! answer is shown.

pub mod affected;
pub mod context;
pub mod dead;
pub mod dependencies;
pub mod diff;
pub mod excerpt;
pub mod explore;
pub mod files;
pub mod folders;
pub mod glob;
pub mod impact;
pub mod inspect;
pub mod lessons;
pub mod lookup;
pub mod map;
pub mod matches;
pub mod mentions;
pub mod neighbours;
pub mod picture;
pub mod rank;
pub mod references;
pub mod search;
pub mod signature;
pub mod standing;
pub mod status;
pub mod structure;
pub mod survey;
pub mod test_search;
pub mod timing;
pub mod todos;
pub mod trace;
pub mod uses;
pub mod walk;

mod cycles;

pub use cycles::file_cycles;
