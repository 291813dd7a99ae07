//! Which files belong to the project, and their text.

mod config;
mod place;
mod skipped;
mod text;

pub use config::{CONFIG_FILE, Config};
pub use place::{is_on_windows_drive, shared_git_folder};
pub use skipped::is_skipped_folder;
pub use text::{MAX_FILE_BYTES, decode};
