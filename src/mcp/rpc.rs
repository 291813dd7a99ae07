//! JSON-RPC 2.0 with one message a line. The official crate, `rmcp`, would leave a line that does
//! not parse unanswered.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// The longest line that is read. The largest valid call, with every character escaped, is a tenth
/// of this.
pub const MAX_REQUEST_BYTES: usize = 4 << 20;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

pub enum Message {
    Batch(Vec<Message>),
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The client's answer to a request of ours. An error has no result.
    Response {
        id: Value,
        result: Option<Value>,
    },
    Invalid {
        id: Value,
        code: i32,
        reason: String,
    },
}

/// The next message, or nothing at the end of the input. Blank lines are skipped.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    loop {
        let mut line = Vec::new();
        if input
            .take(MAX_REQUEST_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(None);
        }
        if line.len() > MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            let reason = format!("the request is over the limit of {MAX_REQUEST_BYTES} bytes");
            return Ok(Some(Message::Invalid {
                id: Value::Null,
                code: INVALID_REQUEST,
                reason,
            }));
        }
        let line = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&line)
            .trim_ascii();
        if !line.is_empty() {
            return Ok(Some(parse(line)));
        }
    }
}

fn parse(line: &[u8]) -> Message {
    match serde_json::from_slice(line) {
        Ok(Value::Array(values)) if !values.is_empty() => {
            Message::Batch(values.into_iter().map(message_of).collect())
        }
        Ok(value) => message_of(value),
        Err(cause) => Message::Invalid {
            id: Value::Null,
            code: PARSE_ERROR,
            reason: format!("not JSON: {cause}"),
        },
    }
}

fn message_of(mut value: Value) -> Message {
    let is_versioned = value["jsonrpc"] == "2.0";
    let mut take = |key: &str| value.get_mut(key).map(Value::take);
    let (id, method, params) = (
        take("id"),
        take("method"),
        take("params").unwrap_or_default(),
    );
    let (result, error) = (take("result"), take("error"));
    let is_id = |id: &Value| id.is_string() || id.is_number();
    match (id, method) {
        (Some(id), Some(Value::String(method))) if is_versioned && is_id(&id) => {
            Message::Request { id, method, params }
        }
        (None, Some(Value::String(method))) if is_versioned => {
            Message::Notification { method, params }
        }
        (Some(id), None) if is_versioned && (result.is_some() || error.is_some()) => {
            Message::Response { id, result }
        }
        (id, _) => Message::Invalid {
            id: id.filter(is_id).unwrap_or_default(),
            code: INVALID_REQUEST,
            reason: "not a JSON-RPC 2.0 request".to_owned(),
        },
    }
}

pub fn result(id: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

pub fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

pub fn request(id: &str, method: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method })
}

pub fn notification(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

pub fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    output.write_all(format!("{message}\n").as_bytes())?;
    output.flush()
}
