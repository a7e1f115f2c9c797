//! Grouping, sorting and searching rows.

use crate::parallel;
use crate::table::column::Column;
use crate::table::column::Kind;
use crate::table::frame::Table;
use crate::table::statistics::Levels;
use crate::text::composed;
use std::collections::HashMap;

/// The label of the group whose cells are missing.
pub(crate) const MISSING_LABEL: &str = "(missing)";
/// What numbers and dates are printed with, in lower case.
const VALUE_CHARACTERS: &str = "0123456789+-.:et";

impl Column {
    /// The `most` commonest of its levels, with numbers and dates in their own order. Plots mark groups in this order.
    pub(crate) fn ranked_levels(&self, levels: &Levels, most: usize) -> Vec<usize> {
        let mut chosen = levels.commonest(most);
        if self.kind() != Kind::Text {
            let value = |level: &usize| self.values()[levels.all()[*level].first_row];
            chosen.sort_by(|a, b| value(a).total_cmp(&value(b)));
        }
        chosen
    }

    /// Its labels in that order. None if it has more than `most`.
    pub(crate) fn ranked_labels(&self, most: usize) -> Option<Vec<String>> {
        let levels = self.levels(most)?;
        let label = |level: usize| self.group_name(levels.all()[level].first_row);
        Some(
            self.ranked_levels(&levels, most)
                .into_iter()
                .map(label)
                .collect(),
        )
    }
}

impl Table {
    /// The label and the rows for each value of a column, in order of first appearance.
    pub(crate) fn groups(&self, column: usize) -> Vec<(String, Vec<usize>)> {
        let column = &self.columns[column];
        let mut groups: Vec<(String, Vec<usize>)> = Vec::new();
        let mut index_of_label = HashMap::new();
        for row in 0..self.rows() {
            let mut label = column.group_name(row);
            if label.is_empty() {
                label.push_str(MISSING_LABEL);
            }
            if !index_of_label.contains_key(&label) {
                index_of_label.insert(label.clone(), groups.len());
                groups.push((label.clone(), Vec::new()));
            }
            let (_, rows) = &mut groups[index_of_label[&label]];
            rows.push(row);
        }
        groups
    }

    /// Every row, ordered by a column. Equal cells keep their order, and missing ones come last.
    pub(crate) fn sorted_rows(&self, column: usize, descending: bool) -> Vec<u32> {
        let column = &self.columns[column];
        let (mut rows, missing): (Vec<u32>, Vec<u32>) =
            (0..self.rows() as u32).partition(|&row| !column.is_missing(row as usize));
        parallel::sort_by(&mut rows, |&a, &b| {
            let order = column.compare_rows(a as usize, b as usize);
            if descending { order.reverse() } else { order }
        });
        rows.extend(missing);
        rows
    }

    /// The row and the column of the first cell that holds `text` in any case, among `rows`.
    pub(crate) fn find_cell(&self, text: &str, rows: &[usize]) -> Option<(usize, usize)> {
        let wanted = composed(text).to_lowercase();
        let could_be_value = wanted.chars().all(|c| VALUE_CHARACTERS.contains(c));
        let searched: Vec<usize> = (0..self.columns.len())
            .filter(|&column| could_be_value || self.columns[column].kind() == Kind::Text)
            .collect();
        parallel::find_first(rows.len(), |step| {
            let row = rows[step];
            let column = searched.iter().find(|&&column| {
                let cell = self.columns[column].cell(row);
                cell.to_lowercase().contains(&wanted)
            })?;
            Some((row, *column))
        })
    }
}
