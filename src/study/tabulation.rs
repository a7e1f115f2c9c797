//! Results with a row for each fit of a batch, or for each group of a joint fit.

use super::batch::{LABEL_JOINT, Label, Outcome};
use crate::error::{Error, Warning};
use crate::numerics::fit::{Fit, GroupSummary, GroupValue};

#[derive(Clone, Debug)]
pub struct Tabulated {
    pub label: Label,
    /// The index of its fit among those that were tabulated.
    pub fit: usize,
    pub summary: Result<GroupSummary, Error>,
    pub warnings: Vec<Warning>,
}

impl Tabulated {
    pub fn value(&self, name: &str) -> Option<&GroupValue> {
        let values = &self.summary.as_ref().ok()?.values;
        values.iter().find(|value| value.name == name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tabulation {
    pub rows: Vec<Tabulated>,
    fits: usize,
}

impl Tabulation {
    pub fn is_of_one_fit(&self) -> bool {
        self.fits == 1
    }

    pub fn of_fit(label: &Label, fit: &Fit) -> Self {
        let mut tabulation = Self::default();
        tabulation.add(label, Ok(fit));
        tabulation
    }

    pub fn of_outcomes<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut tabulation = Self::default();
        for Outcome { label, result } in outcomes {
            tabulation.add(label, result.as_ref().map(|tested| &tested.fit));
        }
        tabulation
    }

    pub fn add(&mut self, label: &Label, result: Result<&Fit, &Error>) {
        let row = |label, summary| Tabulated {
            label,
            fit: self.fits,
            summary,
            warnings: result.map_or(Vec::new(), |fit| fit.warnings().to_vec()),
        };
        match result.map(|fit| (fit, fit.main_category())) {
            Err(error) => self.rows.push(row(label.clone(), Err(error.clone()))),
            Ok((fit, None)) => self.rows.push(row(label.clone(), Ok(fit.summary_of_all()))),
            Ok((fit, Some(category))) => {
                for summary in fit.group_summaries(category) {
                    let own = fit.data().inputs[category].show(summary.group as f64);
                    let labels = Vec::from_iter(label.group.clone().into_iter().chain([own]));
                    let label = Label {
                        file: label.file.clone(),
                        group: Some(labels.join(LABEL_JOINT)),
                    };
                    self.rows.push(row(label, Ok(summary)));
                }
            }
        }
        self.fits += 1;
    }

    /// Of every value that some row has, in order of first appearance.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        let summaries = self.rows.iter().filter_map(|row| row.summary.as_ref().ok());
        for value in summaries.flat_map(|summary| &summary.values) {
            if !names.contains(&value.name.as_str()) {
                names.push(&value.name);
            }
        }
        names
    }
}
