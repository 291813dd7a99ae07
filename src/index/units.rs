//! Serves facts to the resolver through a cache of bounded size, so that memory does not follow the
//! size of the tree.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::extract::Key;
use crate::languages;
use crate::model::{Error, FileId, Result};
use crate::resolve::{Layout, Unit, Workspace};
use crate::store::{Reader, Writer, damaged};

/// The bytes of facts held during a run.
pub(super) const WORKING_BUDGET: u64 = 640 << 20;
/// The bytes held between runs, so that a server's next edit of the same files starts warm.
pub(super) const RESTING_BUDGET: u64 = 24 << 20;

pub(super) type UnitCache = Cache<FileId, Arc<Unit>, UnitWeight, FxBuildHasher>;

pub(super) fn new_cache() -> UnitCache {
    Cache::with(
        1000,
        WORKING_BUDGET,
        UnitWeight,
        FxBuildHasher,
        Default::default(),
    )
}

#[derive(Clone)]
pub(super) struct UnitWeight;

impl Weighter<FileId, Arc<Unit>> for UnitWeight {
    fn weight(&self, _: &FileId, unit: &Arc<Unit>) -> u64 {
        (size_of::<Unit>() + unit.facts.weight() + size_of_val(&*unit.slots)) as u64
    }
}

/// Every published key. A binary search over millions would miss the processor's cache at each
/// step, but keys are hashes, and so spread evenly over buckets.
pub(super) struct Published {
    /// Sorted.
    pub entries: Vec<(Key, FileId)>,
    /// Where each bucket starts, and the last one ends.
    starts: Vec<u32>,
}

impl Published {
    pub fn new(entries: Vec<(Key, FileId)>) -> Published {
        let mut published = Published {
            starts: vec![0; entries.len() / 4 + 2],
            entries,
        };
        for &(key, _) in &published.entries {
            let next = published.bucket_of(key) + 1;
            published.starts[next] += 1;
        }
        for bucket in 1..published.starts.len() {
            published.starts[bucket] += published.starts[bucket - 1];
        }
        published
    }

    /// To resolve more than one file in a hundred, it pays to load every key at once.
    pub fn if_worth_loading(
        reader: &Reader,
        resolved: usize,
        all: usize,
    ) -> Result<Option<Published>> {
        let load = || reader.published_keys().map(Published::new);
        (resolved > 1 + all / 100).then(load).transpose()
    }

    pub fn files_of(&self, key: Key) -> SmallVec<[FileId; 4]> {
        let bucket = self.bucket(key);
        let first = bucket.partition_point(|&(other, _)| other < key);
        let last = bucket.partition_point(|&(other, _)| other <= key);
        bucket[first..last].iter().map(|&(_, file)| file).collect()
    }

    fn bucket_of(&self, key: Key) -> usize {
        ((u64::from(key.0) * (self.starts.len() as u64 - 1)) >> u32::BITS) as usize
    }

    fn bucket(&self, key: Key) -> &[(Key, FileId)] {
        let bucket = self.bucket_of(key);
        &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

/// The version of the project that is being written.
pub(super) struct Draft<'d, 'w> {
    pub writer: &'d Mutex<Writer<'w>>,
    pub layout: &'d Layout,
    pub units: &'d UnitCache,
    /// Without it, each key is looked up in the database.
    pub published: Option<&'d Published>,
    /// The first read that failed. The resolver cannot be told, so the run must not commit.
    pub failure: OnceLock<Error>,
}

impl Draft<'_, '_> {
    fn load(&self, file: FileId) -> Result<Option<Arc<Unit>>> {
        let Some((blob, language)) = self.writer.lock().reader().stored_unit(file)? else {
            return Ok(None);
        };
        let language =
            languages::by_name(&language).ok_or_else(|| damaged("it names an unknown language"))?;
        let (facts, slots) = blob.decode()?;
        let unit = Arc::new(Unit::new(file, language.semantics, facts, slots));
        self.units.insert(file, unit.clone());
        Ok(Some(unit))
    }

    fn or_fail<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            T::default()
        })
    }
}

impl Workspace for Draft<'_, '_> {
    fn layout(&self) -> &Layout {
        self.layout
    }

    fn unit(&self, file: FileId) -> Option<Arc<Unit>> {
        self.units
            .get(&file)
            .or_else(|| self.or_fail(self.load(file)))
    }

    fn publishers(&self, key: Key) -> SmallVec<[FileId; 4]> {
        match self.published {
            Some(published) => published.files_of(key),
            None => self.or_fail(self.writer.lock().reader().publishers_of(key)),
        }
    }
}
