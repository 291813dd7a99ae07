//! The registry of languages. A language is its query and one module.

use crate::extract::Syntax;
use crate::model::path;
use crate::resolve::Semantics;

pub struct Language {
    /// The public name, as in `Node.language`.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub syntax: &'static Syntax,
    pub semantics: &'static Semantics,
}

static PYTHON: Language =
    Language { name: "python", extensions: &["py"], syntax: &Syntax {}, semantics: &Semantics {} };

pub static ALL: &[&Language] = &[&PYTHON];

pub fn by_name(name: &str) -> Option<&'static Language> {
    ALL.iter().copied().find(|language| language.name == name)
}

/// The language that a path's extension stands for, in any letter case.
pub fn by_path(file_path: &str) -> Option<&'static Language> {
    let (_, extension) = path::file_name(file_path).rsplit_once('.')?;
    ALL.iter().copied().find(|language| language.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)))
}

/// The language of a file whose extension several share, as C and C++ do `.h`.
pub fn refine(language: &'static Language, _file_path: &str, _text: &str) -> &'static Language {
    language
}

/// Whether a file tells where modules are, as `go.mod` and `tsconfig.json` do.
pub fn is_manifest(file_path: &str) -> bool {
    path::file_name(file_path) == "go.mod"
}

/// The project paths that a manifest may take settings from. Those that exist are manifests too.
pub fn manifest_includes(_file_path: &str, _text: &str) -> Vec<String> {
    Vec::new()
}
