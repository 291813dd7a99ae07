//! Rows, made ready by the workers so that the one writer has only to insert them.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use xxhash_rust::xxh3::Xxh3;
use zstd::bulk::{Compressor, Decompressor};

use super::{damaged, key_set};
use crate::extract::{Facts, Key, Packed, Symbol};
use crate::frameworks::{Channel, Contributions};
use crate::model::{FileId, Problem, Result};
use crate::resolve::{External, Link, Possible, Resolution};

pub struct FileRow {
    pub id: FileId,
    pub path: String,
    pub language: &'static str,
    pub content_hash: String,
    pub size: u64,
    pub modified_at: i64,
    pub generated: bool,
    pub problems: Vec<Problem>,
    /// By slot. A file that could not be read as source has no symbols and no unit.
    pub symbols: Vec<SymbolRow>,
    pub unit: Option<UnitBlob>,
    /// The search text of all its symbols.
    pub words: String,
}

pub struct SymbolRow {
    pub slot: u32,
    pub id: String,
    pub symbol: Symbol,
    /// Where its names, about and body lie in [`FileRow::words`].
    pub words: [Range<usize>; 3],
}

/// A file's facts and slots, as stored.
pub struct UnitBlob(pub(super) Vec<u8>);

thread_local! {
    // Setting one up costs as much as a small file does.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(Compressor::new(4).expect("the level is valid"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

impl UnitBlob {
    pub fn encode(facts: &Facts, slots: &[u32]) -> UnitBlob {
        let plain = postcard::to_stdvec(&(facts.pack(), slots)).expect("facts are plain data");
        UnitBlob(
            COMPRESSOR
                .with_borrow_mut(|compressor| compressor.compress(&plain))
                .expect("it has room for any input"),
        )
    }

    pub fn decode(&self) -> Result<(Facts, Vec<u32>)> {
        // Sound facts are far smaller, so a larger size is damage, and must not be allocated.
        let size = zstd::zstd_safe::get_frame_content_size(&self.0)
            .ok()
            .flatten()
            .filter(|&size| size < 1 << 28);
        let plain = size.and_then(|size| {
            DECOMPRESSOR
                .with_borrow_mut(|it| it.decompress(&self.0, size as usize))
                .ok()
        });
        let decoded = plain.and_then(|plain| postcard::from_bytes(&plain).ok());
        let (packed, slots): (Packed, _) =
            decoded.ok_or_else(|| damaged("a file's facts cannot be decoded"))?;
        Ok((packed.unpack(), slots))
    }
}

/// Moved down by half its range, a key fits SQLite's four signed bytes and keeps its order.
impl ToSql for Key {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        i32::MIN.wrapping_add_unsigned(self.0).to_sql(to)
    }
}

impl FromSql for Key {
    fn column_result(value: ValueRef) -> FromSqlResult<Key> {
        i32::column_result(value).map(|stored| Key(stored.abs_diff(i32::MIN)))
    }
}

pub struct ResolutionRows {
    pub(super) links: Vec<Link>,
    pub(super) possible: Vec<Possible>,
    pub(super) external: Vec<External>,
    pub(super) placed: Option<Vec<u8>>,
    pub(super) offers: Vec<(Channel, Vec<u8>)>,
    /// Of all the above. Most files that are resolved again come out the same, and are then not
    /// written.
    pub(super) digest: i64,
    pub(super) lookups: Vec<u8>,
    pub(super) barrel_lookups: Vec<u8>,
}

impl ResolutionRows {
    pub fn new(
        Resolution {
            links,
            possible,
            external,
            lookups,
            barrel_lookups,
            ..
        }: Resolution,
        Contributions { placed, offers }: Contributions,
    ) -> ResolutionRows {
        let placed =
            (!placed.is_empty()).then(|| postcard::to_stdvec(&placed).expect("it is plain data"));
        let offers = offers.encode();
        let mut hasher = Xxh3::new();
        (&links, &possible, &external, &placed, &offers).hash(&mut hasher);
        let lookups = key_set::encode(&lookups);
        ResolutionRows {
            links,
            possible,
            external,
            placed,
            offers,
            digest: hasher.finish() as i64,
            lookups,
            barrel_lookups: key_set::encode(&barrel_lookups),
        }
    }

    /// For a file that could not be resolved.
    pub fn without_edges(failed: Resolution) -> ResolutionRows {
        let resolution = Resolution {
            lookups: failed.lookups,
            barrel_lookups: failed.barrel_lookups,
            ..Resolution::default()
        };
        ResolutionRows::new(resolution, Contributions::default())
    }

    pub fn lookups(&self) -> impl Iterator<Item = Key> {
        key_set::decode(&self.lookups)
    }

    pub fn edge_count(&self) -> usize {
        self.links.len()
    }

    /// Roughly the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        64 * (self.links.len() + self.possible.len() + self.external.len()) + self.lookups.len()
    }
}

/// What linking adds to one file.
#[derive(Default)]
pub struct LinkedRows {
    pub symbols: Vec<SymbolRow>,
    /// The search text of its symbols.
    pub words: String,
    pub links: Vec<Link>,
    pub possible: Vec<Possible>,
}

impl LinkedRows {
    pub(super) fn digest(&self) -> i64 {
        let mut hasher = Xxh3::new();
        (&self.links, &self.possible).hash(&mut hasher);
        for SymbolRow { id, symbol, .. } in &self.symbols {
            (id, symbol.span.start_line, symbol.span.start_column).hash(&mut hasher);
        }
        hasher.finish() as i64
    }
}
