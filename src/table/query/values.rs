//! The values that a column holds.

use super::condition::{Condition, Operand};
use crate::table::column::{Column, Kind};
use crate::table::frame::Table;
use crate::text::{iso_time, name_list, written};

/// A message lists this many of a column's values.
const MOST_LISTED: usize = 12;

impl Column {
    /// A cell as a person would write it; empty where missing.
    pub(crate) fn label(&self, row: usize) -> String {
        match self.kind() {
            Kind::Number if !self.is_missing(row) && self.spellings().is_none() => {
                written(self.values()[row])
            }
            _ => self.cell(row),
        }
    }

    fn values_in_words(&self) -> String {
        let name = self.name();
        let most = if self.kind() == Kind::Text {
            usize::MAX
        } else {
            MOST_LISTED
        };
        let Some(levels) = self.levels(most) else {
            let show = if self.kind() == Kind::Datetime {
                iso_time
            } else {
                written
            };
            let ends = [self.summary().min, self.summary().max];
            let [min, max] = ends.map(|end| end.map(show).unwrap_or_default());
            return format!("'{name}' runs from {min} to {max}");
        };
        if levels.all().is_empty() {
            return format!("'{name}' is empty");
        }
        let label = |index: usize| self.label(levels.all()[index].first_row);
        let labels = Vec::from_iter(levels.commonest(usize::MAX).into_iter().map(label));
        let listed = name_list(labels.iter().map(String::as_str), MOST_LISTED);
        format!("'{name}' holds {listed}")
    }
}

impl Table {
    /// What each column that a condition tests does hold.
    pub(crate) fn values_tested(&self, condition: &str) -> Vec<String> {
        let mut operands = Vec::new();
        if let Ok(parsed) = Condition::parse(condition) {
            collect_operands(&parsed, &mut operands);
        }
        let named = |operand: &Operand| self.index_named(operand.text).ok().flatten();
        let mut tested = Vec::from_iter(operands.iter().filter_map(named));
        tested.sort_unstable();
        tested.dedup();
        let in_words = |index: usize| self.columns[index].values_in_words();
        tested.into_iter().map(in_words).collect()
    }
}

fn collect_operands<'a>(condition: &Condition<'a>, operands: &mut Vec<Operand<'a>>) {
    match condition {
        Condition::Any(parts) | Condition::All(parts) => {
            for part in parts {
                collect_operands(part, operands);
            }
        }
        Condition::Not(inside) => collect_operands(inside, operands),
        Condition::Comparison { left, right, .. } => operands.extend([*left, *right]),
    }
}
