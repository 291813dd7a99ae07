//! SQLite's failures, in the user's terms.

use std::fmt::Display;

use rusqlite::ErrorCode;

use crate::model::{Error, ErrorType};

/// The error for an index that only a rebuild can cure.
pub fn damaged(cause: impl Display) -> Error {
    Error::new(
        ErrorType::IndexDamaged,
        format!("the index cannot be used ({cause})"),
    )
    .with_action("Run `codegraph index --force` to rebuild it.")
}

/// The error for a query that ran out of time or was cancelled.
pub fn stopped() -> Error {
    Error::new(
        ErrorType::Timeout,
        "the query was stopped before it finished",
    )
    .with_action("Ask a narrower question, or try again.")
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Error {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType,
        };
        if matches!(
            cause,
            FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..)
        ) {
            return damaged("it holds a value of the wrong type");
        }
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                damaged("its file is damaged")
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                Error::new(ErrorType::IndexBusy, "another program holds the index")
                    .with_action("Try again shortly.")
            }
            Some(ErrorCode::OperationInterrupted) => stopped(),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Error::new(
                ErrorType::Internal,
                format!("the disk refused the index ({cause})"),
            )
            .with_action("Free some space, then run `codegraph sync`."),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Error::new(
                    ErrorType::Internal,
                    format!("no access to the index ({cause})"),
                )
                .with_action("Check the permissions of the index folder and its files.")
            }
            _ => Error::new(ErrorType::Internal, format!("database error: {cause}")),
        }
    }
}
