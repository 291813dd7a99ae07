//! The vectors of one project under one model, by the hash of their text.
//!
//! The file is a run of records: the hash, a checksum, and a byte for each dimension. Processes
//! append whole records, and one that does not add up is dropped and made again.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::model::{Error, Result};

const HEADER: usize = 16;

pub struct Cache {
    file: PathBuf,
    vectors: FxHashMap<u64, Vec<u8>>,
    is_damaged: bool,
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

fn record(key: u64, vector: &[u8]) -> Vec<u8> {
    [
        &key.to_le_bytes(),
        &xxh3_64_with_seed(vector, key).to_le_bytes(),
        vector,
    ]
    .concat()
}

impl Cache {
    /// A file that cannot be read counts as empty. The next write says why.
    pub fn open(file: PathBuf, width: usize) -> Cache {
        let bytes = fs::read(&file).unwrap_or_default();
        let (mut vectors, mut is_damaged) = (FxHashMap::default(), false);
        for stored in bytes.chunks(HEADER + width) {
            let key = stored
                .first_chunk()
                .map_or(0, |key| u64::from_le_bytes(*key));
            match stored.get(HEADER..) {
                Some(vector) if vector.len() == width && record(key, vector) == stored => {
                    vectors.insert(key, vector.to_vec());
                }
                _ => is_damaged = true,
            }
        }
        Cache {
            file,
            vectors,
            is_damaged,
        }
    }

    pub fn has(&self, text: &str) -> bool {
        self.vectors.contains_key(&hash(text))
    }

    /// `other` has length 1.
    pub fn cosine(&self, text: &str, other: &[f32]) -> Option<f32> {
        let (mut product, mut squares) = (0.0, f32::MIN_POSITIVE);
        for (&byte, factor) in self.vectors.get(&hash(text))?.iter().zip(other) {
            let value = f32::from(byte as i8);
            product += value * factor;
            squares += value * value;
        }
        Some(product / squares.sqrt())
    }

    pub fn add<'t>(&mut self, vectors: impl Iterator<Item = (&'t str, Vec<f32>)>) -> Result<()> {
        let mut records = Vec::new();
        for (text, vector) in vectors {
            let top = vector
                .iter()
                .fold(f32::MIN_POSITIVE, |top, it| top.max(it.abs()));
            let bytes = Vec::from_iter(
                vector
                    .iter()
                    .map(|it| (it / top * 127.0).round() as i8 as u8),
            );
            records.extend(record(hash(text), &bytes));
            self.vectors.insert(hash(text), bytes);
        }
        let file = OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.file);
        file.and_then(|mut file| file.write_all(&records))
            .map_err(|cause| Error::io("write", &self.file, cause))
    }

    /// Writes the file again if it is damaged, or mostly of texts that are gone.
    pub fn tidy(&mut self, texts: &[&str]) -> Result<()> {
        if !self.is_damaged && self.vectors.len() <= 3 * texts.len() + 1_000 {
            return Ok(());
        }
        let wanted = FxHashSet::from_iter(texts.iter().map(|text| hash(text)));
        self.vectors.retain(|key, _| wanted.contains(key));
        let records = self
            .vectors
            .iter()
            .flat_map(|(&key, vector)| record(key, vector));
        self.is_damaged = false;
        fs::write(&self.file, Vec::from_iter(records))
            .map_err(|cause| Error::io("write", &self.file, cause))
    }
}
