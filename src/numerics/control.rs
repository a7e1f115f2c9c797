//! The caller's handle on long work: cancelling, a deadline and progress.

use crate::error::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What long work is doing now.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub stage: String,
    /// From 0 to 1, within the stage.
    pub fraction: f64,
}

type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// Clones share one cancel flag.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    listener: Option<Listener>,
}

impl Control {
    /// The listener is called often, and from any thread.
    pub fn with_listener(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..self
        }
    }

    pub fn with_budget(&self, budget: Duration) -> Self {
        Self {
            deadline: Instant::now().checked_add(budget),
            ..self.clone()
        }
    }

    /// For inner work whose progress the caller reports in its own terms.
    pub fn silent(&self) -> Self {
        Self {
            listener: None,
            ..self.clone()
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work is cancelled or its deadline has passed.
    pub fn check(&self) -> Result<()> {
        let late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.cancelled.load(Ordering::Relaxed) {
            Err(Error::cancelled())
        } else {
            Ok(())
        }
    }

    pub fn report(&self, stage: &str, fraction: f64) {
        if let Some(listener) = &self.listener {
            listener(Progress {
                stage: stage.into(),
                fraction: fraction.clamp(0.0, 1.0),
            });
        }
    }
}
