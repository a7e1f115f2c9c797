//! From the labels of a column to a model's category.

use crate::numerics::data::{InputKind, Variable};
use crate::table::Table;

/// A label for each row, by its index.
#[derive(Default)]
pub(super) struct Labelled {
    pub labels: Vec<String>,
    /// None for a row that has no label.
    pub indices: Vec<Option<usize>>,
}

impl Labelled {
    /// In order of first appearance.
    pub fn of_column(table: &Table, column: usize) -> Self {
        let mut labels = Vec::new();
        let mut indices = vec![None; table.rows()];
        for (label, rows) in table.groups(column) {
            if !table.columns()[column].group_name(rows[0]).is_empty() {
                for &row in &rows {
                    indices[row] = Some(labels.len());
                }
                labels.push(label);
            }
        }
        Self { labels, indices }
    }

    /// The category of these rows, which has only their labels, and its value on each of them that has one.
    pub fn category(&self, name: &str, rows: impl Iterator<Item = usize>) -> (Variable, Vec<f64>) {
        let indices: Vec<usize> = rows.filter_map(|row| self.indices[row]).collect();
        let mut in_use = indices.clone();
        in_use.sort_unstable();
        in_use.dedup();
        let labels = in_use.iter().map(|&index| self.labels[index].clone());
        let variable = Variable {
            kind: InputKind::Category(labels.collect()),
            ..Variable::named(name)
        };
        let renumbered = |index: &usize| in_use.partition_point(|other| other < index) as f64;
        (variable, indices.iter().map(renumbered).collect())
    }
}
