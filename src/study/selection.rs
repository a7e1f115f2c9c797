//! Which rows can be used, and why the others cannot.

use crate::numerics::data::{Transform, Variable};
use crate::table::{Column, Table};
use crate::text::{counted, line_list};
use std::borrow::Cow;

/// A variable, with its value on every row of the table, in its column's units.
pub(super) struct Series<'a> {
    pub variable: Variable,
    pub values: Cow<'a, [f64]>,
}

/// The rows still in use, and why the others are not.
pub(super) struct Selection<'a> {
    pub table: &'a Table,
    pub rows: Vec<usize>,
    pub reasons: Vec<String>,
}

impl Selection<'_> {
    pub fn drop_where(&mut self, why: &str, is_unusable: impl Fn(usize) -> bool) {
        let dropped = self.rows.extract_if(.., |row| is_unusable(*row));
        let lines: Vec<usize> = dropped.map(|row| self.table.line_of(row)).collect();
        if !lines.is_empty() {
            let count = counted(lines.len(), "row");
            let lines = line_list(&lines);
            self.reasons
                .push(format!("{count} left out because {why}: {lines}"));
        }
    }

    pub fn drop_unusable_values(&mut self, Series { variable, values }: &Series) {
        let name = &variable.name;
        self.drop_where(&format!("'{name}' is missing"), |row| {
            !values.get(row).is_some_and(|value| value.is_finite())
        });
        if variable.transform == Transform::Log {
            let why = format!("'{name}' is not positive, so it has no logarithm");
            self.drop_where(&why, |row| values[row] <= 0.0);
        }
    }

    /// An error of 0 says that the row's x is exact.
    pub fn drop_unusable_x_errors(&mut self, errors: &Column) {
        let why = format!(
            "the error in x, '{}', is negative or missing",
            errors.name()
        );
        self.drop_where(&why, |row| {
            !(0.0..f64::INFINITY).contains(&errors.values()[row])
        });
    }

    pub fn drop_rows_without_trials(&mut self, trials: &Column) {
        let why = format!("the trials, '{}', are 0 or missing", trials.name());
        self.drop_where(&why, |row| {
            trials.values()[row].is_nan() || trials.values()[row] == 0.0
        });
    }

    pub fn drop_unusable_error_bars(&mut self, error_bars: &Column) {
        let name = error_bars.name();
        let why = format!("the error bar '{name}' is zero, negative or missing");
        let sds = error_bars.values();
        self.drop_where(&why, |row| !sds[row].is_finite() || sds[row] <= 0.0);
    }
}
