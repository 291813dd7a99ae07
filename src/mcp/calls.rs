//! Tool calls in flight. Each runs on a thread of its own, so a slow one delays neither the others
//! nor the protocol.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::jobs::{Job, Signals, failure};
use super::{Event, debug};
use crate::model::{Error, ErrorType};

const MAX_THREADS: usize = 8;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const TIME_LIMIT_WITH_REBUILD: Duration = Duration::from_secs(300);
/// Clients give up on a call that is silent for a minute, and most wait on while it reports.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// The reports that a client asked for.
struct Progress {
    token: Value,
    due: Instant,
}

struct Pending {
    progress: Option<Progress>,
    id: Value,
    since: Instant,
    signals: Arc<Signals>,
    /// Set until a thread is free.
    job: Option<Job>,
}

/// A thread that runs one call after another. Starting one is a large part of a quick call.
struct Worker(Sender<(Job, Arc<Signals>)>);

pub struct Calls {
    events: Sender<Event>,
    /// The calls that are owed a reply, oldest first.
    pending: Vec<Pending>,
    /// It includes those whose call was given up, and which are finishing a rebuild.
    busy: Vec<(Arc<Signals>, Worker)>,
    idle: Vec<Worker>,
    /// `CODEGRAPH_TOOL_TIMEOUT_MS`. Zero means no limit.
    chosen_limit: Option<Duration>,
}

impl Calls {
    pub fn new(events: Sender<Event>) -> Calls {
        let milliseconds = std::env::var("CODEGRAPH_TOOL_TIMEOUT_MS")
            .ok()
            .and_then(|text| text.trim().parse().ok());
        Calls {
            events,
            pending: Vec::new(),
            busy: Vec::new(),
            idle: Vec::new(),
            chosen_limit: milliseconds.map(Duration::from_millis),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn add(&mut self, id: Value, job: Job, token: &Value) {
        self.pending.push(Pending {
            progress: (token.is_string() || token.is_number()).then(|| Progress {
                token: token.clone(),
                due: Instant::now() + PROGRESS_INTERVAL,
            }),
            id,
            since: Instant::now(),
            signals: Arc::default(),
            job: Some(job),
        });
        self.start_waiting();
    }

    /// The id to answer, unless the call was cancelled or ran out of time.
    pub fn finish(&mut self, signals: &Arc<Signals>) -> Option<Value> {
        self.idle.extend(
            self.busy
                .extract_if(.., |(own, _)| Arc::ptr_eq(own, signals))
                .map(|(_, worker)| worker),
        );
        let position = self
            .pending
            .iter()
            .position(|call| Arc::ptr_eq(&call.signals, signals));
        let id = position.map(|position| self.pending.remove(position).id.clone());
        self.start_waiting();
        id
    }

    pub fn cancel(&mut self, id: &Value) {
        self.pending.retain(|call| call.id != *id);
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.pending
            .iter()
            .flat_map(|call| {
                [
                    call.deadline(self.chosen_limit),
                    call.progress.as_ref().map(|it| it.due),
                ]
            })
            .flatten()
            .min()
    }

    /// The parameters of each report that is due. A call may be waiting for the work of another
    /// thread or process, so its progress is the seconds that have passed.
    pub fn progress(&mut self) -> Vec<Value> {
        let now = Instant::now();
        let report = |call: &mut Pending| {
            let progress = call.progress.as_mut().filter(|it| it.due <= now)?;
            progress.due = now + PROGRESS_INTERVAL;
            let message = if call.signals.is_rebuilding.load(Ordering::Relaxed) {
                "Building the index"
            } else {
                "Working"
            };
            let seconds = call.since.elapsed().as_secs();
            Some(
                json!({ "progressToken": progress.token, "progress": seconds, "message": message }),
            )
        };
        self.pending.iter_mut().filter_map(report).collect()
    }

    /// Stops the calls whose time is up, and gives their ids and results.
    pub fn expire(&mut self) -> Vec<(Value, Value)> {
        let (now, chosen_limit) = (Instant::now(), self.chosen_limit);
        let expired = self.pending.extract_if(.., |call| {
            call.deadline(chosen_limit).is_some_and(|end| end <= now)
        });
        let answer = |call: Pending| {
            let message = format!(
                "The call ran out of time after {} ms",
                call.since.elapsed().as_millis()
            );
            let action = "Try again, as indexing carries on, or ask a narrower question.";
            (
                call.id.clone(),
                failure(&Error::new(ErrorType::Timeout, message).with_action(action)),
            )
        };
        expired.map(answer).collect()
    }

    fn start_waiting(&mut self) {
        for call in &mut self.pending {
            if self.busy.len() >= MAX_THREADS {
                break;
            }
            let Some(job) = call.job.take() else {
                continue;
            };
            let worker = self
                .idle
                .pop()
                .unwrap_or_else(|| Worker::start(self.events.clone()));
            worker
                .0
                .send((job, call.signals.clone()))
                .expect("a worker lives as long as its handle");
            self.busy.push((call.signals.clone(), worker));
        }
    }
}

impl Worker {
    fn start(events: Sender<Event>) -> Worker {
        let (jobs, inbox) = mpsc::channel::<(Job, Arc<Signals>)>();
        thread::spawn(move || {
            for (job, signals) in inbox {
                let result = run(&job, &signals);
                // Nobody listens once the server has ended.
                let _ = events.send(Event::Finished(signals, result));
            }
        });
        Worker(jobs)
    }
}

impl Pending {
    fn deadline(&self, chosen_limit: Option<Duration>) -> Option<Instant> {
        let usual = if self.signals.is_rebuilding.load(Ordering::Relaxed) {
            TIME_LIMIT_WITH_REBUILD
        } else {
            TIME_LIMIT
        };
        self.since
            .checked_add(Some(chosen_limit.unwrap_or(usual)).filter(|limit| !limit.is_zero())?)
    }
}

/// A call that is no longer owed a reply stops at its next statement.
impl Drop for Pending {
    fn drop(&mut self) {
        self.signals.is_stopped.store(true, Ordering::Relaxed);
    }
}

fn run(job: &Job, signals: &Arc<Signals>) -> Value {
    let started = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(|| job.run(signals)));
    debug(format_args!(
        "{} took {:?}",
        job.tool.name,
        started.elapsed()
    ));
    match outcome.unwrap_or_else(|panic| Err(Error::from_panic(panic))) {
        Ok(result) => result,
        Err(error) => failure(&error),
    }
}
