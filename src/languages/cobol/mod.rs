//! COBOL in fixed format. A program is called by its name from anywhere, and sees the copybooks
//! that it copies.

mod mask;
mod reshape;

use super::{Language, queries};
use crate::extract::{Grammar, Syntax};
use crate::model::path;
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static COBOL: Language = Language::new(
    "cobol",
    &["cbl", "cob", "cobol", "cpy"],
    &SYNTAX,
    &SEMANTICS,
);

static GRAMMAR: Grammar = Grammar::new(arborium_cobol::language(), &[queries!("cobol/code.scm")]);

static SYNTAX: Syntax = Syntax {
    is_parsed: |text| !text.trim().is_empty(),
    ignores_case: true,
    mask: Some(mask::mask),
    reshape: Some(reshape::reshape),
    ..Syntax::new(&GRAMMAR, "cobol")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    is_builtin: |_| false,
    ..Semantics::new(&STUBS)
};

/// The compiler's library is unknown, so the nearest copybook of the name is meant, as written or
/// in either case.
fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let name = path::file_name(specifier);
    let mut books = Vec::new();
    for spelling in [name.to_owned(), name.to_lowercase(), name.to_uppercase()] {
        for (file, book) in probe.files_like(&spelling) {
            let extension = book
                .rsplit('.')
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase();
            let is_named = !name.contains('.') || path::file_name(book).eq_ignore_ascii_case(name);
            let distance = path::ancestors(from).position(|folder| path::is_within(book, folder));
            let rank = (extension != "cpy", distance);
            if is_named
                && book != from
                && COBOL.extensions.contains(&extension.as_str())
                && !books.contains(&(rank, file))
            {
                books.push((rank, file));
            }
        }
    }
    books.sort_by_key(|book| book.0);
    match books[..] {
        [] => Located::External,
        [(best, _), (next, _), ..] if best == next => Located::Unknown,
        [(_, file), ..] => Located::File(file),
    }
}
