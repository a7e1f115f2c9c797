//! What the screens draw, computed in the background on demand, so that drawing never waits.

use super::event::{Event, Post};
use super::threads::{Worker, contained, lock};
use crate::error::Result;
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

type Value = Arc<dyn Any + Send + Sync>;
type Computation = Box<dyn FnOnce(&Control) -> Result<Value> + Send>;

/// What a slot shares with its thread.
#[derive(Default)]
struct Shared {
    running_since: Option<Instant>,
    /// What the running work last said that it was doing.
    stage: Option<String>,
    /// The latest result, with the key that it is for.
    result: Option<(String, Result<Value>)>,
}

#[derive(Default)]
struct Slot {
    /// The key whose result has been computed, or is being computed.
    key: Option<String>,
    worker: Worker,
    control: Control,
    shared: Arc<Mutex<Shared>>,
    /// The frame that last asked for it.
    asked_in: u64,
    /// Whether that frame got the result for its own key.
    is_answered: bool,
}

impl Slot {
    fn start(&mut self, key: String, computation: Computation, post: Post) {
        let running_since = lock(&self.shared).running_since;
        if running_since.is_some_and(|since| since.elapsed() > PATIENCE) {
            self.cancel();
        }
        self.key = Some(key.clone());
        lock(&self.shared).stage = None;
        let control = self.reporting_stages(post.clone());
        let shared = self.shared.clone();
        self.worker.submit(Box::new(move || {
            lock(&shared).running_since = Some(Instant::now());
            let result = contained(|| computation(&control));
            let mut shared = lock(&shared);
            shared.running_since = None;
            if control.check().is_ok() {
                shared.result = Some((key, result));
                post.send(Event::Computed);
            }
        }));
    }

    /// Its control, with which each new stage of the work brings a new frame.
    fn reporting_stages(&self, post: Post) -> Control {
        let shared = self.shared.clone();
        self.control.clone().with_listener(move |progress| {
            let earlier = lock(&shared).stage.replace(progress.stage.clone());
            if earlier != Some(progress.stage) {
                post.send(Event::Computed);
            }
        })
    }

    fn cancel(&mut self) {
        self.key = None;
        std::mem::take(&mut self.control).cancel();
    }
}

/// A cache, which is why drawing may fill it through a shared reference.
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

    /// The latest result called `name`. Starts `work` if `key`, which lists all that it depends on, has changed.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        key: &[&dyn Debug],
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Latest<T> {
        let computation: Computation = Box::new(|control| Ok(Arc::new(work(control)?)));
        match self.get_any(name, key, computation)? {
            Ok(value) => value.downcast().ok().map(Ok),
            Err(error) => Some(Err(error)),
        }
    }

    /// Like [`get`](Self::get), for when a result for an earlier key would mislead.
    pub fn exact<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        key: &[&dyn Debug],
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Latest<T> {
        let latest = self.get(name, key, work);
        latest.filter(|_| self.slots.borrow()[name].is_answered)
    }

    /// What the work called `name` last said that it was doing.
    pub fn stage(&self, name: &str) -> Option<String> {
        lock(&self.slots.borrow().get(name)?.shared).stage.clone()
    }

    fn get_any(
        &self,
        name: &'static str,
        key: &[&dyn Debug],
        computation: Computation,
    ) -> Option<Result<Value>> {
        let key = format!("{key:?}");
        let mut slots = self.slots.borrow_mut();
        let slot = slots.entry(name).or_default();
        let latest = lock(&slot.shared).result.clone();
        slot.asked_in = self.frame;
        slot.is_answered = latest.as_ref().is_some_and(|(own, _)| *own == key);
        if slot.key.as_ref() != Some(&key) {
            slot.start(key, computation, self.post.clone());
        }
        latest.map(|(_, result)| result)
    }

    /// Ends a frame: stops the work that it did not ask for, and returns whether it had all that it did ask for.
    pub fn end_frame(&mut self) -> bool {
        let mut is_complete = true;
        for slot in self.slots.get_mut().values_mut() {
            if slot.is_answered {
                continue;
            }
            if slot.asked_in == self.frame {
                is_complete = false;
            } else if slot.key.is_some() {
                slot.cancel();
            }
        }
        self.frame += 1;
        is_complete
    }

    /// Forgets every result, for when even a stale one would mislead.
    pub fn clear(&mut self) {
        for (_, slot) in self.slots.get_mut().drain() {
            slot.control.cancel();
        }
    }
}
