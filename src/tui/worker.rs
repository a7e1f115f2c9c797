//! A background thread on which the newest task replaces the one that is waiting.

use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
enum Queue {
    /// There is no thread.
    #[default]
    Idle,
    Running,
    Waiting(Task),
}

/// Runs one task at a time, so that a cancelled fit has freed its memory before the next one starts.
#[derive(Default)]
pub struct Worker(Arc<Mutex<Queue>>);

impl Worker {
    pub fn submit(&self, task: impl FnOnce() + Send + 'static) {
        let before = std::mem::replace(&mut *lock(&self.0), Queue::Waiting(Box::new(task)));
        if matches!(before, Queue::Idle) {
            let queue = self.0.clone();
            std::thread::spawn(move || {
                while let Some(task) = take(&queue) {
                    task();
                }
            });
        }
    }
}

fn take(queue: &Mutex<Queue>) -> Option<Task> {
    let mut queue = lock(queue);
    let Queue::Waiting(task) = std::mem::take(&mut *queue) else {
        return None;
    };
    *queue = Queue::Running;
    Some(task)
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic into an error, so that a fault in one computation does not cost the user the session.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let said = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Error::failed(format!(
            "a fault in krige stopped this work: {}",
            said.unwrap_or("no cause given")
        )))
    })
}
