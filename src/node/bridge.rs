//! What every call shares: JSON in and out, errors with codes, and the threads that do the work.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use napi::Status;
use napi::threadsafe_function::{
    ThreadsafeFunction, ThreadsafeFunctionCallMode, UnknownReturnValue,
};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use tokio::runtime::{Builder, Runtime};

use crate::model::{Error, ErrorType, Result};
use crate::resolve::STACK_SIZE;

/// The `code` of an error that is thrown in JavaScript.
pub type Code = &'static str;

/// A JavaScript function that any thread may call. It keeps the process alive until it is dropped.
pub type Callback<Argument, Return = UnknownReturnValue> =
    ThreadsafeFunction<Argument, Return, Argument, Status, false>;

/// Made on first use, so that loading the addon starts no thread.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_current_thread()
        .thread_name("codegraph")
        .thread_stack_size(STACK_SIZE)
        .build()
});

/// Runs work off the JavaScript thread, with a stack that is deep enough to extract and resolve.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let failed = |cause| {
        Error::new(
            ErrorType::Internal,
            format!("cannot start a thread: {cause}"),
        )
    };
    RUNTIME.as_ref().map_err(failed)?.spawn_blocking(work);
    Ok(())
}

/// A panic becomes an error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Error::from_panic(payload)))
}

/// The body of a function that JavaScript calls.
pub fn throwing<T>(work: impl FnOnce() -> Result<T>) -> napi::Result<T, Code> {
    guarded(work).map_err(|error| napi::Error::new(error.kind.into(), error))
}

pub fn parse<T: DeserializeOwned>(request: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(request)).map_err(
        |error| {
            // The first part of the path names the request, and the place in the JSON text means
            // nothing to the caller.
            let (path, cause) = (error.path().to_string(), error.inner().to_string());
            let cause = cause
                .rsplit_once(" at line ")
                .map_or(cause.as_str(), |(cause, _)| cause);
            Error::invalid_input(match path.trim_start_matches("question.").split_once('.') {
                Some((_, argument)) => format!("bad argument `{argument}`: {cause}"),
                None => cause.replace("missing field", "missing argument"),
            })
        },
    )
}

pub fn to_json(value: impl Serialize) -> Result<String> {
    serde_json::to_string(&value)
        .map_err(|cause| Error::new(ErrorType::Internal, format!("cannot answer: {cause}")))
}

/// `{ "<kind>": <value> }`, as listeners get it.
pub fn message(kind: &str, value: Result<String>) -> String {
    match value {
        Ok(value) => format!("{{\"{kind}\":{value}}}"),
        Err(error) => {
            json!({ "error": { "code": error.kind, "message": error.to_string() } }).to_string()
        }
    }
}

/// Messages arrive in the order that they were sent. One sent while Node is shutting down is
/// dropped.
pub fn send(listener: &Callback<String>, message: String) {
    listener.call(message, ThreadsafeFunctionCallMode::NonBlocking);
}

/// A JavaScript number that is used as a count. A fraction is dropped.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub usize);

impl Count {
    pub fn or(count: Option<Count>, default: usize) -> usize {
        count.map_or(default, |count| count.0)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Count, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let number = value.as_f64().filter(|number| *number >= 0.0);
        number
            .map(|number| Count(number as usize))
            .ok_or_else(|| D::Error::custom(format!("{value} is not a count")))
    }
}
