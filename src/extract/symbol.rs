//! A node as extraction finds it, before it has a key.

use std::ops::Range;

use super::Hash;
use crate::model::{NodeKind, Position, Span, Visibility, path};

#[derive(Clone, Debug)]
pub struct Symbol {
    /// A hash of the path, the kind, the qualified name and the rank among namesakes: it survives
    /// other edits.
    pub identity: u64,
    pub kind: NodeKind,
    pub name: String,
    /// What the qualified name has before the name, such as `Cart::`. For a file, its folder and
    /// `/`.
    pub qualifier: String,
    pub span: Span,
    /// Where it lies in the text that was extracted.
    pub bytes: Range<usize>,
    /// The symbol written around it. The file has none.
    pub parent: Option<u32>,
    pub signature: Option<String>,
    pub docstring: Option<String>,
    pub return_type: Option<String>,
    pub decorators: Vec<String>,
    pub type_parameters: Vec<String>,
    pub visibility: Option<Visibility>,
    pub is_exported: bool,
    pub is_async: bool,
    pub is_static: bool,
    pub is_abstract: bool,
}

impl Symbol {
    pub(super) fn new(kind: NodeKind, name: &str, span: Span, bytes: Range<usize>) -> Symbol {
        Symbol {
            identity: 0,
            kind,
            name: name.to_owned(),
            qualifier: String::new(),
            span,
            bytes,
            parent: None,
            signature: None,
            docstring: None,
            return_type: None,
            decorators: Vec::new(),
            type_parameters: Vec::new(),
            visibility: None,
            is_exported: false,
            is_async: false,
            is_static: false,
            is_abstract: false,
        }
    }

    pub(super) fn of_file(file_path: &str, text: &str) -> Symbol {
        let name = path::file_name(file_path);
        let end_line = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
            + u32::from(!text.ends_with('\n'));
        let span = Span {
            start_line: 1,
            end_line,
            start_column: 0,
            end_column: 0,
        };
        let qualifier = file_path[..file_path.len() - name.len()].to_owned();
        Symbol {
            qualifier,
            ..Symbol::new(NodeKind::File, name, span, 0..text.len())
        }
    }

    /// A node that no definition stands behind, such as a route. `rank` counts its namesakes before
    /// it in the file.
    pub fn linked(file_path: &str, kind: NodeKind, name: &str, rank: u64, at: Position) -> Symbol {
        let span = Span {
            start_line: at.line,
            end_line: at.line,
            start_column: at.column,
            end_column: at.column,
        };
        let identity = [file_path, kind.as_str(), name]
            .into_iter()
            .fold(Hash(rank), |sum, part| sum.and(Hash::of(part)));
        Symbol {
            identity: identity.bits(),
            parent: Some(0),
            ..Symbol::new(kind, name, span, 0..0)
        }
    }

    /// The id that programs see.
    pub fn id(&self) -> String {
        match self.kind {
            NodeKind::File => format!("file:{}{}", self.qualifier, self.name),
            // In base 32, since the index holds every id twice.
            kind => {
                let digit =
                    |place: u32| char::from_digit((self.identity >> (5 * place)) as u32 & 31, 32);
                format!(
                    "{kind}:{}",
                    String::from_iter((0..13).rev().filter_map(digit))
                )
            }
        }
    }
}
