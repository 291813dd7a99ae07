//! `DatabaseConnection`: an index that is opened by the path of its file, without a project.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use napi_derive::napi;

use crate::model::{Error, ErrorType, Result};
use crate::node::bridge::{Code, guarded, parse, spawn, throwing};
use crate::node::reads::Read;
use crate::scan::Config;
use crate::store::{Database, FORMAT, Reader};

#[napi]
pub struct Connection {
    database: Option<Arc<Database>>,
    /// A reader lives only inside a closure, so a transaction is a thread that stays in one and
    /// answers from there.
    transaction: Option<(mpsc::Sender<Read>, mpsc::Receiver<Result<String>>)>,
}

#[napi]
impl Connection {
    #[napi(factory)]
    pub fn open(path: String, create: bool) -> napi::Result<Connection, Code> {
        throwing(|| {
            let database = Database::at(PathBuf::from(path));
            if create {
                database.create()?;
            }
            database.read(|reader| reader.build_info())?;
            Ok(Connection {
                database: Some(Arc::new(database)),
                transaction: None,
            })
        })
    }

    #[napi(getter)]
    pub fn format(&self) -> i32 {
        FORMAT
    }

    #[napi]
    pub fn read(&self, request: String) -> napi::Result<String, Code> {
        throwing(|| {
            let (database, read) = (self.database()?, parse(&request)?);
            let Some((requests, answers)) = &self.transaction else {
                return database.read(|reader| answer(read, database, reader));
            };
            // If the thread has ended, its last answer says why.
            let _ = requests.send(read);
            answers
                .recv()
                .map_err(|_| Error::new(ErrorType::Internal, "the transaction has failed"))?
        })
    }

    /// Until `end`, every read sees the same version of the index.
    #[napi]
    pub fn begin(&mut self) -> napi::Result<(), Code> {
        throwing(|| {
            let database = Arc::clone(self.database()?);
            let ((requests, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
            spawn(move || {
                let served = database.read(|reader| {
                    for read in &inbox {
                        let _ = outbox.send(guarded(|| answer(read, &database, reader)));
                    }
                    Ok(())
                });
                if let Err(error) = served {
                    let _ = outbox.send(Err(error));
                }
            })?;
            self.transaction = Some((requests, answers));
            Ok(())
        })
    }

    #[napi]
    pub fn end(&mut self) {
        self.transaction = None;
    }

    #[napi]
    pub fn close(&mut self) {
        (self.database, self.transaction) = (None, None);
    }

    fn database(&self) -> Result<&Arc<Database>> {
        self.database
            .as_ref()
            .ok_or_else(|| Error::invalid_input("the connection is closed"))
    }
}

fn answer(read: Read, database: &Database, reader: &Reader) -> Result<String> {
    read.answer(database, reader, || Arc::new(Config::default()))
}
