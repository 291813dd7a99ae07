//! Which files looked a key up. The index keeps that by file, so finding out reads every file's
//! list.

use crate::extract::Key;
use crate::model::{FileId, Result};
use crate::store::Reader;

/// With fewer files than this, reading every list is quick.
const MANY_FILES: usize = 5000;
/// 8 MB, in which the keys of the Linux kernel set about one bit in ten.
const BITS: usize = 1 << 26;

/// A bit for each key that any file may have looked up. Most edits change only keys that none has,
/// such as a new name or what a function returns, and those then need no reading. A process learns
/// it on its second search, so that a single command does not pay for it.
#[derive(Default)]
pub(super) struct Lookups {
    bits: Vec<u64>,
    has_searched: bool,
}

impl Lookups {
    /// `keys` are sorted.
    pub fn files_with(
        &mut self,
        reader: &Reader,
        keys: &[Key],
        file_count: usize,
    ) -> Result<Vec<FileId>> {
        if !self.bits.is_empty() {
            let is_wanted = |&key: &Key| self.bits[place(key).0] & place(key).1 != 0;
            return if keys.iter().any(is_wanted) {
                reader.files_that_looked_up(keys, None)
            } else {
                Ok(Vec::new())
            };
        }
        if file_count < MANY_FILES || !std::mem::replace(&mut self.has_searched, true) {
            return reader.files_that_looked_up(keys, None);
        }
        let mut learnt = Lookups {
            bits: vec![0; BITS / 64],
            has_searched: true,
        };
        let files = reader.files_that_looked_up(keys, Some(&mut |key| learnt.add(key)))?;
        *self = learnt;
        Ok(files)
    }

    /// Takes what a file has just looked up.
    pub fn learn(&mut self, keys: impl Iterator<Item = Key>) {
        if !self.bits.is_empty() {
            keys.for_each(|key| self.add(key));
        }
    }

    fn add(&mut self, key: Key) {
        self.bits[place(key).0] |= place(key).1;
    }
}

/// By the high bits, so that sorted keys are set in order.
fn place(key: Key) -> (usize, u64) {
    let bit = (key.0 >> (u32::BITS - BITS.ilog2())) as usize;
    (bit / 64, 1 << (bit % 64))
}
