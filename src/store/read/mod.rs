//! The SQL readers, as methods of [`Reader`]. Rows come in the order of path and position, never of
//! key.

mod edges;
mod external;
mod files;
mod nodes;
mod possible;
mod stats;
mod text;

use rusqlite::types::Type;
use rusqlite::{OptionalExtension, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use edges::Crossing;
pub use possible::PossibleUse;
pub use stats::Stats;
pub use text::{Column, Phrase};

use super::Reader;
use crate::model::Result;

impl Reader<'_> {
    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let rows = statement
            .query_map(params, read)?
            .collect::<rusqlite::Result<_>>()?;
        Ok(rows)
    }

    /// The number of rows, up to `most`.
    fn count(&self, sql: &str, params: impl Params, most: usize) -> Result<usize> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query_map(params, |_| Ok(()))?.take(most);
        Ok(rows.try_fold(0, |count, row| row.map(|()| count + 1))?)
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_row(params, read)
            .optional()?)
    }
}

/// A list as one parameter, for `IN (SELECT value FROM json_each(?))`. It has no limit on its
/// length.
fn list<T: Serialize>(items: impl IntoIterator<Item = T>) -> String {
    serde_json::to_string(&Vec::from_iter(items)).expect("numbers and strings serialise")
}

/// A set of kinds as one parameter, for `(1 << kind) & ?`. An empty set stands for all.
fn mask(kinds: impl IntoIterator<Item = u8>) -> i64 {
    kinds
        .into_iter()
        .map(|kind| 1 << kind)
        .reduce(|mask, bit| mask | bit)
        .unwrap_or(-1)
}

/// A column that holds the number of an enum's variant.
fn variant<T>(row: &Row, column: usize, from_repr: fn(u8) -> Option<T>) -> rusqlite::Result<T> {
    let number = row.get(column)?;
    from_repr(number).ok_or(rusqlite::Error::IntegralValueOutOfRange(
        column,
        number.into(),
    ))
}

fn optional_variant<T>(
    row: &Row,
    column: usize,
    from_repr: fn(u8) -> Option<T>,
) -> rusqlite::Result<Option<T>> {
    row.get::<_, Option<u8>>(column)?
        .map(|_| variant(row, column, from_repr))
        .transpose()
}

/// A column that holds a JSON list, or NULL for an empty one.
fn json_list<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<Vec<T>> {
    let Some(text) = row.get_ref(column)?.as_str_or_null()? else {
        return Ok(Vec::new());
    };
    serde_json::from_str(text).map_err(|cause| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into())
    })
}

/// A count as the parameter of `LIMIT`.
fn limit(count: usize) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}
