//! Background threads.

use crate::error::{Cause, Error, Result};
use crate::machine;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};

/// The event loop, a job, a picture and a file that is being written.
const COMPUTING_THREADS: u64 = 4;

pub type Work = Box<dyn FnOnce() + Send>;

/// Starts every thread of the screens. It is not generic, so that the machinery of a thread is compiled once.
pub fn spawn(work: Work) -> Result<JoinHandle<()>> {
    Builder::new()
        .spawn(work)
        .map_err(|error| Error::no_thread(&error))
}

/// For work that may multiply matrices. None if there is no room for the thread, and the caller must do the work.
pub fn spawn_to_compute(work: Work) -> Option<JoinHandle<()>> {
    match machine::address_space_lacking(COMPUTING_THREADS) {
        Some(_) => None,
        None => spawn(work).ok(),
    }
}

#[derive(Default)]
enum Queue {
    /// There is no thread.
    #[default]
    Idle,
    Running,
    Waiting(Work),
}

/// A thread on which the newest work replaces the work that is waiting.
///
/// It runs one piece at a time, so that a cancelled fit has freed its memory before the next one starts.
#[derive(Default)]
pub struct Worker(Arc<Mutex<Queue>>);

impl Worker {
    pub fn submit(&self, work: Work) {
        let before = std::mem::replace(&mut *lock(&self.0), Queue::Waiting(work));
        if !matches!(before, Queue::Idle) {
            return;
        }
        let queue = self.0.clone();
        if spawn_to_compute(Box::new(move || drain(&queue))).is_none() {
            // Slow keys are better than no result.
            drain(&self.0);
        }
    }
}

fn drain(queue: &Mutex<Queue>) {
    while let Some(work) = take(queue) {
        work();
    }
}

fn take(queue: &Mutex<Queue>) -> Option<Work> {
    let mut queue = lock(queue);
    let Queue::Waiting(work) = std::mem::take(&mut *queue) else {
        return None;
    };
    *queue = Queue::Running;
    Some(work)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic into an error, so that a fault in one computation does not cost the user their work.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(fault(&*panic)))
}

fn fault(panic: &(dyn Any + Send)) -> Error {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let literal = panic.downcast_ref::<&str>().copied();
    let cause = owned.or(literal).unwrap_or("no cause given");
    let message = format!("a fault in krige stopped this work: {cause}");
    Error::new(Cause::NoResult, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::channel;

    #[test]
    fn the_newest_work_replaces_the_waiting_work() {
        let worker = Worker::default();
        let (report, reports) = channel();
        let (release, released) = channel::<()>();
        let first = report.clone();
        worker.submit(Box::new(move || {
            first.send("first").unwrap();
            released.recv().ok();
        }));
        assert_eq!(reports.recv(), Ok("first"));
        for name in ["second", "third"] {
            let report = report.clone();
            worker.submit(Box::new(move || report.send(name).unwrap()));
        }
        drop((release, report));
        assert_eq!(Vec::from_iter(reports), ["third"]);
    }

    #[test]
    fn a_panic_becomes_an_error_that_names_it() {
        let error = contained::<()>(|| panic!("index {}", 7)).unwrap_err();
        assert!(error.to_string().ends_with("index 7"));
    }
}
