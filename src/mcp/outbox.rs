//! Sends each response in the form that its request calls for: alone or in a batch, and in its
//! revision.

use std::io;

use serde_json::Value;

use super::{revisions, rpc};

#[derive(Default)]
pub struct Outbox {
    /// The id and method of each stateless request that is owed a response.
    stateless: Vec<(Value, String)>,
    batches: Vec<Batch>,
}

struct Batch {
    owed: Vec<Value>,
    responses: Vec<Value>,
}

impl Outbox {
    pub fn expect_stateless(&mut self, id: &Value, method: &str) {
        self.stateless.push((id.clone(), method.to_owned()));
    }

    /// The responses with these ids will go out together.
    pub fn expect_batch(&mut self, owed: Vec<Value>) {
        let responses = Vec::new();
        if !owed.is_empty() {
            self.batches.push(Batch { owed, responses });
        }
    }

    pub fn respond(&mut self, mut response: Value) -> io::Result<()> {
        let id = response["id"].clone();
        if let Some((_, method)) = self.stateless.iter().find(|(owed, _)| *owed == id)
            && let Some(result) = response.get_mut("result")
        {
            revisions::complete(method, result);
        }
        self.settle(&id, Some(response))
    }

    /// A request that was cancelled gets no response, and its batch does not wait for one.
    pub fn cancel(&mut self, id: &Value) -> io::Result<()> {
        self.settle(id, None)
    }

    fn settle(&mut self, id: &Value, response: Option<Value>) -> io::Result<()> {
        self.stateless.retain(|(owed, _)| owed != id);
        let place = self.batches.iter().enumerate().find_map(|(index, batch)| {
            Some((index, batch.owed.iter().position(|owed| owed == id)?))
        });
        let Some((index, position)) = place else {
            return response.as_ref().map_or(Ok(()), send);
        };
        let batch = &mut self.batches[index];
        batch.owed.remove(position);
        batch.responses.extend(response);
        if !batch.owed.is_empty() {
            return Ok(());
        }
        let responses = self.batches.remove(index).responses;
        if responses.is_empty() {
            return Ok(());
        }
        send(&responses.into())
    }
}

pub fn send(message: &Value) -> io::Result<()> {
    rpc::write(&mut io::stdout().lock(), message)
}
