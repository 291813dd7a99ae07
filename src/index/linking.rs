//! The last step of an update: joins what files contribute into routes and inferred edges, and
//! writes what differs.

use super::update::Tally;
use crate::frameworks::{self, Linked};
use crate::model::{NodeKey, Result, words};
use crate::store::{LinkedRows, SymbolRow, Writer};

pub(super) fn link_files(writer: &Writer, tally: &mut Tally) -> Result<()> {
    let (contributors, digests) = writer.contributions_to_link()?;
    let mut files: Vec<_> = contributors
        .iter()
        .zip(digests)
        .zip(frameworks::link(&contributors))
        .collect();
    // The search index is quickest to write in the order of its keys.
    files.sort_by_key(|((contributor, _), _)| contributor.file);
    for ((contributor, digest), linked) in files {
        let rows = rows_of(linked, &contributor.path);
        if writer.put_linked(contributor.file, &rows, digest)? {
            tally.nodes += rows.symbols.len();
            tally.edges += rows.links.len();
        }
    }
    Ok(())
}

fn rows_of(
    Linked {
        symbols,
        links,
        possible,
    }: Linked,
    path: &str,
) -> LinkedRows {
    let mut rows = LinkedRows {
        links,
        possible,
        ..LinkedRows::default()
    };
    for (slot, symbol) in (NodeKey::FIRST_LINKED_SLOT..).zip(symbols) {
        let words = [symbol.name.as_str(), path, ""].map(|text| {
            let start = rows.words.len();
            words::for_index(text, &mut rows.words);
            start..rows.words.len()
        });
        rows.symbols.push(SymbolRow {
            slot,
            id: symbol.id(),
            symbol,
            words,
        });
    }
    rows
}
