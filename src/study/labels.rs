//! The groups that the labels of some points stand for.

use crate::numerics::data::{InputKind, Variable};
use crate::text::{composed, csv_safe, exact};
use std::collections::HashMap;

/// A category's labels, and after them those that the points bring, each of which is a new group.
pub(super) struct Labeller {
    labels: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Labeller {
    /// None unless it is a category. A label is also known as a sheet of predictions writes it.
    pub fn of(variable: &Variable) -> Option<Self> {
        let labels = variable.labels()?.to_vec();
        let written = labels.iter().map(|label| csv_safe(label).into_owned());
        let spellings = written.zip(0..).chain(labels.iter().cloned().zip(0..));
        Some(Self {
            indices: spellings.collect(),
            labels,
        })
    }

    pub fn count(&self) -> usize {
        self.labels.len()
    }

    /// A column of numbers forgets their spellings unless it needs them, so `2.50` also finds the label `2.5`.
    pub fn find(&self, label: &str) -> Option<usize> {
        let as_number = || self.indices.get(&exact(label.parse().ok()?));
        self.indices
            .get(&*composed(label))
            .or_else(as_number)
            .copied()
    }

    /// A label that is not found becomes a new group.
    pub fn index(&mut self, label: &str) -> usize {
        self.find(label).unwrap_or_else(|| {
            self.indices
                .insert(composed(label).into(), self.labels.len());
            self.labels.push(label.into());
            self.labels.len() - 1
        })
    }

    /// Gives the category the labels that were met.
    pub fn extend(self, category: &mut Variable) {
        category.kind = InputKind::Category(self.labels.into());
    }
}
