//! The one long job that the user is waiting for: a load, a fit or a search.

use super::app::App;
use super::event::Post;
use super::worker::{Worker, contained, lock};
use crate::Result;
use crate::numerics::control::{Control, Progress};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Progress is shown no sooner and no more often than this, to spare a slow link.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(120);

/// What a job is for, which decides what may replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It makes the fit, so a change to the study ends it.
    Fit,
    /// A fit at values set by hand. The next step waits for it, or a held key would never show a result.
    Step,
    /// Stopping it delivers the best that it has found.
    Search,
    Other,
}

pub struct Job {
    pub purpose: Purpose,
    pub title: String,
    pub progress: Option<Progress>,
    pub control: Control,
    /// Results of generations before this one are late, and dropped.
    first: u64,
}

#[derive(Default)]
pub struct Jobs {
    worker: Worker,
    generation: u64,
    pub current: Option<Job>,
    /// The revision of the study that the latest fit was started for.
    pub revision: u64,
}

impl Jobs {
    pub fn cancel(&mut self) {
        if let Some(job) = self.current.take() {
            job.control.cancel();
        }
    }

    pub fn purpose(&self) -> Option<Purpose> {
        self.current.as_ref().map(|job| job.purpose)
    }
}

/// A running job's way back to the screens.
#[derive(Clone)]
pub struct Line {
    post: Post,
    generation: u64,
}

impl Line {
    /// Makes `change`, unless the job has been replaced by then.
    pub fn send(&self, change: impl FnOnce(&mut App) + Send + 'static) {
        let generation = self.generation;
        self.post.call(move |app| {
            if app
                .jobs
                .current
                .as_ref()
                .is_some_and(|job| generation >= job.first)
            {
                change(app);
            }
        });
    }

    fn reporting(&self, control: Control) -> Control {
        let (line, last) = (self.clone(), Mutex::new(Instant::now()));
        control.with_listener(move |progress| {
            let mut last = lock(&last);
            if last.elapsed() >= PROGRESS_INTERVAL {
                *last = Instant::now();
                line.send(|app| {
                    app.jobs
                        .current
                        .iter_mut()
                        .zip([progress])
                        .for_each(|(job, now)| job.progress = Some(now))
                });
            }
        })
    }
}

impl App {
    /// Runs work that leaves the fit alone. Its error is a message.
    pub fn run_aside<T: Send + 'static>(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut App, T) -> Result<()> + Send + 'static,
    ) {
        self.start(
            Purpose::Other,
            title,
            |control, _| work(control),
            |app, outcome| finish(app, outcome?),
        );
    }

    /// Runs `work` in place of the current job, then gives its outcome to `finish`.
    pub fn start<T: Send + 'static>(
        &mut self,
        purpose: Purpose,
        title: impl Into<String>,
        work: impl FnOnce(&Control, &Line) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut App, Result<T>) -> Result<()> + Send + 'static,
    ) {
        self.results_screen.tried.leaders.clear();
        let jobs = &mut self.jobs;
        jobs.generation += 1;
        if (purpose, jobs.purpose()) != (Purpose::Step, Some(Purpose::Step)) {
            jobs.cancel();
        }
        let (generation, title) = (jobs.generation, title.into());
        let fresh = Job {
            purpose,
            title,
            progress: None,
            control: Control::default(),
            first: generation,
        };
        let line = Line {
            post: self.post.clone(),
            generation,
        };
        let control = line.reporting(jobs.current.get_or_insert(fresh).control.clone());
        jobs.worker.submit(move || {
            let outcome = contained(|| work(&control, &line));
            line.send(move |app| {
                if app.jobs.generation == generation {
                    app.jobs.current = None;
                }
                app.attempt(|app| finish(app, outcome));
            });
        });
    }
}
