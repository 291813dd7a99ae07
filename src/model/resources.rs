//! The files of `queries/` and `models/`. A release holds them, and a development build reads them
//! from the checkout.

use std::sync::LazyLock;

type Table = &'static [(&'static str, &'static str)];

/// Paths and texts, sorted by path.
static FILES: LazyLock<Table> = LazyLock::new(load);

/// The text at a path from the package's root. The empty path has the empty text.
///
/// # Panics
/// If there is no such file, which a test rules out.
pub fn text(path: &str) -> &'static str {
    match FILES.binary_search_by_key(&path, |file| file.0) {
        Ok(index) => FILES[index].1,
        Err(_) if path.is_empty() => "",
        Err(_) => panic!("the package has no {path}"),
    }
}

/// The paths and texts of the files under a folder.
pub fn under(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = FILES.iter().copied();
    files.filter(move |(path, _)| super::path::is_within(path, folder))
}

#[cfg(not(feature = "dev"))]
fn load() -> Table {
    include!(concat!(env!("OUT_DIR"), "/resources.rs"))
}

#[cfg(feature = "dev")]
fn load() -> Table {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files: Vec<(&str, &str)> = Vec::new();
    let walk = ignore::WalkBuilder::new(root.join("queries"))
        .add(root.join("models"))
        .build();
    for entry in walk.flatten() {
        if let Ok(text) = std::fs::read_to_string(entry.path())
            && let Ok(path) = entry.path().strip_prefix(root)
        {
            files.push((
                path.to_string_lossy().replace('\\', "/").leak(),
                text.leak(),
            ));
        }
    }
    files.sort_unstable();
    files.leak()
}
