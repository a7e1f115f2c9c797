//! What the screens draw, computed in the background on demand, so that drawing never waits.

use super::event::Post;
use super::worker::{Worker, contained, lock};
use crate::Result;
use crate::numerics::control::Control;
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Work younger than this is left to finish when it is overtaken, or a held key would never show a result.
const PATIENCE: Duration = Duration::from_millis(300);

/// The latest result, which may be for an earlier key; none before the first.
pub type Latest<T> = Option<Result<Arc<T>>>;

/// A result with the key that it is for.
type Keyed = (String, Result<Arc<dyn Any + Send + Sync>>);

#[derive(Default)]
struct Slot {
    key: Option<String>,
    worker: Worker,
    control: Control,
    running_since: Arc<Mutex<Option<Instant>>>,
    result: Arc<Mutex<Option<Keyed>>>,
    /// The frame that last asked for it, and whether it got the result for its own key.
    asked: (u64, bool),
}

pub struct Memo {
    slots: RefCell<HashMap<&'static str, Slot>>,
    frame: u64,
    post: Post,
}

impl Memo {
    pub fn new(post: Post) -> Self {
        Self {
            slots: RefCell::default(),
            frame: 0,
            post,
        }
    }

    /// The latest result called `name`. Starts `work` if `key`, which stands for all it depends on, has changed.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        key: impl Debug,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Latest<T> {
        let key = format!("{key:?}");
        let mut slots = self.slots.borrow_mut();
        let slot = slots.entry(name).or_default();
        let latest = lock(&slot.result).clone();
        if slot.key.as_ref() != Some(&key) {
            if lock(&slot.running_since).is_some_and(|since| since.elapsed() > PATIENCE) {
                std::mem::take(&mut slot.control).cancel();
            }
            slot.key = Some(key.clone());
            let (control, post) = (slot.control.clone(), self.post.clone());
            let (since, result, key) =
                (slot.running_since.clone(), slot.result.clone(), key.clone());
            slot.worker.submit(move || {
                *lock(&since) = Some(Instant::now());
                let outcome = contained(|| work(&control));
                *lock(&since) = None;
                if control.check().is_ok() {
                    *lock(&result) = Some((key, outcome.map(|value| Arc::new(value) as _)));
                    post.call(|_| ());
                }
            });
        }
        slot.asked = (
            self.frame,
            latest
                .as_ref()
                .is_some_and(|(answered, _)| *answered == key),
        );
        latest?.1.map(|value| value.downcast().ok()).transpose()
    }

    /// Ends a frame: stops the work that it did not ask for, and returns whether it had all that it did ask for.
    pub fn end_frame(&mut self) -> bool {
        let mut complete = true;
        for slot in self
            .slots
            .get_mut()
            .values_mut()
            .filter(|slot| !slot.asked.1)
        {
            if slot.asked.0 == self.frame {
                complete = false;
            } else if slot.key.take().is_some() {
                std::mem::take(&mut slot.control).cancel();
            }
        }
        self.frame += 1;
        complete
    }

    /// Forgets every result, for when even a stale one would mislead.
    pub fn clear(&mut self) {
        self.slots
            .get_mut()
            .drain()
            .for_each(|(_, slot)| slot.control.cancel());
    }
}
