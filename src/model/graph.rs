//! Nodes, edges and files, as queries return them. They serialise to the library's shapes.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::{EdgeKind, NodeKey, NodeKind, Rule, Visibility};

/// Lines count from 1, and columns from 0 in UTF-16 code units.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The end line is inclusive and the end column exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Span {
    pub start_line: u32,
    pub end_line: u32,
    pub start_column: u32,
    pub end_column: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    #[serde(skip)]
    pub key: NodeKey,
    pub id: String,
    pub kind: NodeKind,
    pub name: String,
    pub qualified_name: String,
    pub file_path: String,
    pub language: String,
    #[serde(flatten)]
    pub span: Span,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docstring: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    pub is_exported: bool,
    pub is_async: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decorators: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub type_parameters: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_type: Option<String>,
    pub updated_at: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source_key: NodeKey,
    pub target_key: NodeKey,
    pub source: String,
    pub target: String,
    pub kind: EdgeKind,
    /// The site, in the source's file.
    pub at: Option<Position>,
    /// Set when the edge is inferred, not proven.
    pub rule: Option<Rule>,
    /// The symbol around the lambda that it leads through, if any.
    pub via: Option<NodeKey>,
}

impl Edge {
    /// What `metadata.confidence` says of an inferred edge. A proven one has 1.
    pub const INFERRED_CONFIDENCE: f64 = 0.8;
}

impl Serialize for Edge {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("target", &self.target)?;
        map.serialize_entry("kind", &self.kind)?;
        if let Some(at) = self.at {
            map.serialize_entry("line", &at.line)?;
            map.serialize_entry("column", &at.column)?;
        }
        let (provenance, metadata) = match self.rule {
            Some(rule) => {
                let confidence = Edge::INFERRED_CONFIDENCE;
                (
                    "heuristic",
                    json!({ "confidence": confidence, "resolvedBy": "rule", "synthesizedBy": rule }),
                )
            }
            None => (
                "tree-sitter",
                json!({ "confidence": 1, "resolvedBy": "scope" }),
            ),
        };
        if self.kind != EdgeKind::Contains {
            map.serialize_entry("metadata", &metadata)?;
        }
        map.serialize_entry("provenance", provenance)?;
        map.end()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileRecord {
    pub path: String,
    pub content_hash: String,
    pub language: String,
    pub size: u64,
    pub modified_at: i64,
    pub indexed_at: i64,
    pub node_count: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Problem>,
    pub generated: bool,
}

/// Something wrong with one file. It is data: the run goes on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub message: String,
    pub severity: Severity,
    pub code: ProblemCode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

impl Problem {
    pub fn new(
        severity: Severity,
        code: ProblemCode,
        path: &str,
        message: impl Into<String>,
    ) -> Problem {
        Problem {
            message: message.into(),
            severity,
            code,
            file_path: Some(path.to_owned()),
            line: None,
            column: None,
        }
    }
}

/// `path:line: message`, as far as the place is known.
impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.file_path.as_deref(), self.line) {
            (None | Some(""), _) => write!(out, "{}", self.message),
            (Some(path), None) => write!(out, "{path}: {}", self.message),
            (Some(path), Some(line)) => write!(out, "{path}:{line}: {}", self.message),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemCode {
    ParseError,
    ReadError,
    SizeExceeded,
    UnsupportedLanguage,
    BinaryContent,
    Encoding,
    LimitExceeded,
    BadConfig,
    NoFiles,
    Internal,
}
