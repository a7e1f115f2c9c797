//! The same fit on each of several files, or on each group of a file's rows. One that fails does not stop the rest.

use super::builder::Study;
use super::fitting::Tested;
use super::settings::Settings;
use super::values::Cell;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Pooled;
use crate::numerics::model::{Model, Style};
use crate::text::printable;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

/// Stands between the labels of a group within a group.
pub(super) const LABEL_JOINT: &str = " / ";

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
    /// Of the file, if this is one of its groups.
    whole: Option<Arc<Whole>>,
    /// False if the file could not be read, and then the error names it.
    pub was_read: bool,
}

impl Job {
    /// `holdout` is the share of the rows that a back-test leaves out.
    pub fn run(self, holdout: Option<f64>, control: &Control) -> Outcome {
        let fit = |mut study: Study| {
            if let Some(whole) = &self.whole {
                study.settings.model = whole.model_for(&study, control)?;
            }
            study.fit_and_test(holdout, control)
        };
        Outcome {
            result: self.study.and_then(fit),
            label: self.label,
        }
    }
}

/// All the groups of a file. Their pooled fit is made when the first of them needs it.
struct Whole {
    study: Study,
    pooled: OnceLock<Option<Pooled>>,
}

impl Whole {
    /// The text of the model for one group, started so that its parameters have the roles that they have in the rest.
    fn model_for(&self, part: &Study, control: &Control) -> Result<String> {
        let text = &part.settings.model;
        if part.settings.leaves_a_choice() {
            return Ok(text.clone());
        }
        let data = part.data()?;
        let model = Model::parse(text, &data)?;
        let pooled = self.pooled.get_or_init(|| {
            let all = self.study.data().ok()?;
            Pooled::of(&Model::parse(text, &all).ok()?, &all, control).ok()?
        });
        match pooled {
            Some(pooled) => Ok(pooled.started(&model, &data, control)?.text(Style::Written)),
            None => Ok(text.clone()),
        }
    }
}

pub type Opener<'a> = Box<dyn Fn(&str) -> Result<Study> + Send + 'a>;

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

    /// One fit for each value of the column `by`, and for each of several y columns.
    pub fn of_groups(study: &Study, by: Option<&str>) -> Result<Self> {
        let mut batch = Self::of_files_like(&study.settings, Vec::new());
        batch.ready = group_jobs(study, by)?;
        Ok(batch)
    }

    /// The jobs of the next file.
    pub fn next_file(&mut self) -> Option<Vec<Job>> {
        let file = self.unread.pop_front()?;
        Some(self.jobs_of(&file).into())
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
        let jobs = opened.and_then(|study| group_jobs(&study, self.by.as_deref()));
        jobs.unwrap_or_else(|error| {
            VecDeque::from([Job {
                label: Label::of_file(file),
                study: Err(error),
                whole: None,
                was_read,
            }])
        })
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

impl Study {
    /// Whether it has several y columns that are not to be fitted together.
    pub(crate) fn has_separate_outputs(&self) -> bool {
        let group = self.settings.group.as_deref();
        let is_joint = group.is_some_and(|group| self.is_column_category(group));
        !is_joint && self.roles().is_ok_and(|roles| roles.is_wide())
    }

    /// One for each value of a column that the chosen rows have.
    fn split_by(&self, column: usize) -> Result<Vec<Part>> {
        let chosen = self.some_chosen_rows()?;
        let mut groups = self.table.groups(column);
        groups.retain(|(_, rows)| rows.iter().any(|row| chosen.binary_search(row).is_ok()));
        let part = |(label, rows): (String, Vec<usize>)| Part {
            labels: vec![label],
            study: Self {
                group: Some(rows.into()),
                ..self.clone()
            },
        };
        Ok(groups.into_iter().map(part).collect())
    }
}

/// Some of a study, with the labels that say which.
struct Part {
    labels: Vec<String>,
    study: Study,
}

impl Part {
    fn split_by_outputs(self, outputs: &[usize]) -> Vec<Self> {
        let of_column = |&column: &usize| {
            let name = self.study.column_name(column);
            Self {
                labels: [&self.labels[..], std::slice::from_ref(&name)].concat(),
                study: Study {
                    other_outputs: outputs.iter().copied().filter(|&it| it != column).collect(),
                    ..self.study.clone().y(name)
                },
            }
        };
        outputs.iter().map(of_column).collect()
    }

    /// A what-if row with one of these labels is this part's, less that label. One with no label is every part's.
    fn keep_own_what_if_rows(&mut self, cells_in_row: usize) {
        let is_own_label = |cell: &Cell| matches!(cell, Cell::Text(it) if self.labels.contains(it));
        let added = &mut self.study.settings.added;
        for row in added.iter_mut().filter(|row| row.len() > cells_in_row) {
            row.retain(|cell| !is_own_label(cell));
        }
        added.retain(|row| row.len() <= cells_in_row);
    }
}

/// A job for each group of rows, and within that for each of several y columns; or else one for the whole.
/// All have the same inputs.
fn group_jobs(study: &Study, by: Option<&str>) -> Result<VecDeque<Job>> {
    let mut all = study.clone();
    all.settings
        .group
        .take_if(|group| Some(group.as_str()) == by);
    let by = study.named_column(by.filter(|name| !study.is_column_category(name)))?;
    let mut parts = vec![Part {
        labels: Vec::new(),
        study: all.clone(),
    }];
    if by.is_some() || all.has_separate_outputs() {
        let roles = all.roles_without(by.as_slice())?;
        study.name_roles(&mut all.settings, &roles);
        parts[0].study = all.clone();
        if let Some(by) = by {
            parts = all.split_by(by)?;
        }
        let mut cells_in_row = roles.x.len().max(1) + roles.categories().len() + 1;
        if all.has_separate_outputs() {
            let split = |part: Part| part.split_by_outputs(&roles.outputs());
            parts = parts.into_iter().flat_map(split).collect();
        } else {
            cells_in_row += usize::from(roles.is_wide());
        }
        for part in &mut parts {
            part.keep_own_what_if_rows(cells_in_row);
        }
    }

    all.settings.added.clear();
    let whole = Arc::new(Whole {
        study: all,
        pooled: OnceLock::new(),
    });
    let whole = (parts.len() > 1).then_some(whole);
    let job = |part: Part| Job {
        label: Label {
            file: study.settings.source.clone(),
            group: (!part.labels.is_empty()).then(|| part.labels.join(LABEL_JOINT)),
        },
        study: Ok(part.study),
        whole: whole.clone(),
        was_read: true,
    };
    Ok(parts.into_iter().map(job).collect())
}
