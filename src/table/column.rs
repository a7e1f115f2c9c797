//! One named, typed column.

use super::{Summary, cell::Cells, summary};
use crate::text;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, sync::OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Number,
    Datetime,
    Text,
    Empty,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    unit: Option<String>,
    kind: Kind,
    values: Vec<f64>,
    /// Filled only for text.
    cells: Cells,
    summary: OnceLock<Summary>,
}

impl Column {
    pub(super) fn new(
        name: String,
        unit: Option<String>,
        kind: Kind,
        values: Vec<f64>,
        cells: Cells,
    ) -> Self {
        Self {
            name,
            unit,
            kind,
            values,
            cells,
            summary: OnceLock::new(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// From the cells, a row of units, or brackets at the end of the name.
    pub(crate) fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// NaN where missing; seconds since 1970 UTC for dates; empty for text.
    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    /// A cell that is safe to print; empty where missing.
    pub(crate) fn cell(&self, row: usize) -> String {
        match self.kind {
            _ if self.is_missing(row) => String::new(),
            Kind::Text => text::printable(self.text(row)).into(),
            Kind::Datetime => text::iso_time(self.values[row]),
            Kind::Number | Kind::Empty => text::exact(self.values[row]),
        }
    }

    pub(crate) fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| match self.kind {
            Kind::Text => Summary {
                missing: self.cells.iter().filter(|cell| cell.is_empty()).count(),
                ..Summary::default()
            },
            _ => Summary::of(&self.values),
        })
    }

    /// Pearson's correlation over the rows that have both values.
    pub(crate) fn correlation(&self, other: &Column) -> Option<f64> {
        summary::correlation(
            &self.values,
            &other.values,
            [self.summary(), other.summary()],
        )
    }

    pub(super) fn with_rows(&self, rows: &[usize]) -> Self {
        let mut cells = Cells::default();
        rows.iter()
            .filter(|_| self.kind == Kind::Text)
            .for_each(|&row| cells.push(self.text(row)));
        let values = rows
            .iter()
            .filter_map(|&row| self.values.get(row).copied())
            .collect();
        Self::new(
            self.name.clone(),
            self.unit.clone(),
            self.kind,
            values,
            cells,
        )
    }

    pub(super) fn text(&self, row: usize) -> &str {
        self.cells.get(row)
    }

    pub(super) fn is_missing(&self, row: usize) -> bool {
        if self.kind == Kind::Text {
            self.text(row).is_empty()
        } else {
            self.values[row].is_nan()
        }
    }

    pub(super) fn compare_rows(&self, a: usize, b: usize) -> Ordering {
        let folded = |row| self.text(row).chars().flat_map(char::to_lowercase);
        if self.kind == Kind::Text {
            folded(a).cmp(folded(b))
        } else {
            self.values[a].total_cmp(&self.values[b])
        }
    }
}
