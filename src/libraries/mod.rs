//! Models: what libraries do with a project's types and functions, as data. `models/` has ours, a
//! folder for each family of languages. `docs/reference/models.md` describes the form.

mod model;
mod names;
mod selector;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

pub use model::{
    Convention, Defines, Effect, Fault, Generates, Handles, Key, Model, Runs, Sends,
    is_within_package,
};
pub use names::Names;
pub use selector::{Root, Selector, Step};

use crate::model::{path, resources};

/// The folder of the models that hold in every language.
const ANY_FAMILY: &str = "any";

/// Ours for a family of languages. They are read when first asked for.
///
/// # Panics
/// If one is wrong, which a test rules out.
pub fn built_in(family: &str) -> &'static [Arc<Model>] {
    type Folders = BTreeMap<&'static str, OnceLock<Vec<Arc<Model>>>>;
    static FOLDERS: LazyLock<Folders> = LazyLock::new(|| {
        let folder_of = |(file, _)| (path::file_name(path::parent(file)), OnceLock::new());
        resources::under("models").map(folder_of).collect()
    });
    let family = if FOLDERS.contains_key(family) {
        family
    } else {
        ANY_FAMILY
    };
    let is_wanted =
        |file: &str| [family, ANY_FAMILY].contains(&path::file_name(path::parent(file)));
    let read = |(file, text)| match Model::parse(file, text) {
        Ok(model) => Arc::new(model),
        Err(Fault { line, message }) => panic!("{file}:{line}: {message}"),
    };
    FOLDERS[family].get_or_init(|| {
        let files = resources::under("models").filter(|(file, _)| is_wanted(file));
        files.map(read).collect()
    })
}
