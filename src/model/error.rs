//! The one error shape of every front.

use serde::Serialize;
use strum::IntoStaticStr;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorType {
    NotIndexed,
    SymbolNotFound,
    FileNotIndexed,
    Ambiguous,
    InvalidInput,
    InvalidPath,
    UnknownTool,
    IndexDamaged,
    Internal,
    IndexBusy,
    Timeout,
}

/// A failure, with its cure where there is one.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}{}", .action.as_ref().map(|action| format!(". {action}")).unwrap_or_default())]
pub struct Error {
    #[serde(rename = "type")]
    pub kind: ErrorType,
    /// What went wrong, without a full stop.
    pub message: String,
    pub retryable: bool,
    /// What to do about it, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
}

impl Error {
    pub fn new(kind: ErrorType, message: impl Into<String>) -> Error {
        let retryable = matches!(kind, ErrorType::IndexBusy | ErrorType::Timeout);
        Error {
            kind,
            message: message.into(),
            retryable,
            action: None,
            candidates: Vec::new(),
        }
    }

    pub fn with_action(self, action: impl Into<String>) -> Error {
        Error {
            action: Some(action.into()),
            ..self
        }
    }

    pub fn invalid_input(message: impl Into<String>) -> Error {
        Error::new(ErrorType::InvalidInput, message)
    }

    /// A failed step on the file system, such as `("read", path, cause)`.
    pub fn io(step: &str, path: &std::path::Path, cause: std::io::Error) -> Error {
        Error::new(
            ErrorType::Internal,
            format!("cannot {step} {}: {cause}", path.display()),
        )
    }

    /// A caught panic.
    pub fn from_panic(payload: Box<dyn std::any::Any + Send>) -> Error {
        let text = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| payload.downcast_ref::<&str>().copied());
        Error::new(
            ErrorType::Internal,
            format!("internal error: {}", text.unwrap_or("unknown cause")),
        )
    }
}
