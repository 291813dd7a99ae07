//! Writes the next version of the index. Nothing shows until the commit, and dropping the writer
//! undoes everything.
//!
//! An update is one transaction on the index. A build fills a scratch file with no journal and no
//! indexes, then copies its pages over the index in one transaction. So a build neither reads nor
//! depends on what it replaces, and no file is renamed under a reader. Only where there is no index
//! yet does the scratch file simply become it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use rusqlite::{Connection, OpenFlags, Params, ToSql};

use super::database::connect;
use super::linking::Unlinked;
use super::replace::{CREATE, Scratch, create_private, empty_log};
use super::{Database, Reader, schema};
use crate::extract;
use crate::model::{self, ErrorType, Result};
use crate::resolve::Digests;
use crate::scan::{Stamp, TreeFile};

/// Called between the long steps of a commit. Its error calls the commit off.
pub(super) type Check<'c> = &'c dyn Fn() -> Result<()>;

pub struct Writer<'d> {
    pub(super) database: &'d Database,
    pub(super) connection: Connection,
    pub(super) unlinked: RefCell<Unlinked>,
    has_indexed_symbols: Cell<bool>,
    /// After the connection, so that the file is closed before it is removed.
    pub(super) scratch: Option<Scratch>,
}

/// The caller holds the writer's lock.
impl Database {
    /// Makes an empty index, in place of any other.
    pub fn create(&self) -> Result<()> {
        self.start_build()?.commit(&|| Ok(())).map(drop)
    }

    /// Starts an empty index that will replace this one, whatever state it is in.
    pub fn start_build(&self) -> Result<Writer<'_>> {
        let scratch = Scratch(self.clear_scratch()?);
        create_private(&scratch.0)?;
        let connection = connect(&scratch.0, CREATE)?;
        connection.execute_batch(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE;
             PRAGMA cache_size = -4000; PRAGMA threads = 4; BEGIN",
        )?;
        schema::create(&connection)?;
        Ok(Writer {
            database: self,
            connection,
            unlinked: RefCell::default(),
            has_indexed_symbols: Cell::new(false),
            scratch: Some(scratch),
        })
    }

    pub fn start_update(&self) -> Result<Writer<'_>> {
        self.identity()?;
        self.clear_scratch()?;
        let connection = connect(self.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; BEGIN IMMEDIATE",
        )?;
        Ok(Writer {
            database: self,
            connection,
            unlinked: RefCell::default(),
            has_indexed_symbols: Cell::new(false),
            scratch: None,
        })
    }

    /// Merges the search index and gives free pages back.
    pub fn compact(&self) -> Result<()> {
        let connection = connect(self.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch("INSERT INTO words (words) VALUES ('optimize'); VACUUM")?;
        empty_log(&connection);
        Ok(())
    }
}

impl Writer<'_> {
    /// Sees what has been written so far.
    pub fn reader(&self) -> Reader<'_> {
        Reader {
            connection: &self.connection,
        }
    }

    /// Whether it started from nothing.
    pub fn is_build(&self) -> bool {
        self.scratch.is_some()
    }

    /// A build may call it once the files are in, so that the commit has less to do. The edges then
    /// take the pages that merging the search index frees, and early edits find nothing left to merge.
    pub fn index_symbols(&self) -> Result<()> {
        if !self.has_indexed_symbols.replace(true) {
            self.connection.execute_batch(
                "INSERT INTO words (words) VALUES ('optimize');
                 INSERT INTO words (words, rank) VALUES ('automerge', 8)",
            )?;
            self.connection.execute_batch(schema::SYMBOL_INDEXES)?;
        }
        Ok(())
    }

    pub fn put_tree(&self, changes: &BTreeMap<String, Option<TreeFile>>) -> Result<()> {
        changes.iter().try_for_each(|(path, entry)| match entry {
            Some(entry) => self.run(
                "INSERT OR REPLACE INTO tree VALUES (?, ?, ?)",
                (path, entry.roles.bits(), entry.stamp.0),
            ),
            None => self.run("DELETE FROM tree WHERE path = ?", [path]),
        })
    }

    pub fn put_witnesses(&self, witnesses: &[(PathBuf, Stamp)]) -> Result<()> {
        self.run("DELETE FROM witnesses", [])?;
        witnesses.iter().try_for_each(|(path, stamp)| {
            self.run(
                "INSERT INTO witnesses VALUES (?, ?)",
                (path.to_string_lossy(), stamp.0),
            )
        })
    }

    pub fn put_manifests(&self, digest: i64, included: &[(String, Stamp)]) -> Result<()> {
        self.run("DELETE FROM included", [])?;
        for (path, stamp) in included {
            self.run("INSERT INTO included VALUES (?, ?)", (path, stamp.0))?;
        }
        self.set_meta("manifests", digest)
    }

    /// `setting` is the digest of what every file depends on.
    pub fn put_readings(&self, setting: i64, digests: &Digests) -> Result<()> {
        let data = postcard::to_stdvec(&(setting, digests)).expect("it is plain data");
        self.set_meta("readings", data)
    }

    /// Records that files came, changed or went at this time.
    pub fn mark_indexed(&self, now: i64) -> Result<()> {
        self.set_meta("version", model::VERSION)?;
        self.set_meta("extraction_version", extract::VERSION)?;
        self.set_meta("indexed_at", now)
    }

    /// Records that the whole tree has been taken in.
    pub fn mark_complete(&self) -> Result<()> {
        self.set_meta("complete", true)
    }

    /// Gives the new revision.
    pub fn commit(self, check: Check) -> Result<i64> {
        let revision = RandomState::new().hash_one(()) as i64;
        self.set_meta("revision", revision)?;
        let Some(scratch) = &self.scratch else {
            self.connection.execute_batch("COMMIT")?;
            empty_log(&self.connection);
            return Ok(revision);
        };
        self.set_meta("origin", self.database.origin()?)?;
        let finish = || -> Result<()> {
            self.index_symbols()?;
            for statement in schema::LINK_INDEXES {
                check()?;
                self.connection.execute_batch(statement)?;
            }
            Ok(self.connection.execute_batch("COMMIT")?)
        };
        match self.database.identity() {
            Err(error) if error.kind == ErrorType::NotIndexed => {
                scratch.flush_during(finish)?;
                self.become_index()?;
            }
            _ => {
                finish()?;
                empty_log(&self.replace_index(check)?);
            }
        }
        Ok(revision)
    }

    fn set_meta(&self, name: &str, value: impl ToSql) -> Result<()> {
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))
    }

    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }
}
