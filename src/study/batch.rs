//! The same fit on each of several files, or on each group of a file's rows. One that fails does not stop the rest.

use super::builder::Study;
use super::fitting::Tested;
use super::settings::Settings;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::text::printable;
use std::collections::VecDeque;

/// Which fit of a batch this is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub file: String,
    pub group: Option<String>,
}

impl Label {
    pub fn of_file(file: &str) -> Self {
        Self {
            file: file.into(),
            group: None,
        }
    }

    /// The group, or else the file.
    pub fn name(&self) -> &str {
        self.group.as_ref().unwrap_or(&self.file)
    }

    /// Such as `runs.csv [north]`, safe to print.
    pub fn title(&self) -> String {
        match &self.group {
            Some(group) => printable(&format!("{} [{group}]", self.file)).into(),
            None => printable(&self.file).into(),
        }
    }
}

/// How one fit of a batch went.
pub struct Outcome {
    pub label: Label,
    pub result: Result<Tested>,
}

/// One fit that is still to be made.
pub struct Job {
    pub label: Label,
    study: Result<Study>,
    /// False if the file could not be read, and then the error names it.
    pub was_read: bool,
}

impl Job {
    /// `holdout` is the share of the rows that a back-test leaves out.
    pub fn run(self, holdout: Option<f64>, control: &Control) -> Outcome {
        Outcome {
            label: self.label,
            result: self
                .study
                .and_then(|study| study.fit_and_test(holdout, control)),
        }
    }
}

type Opener<'a> = Box<dyn Fn(&str) -> Result<Study> + Send + 'a>;

/// The jobs in order. A file is read only when its turn comes.
pub struct Batch<'a> {
    ready: VecDeque<Job>,
    unread: VecDeque<String>,
    open: Opener<'a>,
    /// The column that splits each file into groups.
    by: Option<String>,
}

impl<'a> Batch<'a> {
    /// One fit for each file, or for each group of each file.
    pub fn of_files(files: Vec<String>, by: Option<String>, open: Opener<'a>) -> Self {
        Self {
            ready: VecDeque::new(),
            unread: files.into(),
            open,
            by,
        }
    }

    /// One fit for each file, with these settings, less what they say of single rows.
    pub fn of_files_like(settings: &Settings, files: Vec<String>) -> Self {
        let mut shared = settings.clone();
        shared.excluded.clear();
        shared.added.clear();
        let open = move |file: &str| {
            Study::open(Settings {
                source: file.into(),
                ..shared.clone()
            })
        };
        Self::of_files(files, None, Box::new(open))
    }

    /// One fit for each value of the column `by`.
    pub fn of_groups(study: &Study, by: &str) -> Result<Self> {
        let mut batch = Self::of_files_like(&study.settings, Vec::new());
        batch.ready = group_jobs(study, by)?;
        Ok(batch)
    }

    /// A file that is not yet read counts as one fit.
    pub fn remaining(&self) -> usize {
        self.ready.len() + self.unread.len()
    }

    /// Makes every fit, and reports progress by their count. It fails only if it is cancelled.
    pub fn run(mut self, control: &Control, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        let mut done = 0;
        while let Some(job) = self.next() {
            let total = done + 1 + self.remaining();
            control.report(job.label.name(), done as f64 / total as f64);
            let outcome = job.run(None, &control.silent());
            control.check()?;
            deliver(outcome);
            done += 1;
        }
        Ok(())
    }

    fn jobs_of(&self, file: &str) -> VecDeque<Job> {
        let opened = (self.open)(file);
        let was_read = opened.is_ok();
        let study = match (opened, &self.by) {
            (Ok(study), Some(by)) => match group_jobs(&study, by) {
                Ok(jobs) => return jobs,
                Err(error) => Err(error),
            },
            (opened, _) => opened,
        };
        VecDeque::from([Job {
            label: Label::of_file(file),
            study,
            was_read,
        }])
    }
}

impl Iterator for Batch<'_> {
    type Item = Job;

    fn next(&mut self) -> Option<Job> {
        while self.ready.is_empty() {
            let file = self.unread.pop_front()?;
            self.ready = self.jobs_of(&file);
        }
        self.ready.pop_front()
    }
}

/// Every group has the same x and y. A group with none of the chosen rows is left out.
fn group_jobs(study: &Study, by: &str) -> Result<VecDeque<Job>> {
    let column = study.table.find(by)?;
    let roles = study.roles_without(&[column])?;
    let inputs = roles.x.iter().map(|&input| study.column_name(input));
    let whole = study.clone().x(inputs).y(study.column_name(roles.y));
    let chosen = study.some_chosen_rows()?;

    let mut jobs = VecDeque::new();
    for (group, rows) in study.table.groups(column) {
        if !rows.iter().any(|row| chosen.binary_search(row).is_ok()) {
            continue;
        }
        jobs.push_back(Job {
            label: Label {
                file: study.settings.source.clone(),
                group: Some(group),
            },
            study: Ok(Study {
                group: Some(rows.into()),
                ..whole.clone()
            }),
            was_read: true,
        });
    }
    Ok(jobs)
}
