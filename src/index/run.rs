//! How a caller follows and stops a run.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::model::{Error, ErrorType, Result};

#[derive(Clone, Copy, Default)]
pub struct Run<'r> {
    /// Called on the caller's own thread, at most every few milliseconds within a phase.
    pub progress: Option<&'r (dyn Fn(&IndexProgress) + Sync)>,
    /// Once set, the run ends soon and leaves the index as it was.
    pub cancel: Option<&'r AtomicBool>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexProgress {
    pub phase: Phase,
    pub current: usize,
    /// 0 while scanning.
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Scanning,
    Parsing,
    Resolving,
    /// Building the database's indexes, and committing.
    Linking,
}

/// How much a refresh may delay its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A few seconds for another writer, and as long as a rebuild takes.
    Patiently,
    /// Neither waits for a lock nor rebuilds.
    Never,
}

/// A run under way.
pub(super) struct Pace<'r> {
    run: Run<'r>,
    pub wait: Wait,
    started: Instant,
    last_report: Cell<Option<(Phase, Instant)>>,
}

impl<'r> Pace<'r> {
    pub fn new(run: Run<'r>, wait: Wait) -> Pace<'r> {
        Pace {
            run,
            wait,
            started: Instant::now(),
            last_report: Cell::new(None),
        }
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    /// Fails once the run is cancelled.
    pub fn check(&self) -> Result<()> {
        if self
            .run
            .cancel
            .is_some_and(|cancel| cancel.load(Ordering::Relaxed))
        {
            return Err(Error::new(
                ErrorType::Timeout,
                "Aborted: indexing was cancelled, and the index is as it was",
            ));
        }
        Ok(())
    }

    /// Reports a step, if it opens or ends its phase or enough time has passed. Fails once the run
    /// is cancelled.
    pub fn step(
        &self,
        phase: Phase,
        current: usize,
        total: usize,
        current_file: Option<&str>,
    ) -> Result<()> {
        const INTERVAL: Duration = Duration::from_millis(20);
        self.check()?;
        if let Some(progress) = self.run.progress
            && (current == total
                || self
                    .last_report
                    .get()
                    .is_none_or(|(last, at)| last != phase || at.elapsed() >= INTERVAL))
        {
            progress(&IndexProgress {
                phase,
                current,
                total,
                current_file: current_file.map(str::to_owned),
            });
            self.last_report.set(Some((phase, Instant::now())));
        }
        self.check()
    }
}
