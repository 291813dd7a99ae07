//! One file's text into its symbols and facts.
//!
//! The text is parsed and copied into a flat [`tree`]. The language's [`query`] says what each node
//! means in a vocabulary that all languages share, and [`lower`] builds the facts from that. The
//! tree is then dropped.

mod docs;
mod draft;
mod expr;
mod facts;
mod flags;
mod interface;
mod lines;
mod lower;
mod markup;
mod packing;
mod policies;
mod query;
mod recovery;
#[cfg(feature = "dev")]
pub mod show;
mod symbol;
mod syntax;
mod tables;
mod translation;
mod tree;

pub use draft::{Draft, Twig, Twigs};
pub use expr::{DefId, Expr, ExprId, List, NameId, Operation, Space};
pub use facts::{Condition, Definition, Facts, Parameter, Role, Store, Unread, Use};
pub use flags::Flags;
pub use markup::{Markup, MarkupItem};
pub use packing::Packed;
pub use policies::{Assignments, Closures, Receiver, Redefinition, Repair, Signatures};
pub use symbol::Symbol;
pub use syntax::{Grammar, PathKeyword, Script, Syntax};
pub use tables::{Hash, Key, Scope, special};
pub use translation::Translation;

use crate::model::Problem;

/// A digest of the code, queries and models that make an index. One made by another is rebuilt.
pub const VERSION: u32 = include!(concat!(env!("OUT_DIR"), "/version.rs"));

pub struct Extraction {
    /// The file's nodes. The first is the file itself.
    pub symbols: Vec<Symbol>,
    pub facts: Facts,
    pub problems: Vec<Problem>,
    /// The bytes of each comment, in order.
    pub comments: Vec<std::ops::Range<usize>>,
}

/// Cannot fail and reads no other file. Syntax errors are among the problems. Lines end in LF.
pub fn extract(syntax: &'static Syntax, path: &str, text: &str) -> Extraction {
    if let Some(translation) = (syntax.translate)(path, text) {
        return translation.extract(syntax, path, text);
    }
    let script = syntax
        .script
        .as_ref()
        .filter(|script| (script.is_whole)(text));
    lower::lower_file(script.map_or(syntax, |script| script.syntax), path, text)
}

/// What the grammar is first given of a file, if anything. It is for checks and benchmarks of the
/// parser: a scanner may never end on a text that has not been masked.
pub fn grammars_text(syntax: &Syntax, path: &str, text: &str) -> Option<String> {
    let markup = syntax.markup.map(|scan| scan(path, text));
    let code = markup.as_ref().map_or(text, |markup| &markup.scripts);
    recovery::masked(syntax, code).map(String::from)
}

/// The name of a field whose members its class has too.
pub const MIXIN: &str = "<mixin>";
