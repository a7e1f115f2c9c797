//! The one long job that the user is waiting for: a fit, a search, or a task.

use super::event::{Event, JobId, Post, Product, Report};
use super::threads::{Worker, contained, lock};
use crate::error::Result;
use crate::numerics::control::{Control, Progress};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Progress is shown no sooner and no more often than this, to spare a slow link.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(120);

pub type JobWork = Box<dyn FnOnce(&Control, &Reporter) -> Result<Product> + Send>;

pub struct Job {
    id: JobId,
    control: Control,
    pub title: String,
    pub progress: Option<Progress>,
}

pub struct Jobs {
    worker: Worker,
    post: Post,
    latest: JobId,
    running: Option<Job>,
}

impl Jobs {
    pub fn new(post: Post) -> Self {
        Self {
            worker: Worker::default(),
            post,
            latest: 0,
            running: None,
        }
    }

    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref()
    }

    /// None if that job has been cancelled or replaced, so that its reports are late.
    pub fn find(&mut self, id: JobId) -> Option<&mut Job> {
        self.running.as_mut().filter(|job| job.id == id)
    }

    /// Forgets the running job, and tells it to stop if it has not.
    pub fn end(&mut self) {
        if let Some(job) = self.running.take() {
            job.control.cancel();
        }
    }

    /// Runs `work` in place of the running job.
    pub fn start(&mut self, title: &str, work: JobWork) {
        self.end();
        self.latest += 1;
        let reporter = Reporter {
            post: self.post.clone(),
            id: self.latest,
        };
        let control = reporter.control();
        self.running = Some(Job {
            id: self.latest,
            control: control.clone(),
            title: title.into(),
            progress: None,
        });
        self.worker.submit(Box::new(move || {
            let product = contained(|| work(&control, &reporter));
            reporter.send(Report::Ended(product));
        }));
    }
}

/// A running job's way back to the app.
#[derive(Clone)]
pub struct Reporter {
    post: Post,
    id: JobId,
}

impl Reporter {
    pub fn send(&self, report: Report) {
        self.post.send(Event::Job(self.id, report));
    }

    /// A new control, whose progress is reported.
    fn control(&self) -> Control {
        let reporter = self.clone();
        let last_sent = Mutex::new(Instant::now());
        Control::default().with_listener(move |progress| {
            let mut last_sent = lock(&last_sent);
            if last_sent.elapsed() >= PROGRESS_INTERVAL {
                *last_sent = Instant::now();
                reporter.send(Report::Progress(progress));
            }
        })
    }
}
