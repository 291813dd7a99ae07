//! Runs a job on every core while the calling thread takes the results in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::thread;

use parking_lot::{Condvar, Mutex};

use crate::model::{Error, ErrorType, Result};
use crate::resolve::STACK_SIZE;

/// The bytes of results that may wait to be taken. Past this, the workers rest.
const MAX_BACKLOG: usize = 32 << 20;

/// Waking the taker costs as much as a small job does, so it sleeps until this many results wait.
const BATCH: usize = 16;

/// `CODEGRAPH_THREADS`, or one for each core.
static THREADS: LazyLock<usize> = LazyLock::new(|| {
    let chosen = std::env::var("CODEGRAPH_THREADS").ok();
    let chosen = chosen.and_then(|text| text.trim().parse::<NonZero<usize>>().ok());
    chosen
        .or(thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(256)
});

struct Queue<R> {
    next: usize,
    done: BTreeMap<usize, (Result<R>, usize)>,
    backlog: usize,
    /// The result that the taker sleeps for.
    awaited: Option<usize>,
}

/// `work` gives a result and its weight in bytes. If it panics, `take` gets the error for that item
/// alone. An error from `take` ends the run.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> (R, usize) + Sync,
    mut take: impl FnMut(usize, Result<R>) -> Result<()>,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let queue = Mutex::new(Queue {
        next: 0,
        done: BTreeMap::new(),
        backlog: 0,
        awaited: None,
    });
    let (has_room, has_result) = (Condvar::new(), Condvar::new());
    let worker = || {
        let mut queue = queue.lock();
        loop {
            has_room.wait_while(&mut queue, |queue| {
                queue.backlog > MAX_BACKLOG && queue.next < items.len()
            });
            let position = queue.next;
            let Some(item) = items.get(position) else {
                return;
            };
            queue.next += 1;
            let outcome = parking_lot::MutexGuard::unlocked(&mut queue, || {
                catch_unwind(AssertUnwindSafe(|| work(item)))
            });
            let weight = outcome.as_ref().map_or(0, |(_, weight)| *weight);
            queue.backlog += weight;
            queue.done.insert(
                position,
                (
                    outcome.map(|(result, _)| result).map_err(Error::from_panic),
                    weight,
                ),
            );
            let is_worth_waking = queue.done.len() >= BATCH
                || queue.backlog > MAX_BACKLOG / BATCH
                || queue.next == items.len();
            if is_worth_waking && queue.awaited.is_some_and(|it| queue.done.contains_key(&it)) {
                has_result.notify_one();
            }
        }
    };
    thread::scope(|scope| {
        // However the taker leaves, the workers must, or the scope would never end.
        let _stop = OnDrop(|| {
            queue.lock().next = items.len();
            has_room.notify_all();
        });
        for _ in 0..THREADS.min(items.len()) {
            spawn(scope, worker)?;
        }
        for position in 0..items.len() {
            let mut queue = queue.lock();
            queue.awaited = Some(position);
            has_result.wait_while(&mut queue, |queue| !queue.done.contains_key(&position));
            let (result, weight) = queue.done.remove(&position).expect("it was waited for");
            queue.backlog -= weight;
            drop(queue);
            has_room.notify_all();
            take(position, result)?;
        }
        Ok(())
    })
}

/// All the results at once. A panic becomes the error of the whole.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>> {
    let mut results = Vec::with_capacity(items.len());
    in_order(
        items,
        |item| (work(item), 0),
        |_, result| {
            results.push(result?);
            Ok(())
        },
    )?;
    Ok(results)
}

/// Runs work on a stack that has room for the deepest syntax, as an ordinary thread's has not. A
/// panic becomes an error.
pub fn with_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> Result<R> {
    thread::scope(|scope| spawn(scope, work)?.join().map_err(Error::from_panic))
}

fn spawn<'s, R: Send + 's>(
    scope: &'s thread::Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> Result<thread::ScopedJoinHandle<'s, R>> {
    let builder = thread::Builder::new()
        .name("codegraph worker".to_owned())
        .stack_size(STACK_SIZE);
    let refused = |cause| {
        Error::new(
            ErrorType::Internal,
            format!("cannot start a thread: {cause}"),
        )
    };
    builder.spawn_scoped(scope, work).map_err(refused)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_order_under_backlog_and_confines_a_panic() {
        let items: Vec<usize> = (0..200).collect();
        let mut taken = Vec::new();
        let work = |&item: &usize| {
            if item == 7 {
                panic!("seven")
            } else {
                (item, MAX_BACKLOG / 3)
            }
        };
        let take = |position, result: Result<usize>| {
            taken.push(result.map_err(|error| (position, error.message)));
            Ok(())
        };
        in_order(&items, work, take).unwrap();
        assert_eq!(
            taken.remove(7),
            Err((7, "internal error: seven".to_owned()))
        );
        assert!(
            taken
                .into_iter()
                .eq((0..200).filter(|&item| item != 7).map(Ok))
        );
    }

    #[test]
    fn stops_the_workers_when_the_taker_fails() {
        let outcome = in_order(
            &[(); 1000],
            |()| ((), MAX_BACKLOG),
            |_, _| Err(Error::invalid_input("enough")),
        );
        assert_eq!(outcome.unwrap_err().message, "enough");
    }
}
