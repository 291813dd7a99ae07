//! `occurrences(words)`, a function for full-text queries.
//!
//! FTS5's own `bm25` discounts a match by the length of the whole row, so a long doc would bury a
//! matching name. This gives the counts for each column instead, and leaves the scoring to the
//! caller.

use std::ffi::c_int;
use std::ptr;

use rusqlite::{Connection, ffi};

const COLUMNS: usize = 3;

/// For a symbol's name, about and body: how often the query matches there, and how many words there
/// are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occurrences {
    pub counts: [u32; COLUMNS],
    pub lengths: [u32; COLUMNS],
}

impl Occurrences {
    /// From the function's result, and the row of the table `words_docsize`. FTS5 would run a
    /// statement for each of those.
    pub(super) fn read(counts: [u8; COLUMNS * 4], sizes: &[u8]) -> Occurrences {
        // Each has seven bits to a byte, the highest first, and ends with a byte below 128.
        let mut sizes = sizes.split_inclusive(|byte| *byte < 128);
        let number = |bytes: &[u8]| {
            bytes
                .iter()
                .fold(0, |sum, byte| sum << 7 | u32::from(byte & 127))
        };
        Occurrences {
            counts: std::array::from_fn(|column| u32::from_ne_bytes(counts.as_chunks().0[column])),
            lengths: std::array::from_fn(|_| sizes.next().map_or(0, number)),
        }
    }
}

/// rusqlite has no wrapper for the functions of FTS5, so this follows "Extending FTS5" in SQLite's
/// manual.
pub(super) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let mut api: *mut ffi::fts5_api = ptr::null_mut();
    let mut statement = ptr::null_mut();
    // SAFETY: the connection is open, and `api` outlives the statement that writes it.
    let code = unsafe {
        let sql = c"SELECT fts5(?1)".as_ptr();
        let mut code = ffi::sqlite3_prepare_v2(
            connection.handle(),
            sql,
            -1,
            &mut statement,
            ptr::null_mut(),
        );
        if code == ffi::SQLITE_OK {
            ffi::sqlite3_bind_pointer(
                statement,
                1,
                (&raw mut api).cast(),
                c"fts5_api_ptr".as_ptr(),
                None,
            );
            ffi::sqlite3_step(statement);
            code = ffi::sqlite3_finalize(statement);
        }
        match api.as_ref().and_then(|api| api.xCreateFunction) {
            Some(create) => create(
                api,
                c"occurrences".as_ptr(),
                ptr::null_mut(),
                Some(occurrences),
                None,
            ),
            None => code.max(ffi::SQLITE_ERROR),
        }
    };
    if code == ffi::SQLITE_OK {
        Ok(())
    } else {
        Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
    }
}

unsafe extern "C" fn occurrences(
    api: *const ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    _argument_count: c_int,
    _arguments: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: FTS5 passes pointers that are valid during the call, and copies a transient blob.
    unsafe {
        match count(&*api, row) {
            Ok(numbers) => {
                let size = size_of_val(&numbers) as c_int;
                ffi::sqlite3_result_blob(
                    result,
                    numbers.as_ptr().cast(),
                    size,
                    ffi::SQLITE_TRANSIENT(),
                );
            }
            Err(code) => ffi::sqlite3_result_error_code(result, code),
        }
    }
}

/// `row` must be the one that FTS5 passed with `api`.
unsafe fn count(
    api: &ffi::Fts5ExtensionApi,
    row: *mut ffi::Fts5Context,
) -> Result<[c_int; COLUMNS], c_int> {
    let (Some(phrase_count), Some(first), Some(next)) =
        (api.xPhraseCount, api.xPhraseFirst, api.xPhraseNext)
    else {
        return Err(ffi::SQLITE_MISUSE);
    };
    let (mut counts, mut column, mut offset) = ([0; COLUMNS], 0, 0);
    let mut places = ffi::Fts5PhraseIter {
        a: ptr::null(),
        b: ptr::null(),
    };
    // SAFETY: each call only writes what it is given.
    unsafe {
        for phrase in 0..phrase_count(row) {
            match first(row, phrase, &mut places, &mut column, &mut offset) {
                ffi::SQLITE_OK => {}
                code => return Err(code),
            }
            while column >= 0 {
                *counts.get_mut(column as usize).ok_or(ffi::SQLITE_CORRUPT)? += 1;
                next(row, &mut places, &mut column, &mut offset);
            }
        }
    }
    Ok(counts)
}
