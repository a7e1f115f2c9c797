//! From a table's columns to the rows that are fitted.

use super::builder::Study;
use super::roles::Roles;
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Observations, Points, Transform, Variable};
use crate::table::{Column, Kind, Table};
use crate::text::{counted, line_list};
use std::borrow::Cow;
use std::sync::Arc;

/// A variable, with its value on every row of the table, in its column's units.
struct Series<'a> {
    variable: Variable,
    values: Cow<'a, [f64]>,
}

/// The rows still in use, and why the others are not.
struct Selection<'a> {
    table: &'a Table,
    rows: Vec<usize>,
    reasons: Vec<String>,
}

impl Selection<'_> {
    fn drop_where(&mut self, why: &str, is_unusable: impl Fn(usize) -> bool) {
        let dropped = self.rows.extract_if(.., |row| is_unusable(*row));
        let lines: Vec<usize> = dropped.map(|row| self.table.line_of(row)).collect();
        if !lines.is_empty() {
            let count = counted(lines.len(), "row");
            let lines = line_list(&lines);
            self.reasons
                .push(format!("{count} left out because {why}: {lines}"));
        }
    }

    fn drop_unusable_values(&mut self, Series { variable, values }: &Series) {
        let name = &variable.name;
        self.drop_where(&format!("'{name}' is missing"), |row| {
            !values[row].is_finite()
        });
        if variable.transform == Transform::Log {
            let why = format!("'{name}' is not positive, so it has no logarithm");
            self.drop_where(&why, |row| values[row] <= 0.0);
        }
    }

    fn drop_unusable_error_bars(&mut self, error_bars: &Column) {
        let name = error_bars.name();
        let why = format!("the error bar '{name}' is zero, negative or missing");
        let sds = error_bars.values();
        self.drop_where(&why, |row| !sds[row].is_finite() || sds[row] <= 0.0);
    }
}

impl Study {
    /// The usable rows. They carry the warnings from reading and choosing them, with which every fit starts.
    pub(crate) fn data(&self) -> Result<Arc<Data>> {
        let roles = self.roles()?;
        let inputs = self.input_series(&roles)?;
        let output = self.series(Some(roles.y), self.settings.log_y);
        let error_bars = roles.yerr.map(|index| &self.table.columns()[index]);
        let all: Vec<&Series> = inputs.iter().chain([&output]).collect();

        let Selection { rows, reasons, .. } = self.usable_rows(&all, error_bars)?;
        self.check_added_rows(&all)?;

        let mut x = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            x.append(&mut self.model_values(input, index, &rows));
        }
        let y = self.model_values(&output, inputs.len(), &rows);
        let sds = error_bars.map(|column| model_error_bars(column, &rows, &output.variable, &y));
        let mut names: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
        names.resize(y.len(), Data::ADDED_ROW);

        let x = Points::from_vec(y.len(), inputs.len(), x);
        let inputs = inputs.into_iter().map(|input| input.variable).collect();
        let observations = Observations::readings(y, sds);
        let data = Data::new(inputs, output.variable, x, observations, names)?;
        let data = data.with_provenance(self.provenance(&roles.x));
        Ok(Arc::new(data.with_warnings(self.warnings(&roles, reasons))))
    }

    /// The rows that the filter, the exclusions and the group leave.
    pub(crate) fn chosen_rows(&self) -> Result<Vec<usize>> {
        let mut rows = match &self.group {
            Some(group) => group.to_vec(),
            None => (0..self.table.rows()).collect(),
        };
        if let Some(condition) = &self.settings.condition {
            let matches = self.table.matching(condition)?;
            rows.retain(|&row| matches[row]);
        }
        rows.retain(|&row| !self.is_excluded(row));
        Ok(rows)
    }

    /// The same, but there must be one.
    pub(crate) fn some_chosen_rows(&self) -> Result<Vec<usize>> {
        let rows = self.chosen_rows()?;
        if !rows.is_empty() {
            return Ok(rows);
        }
        Err(Error::data(self.none_chosen()))
    }

    /// Says that no row is chosen, and what the filtered columns do hold.
    pub(super) fn none_chosen(&self) -> Message {
        let mut why = String::from("the filter and the exclusions leave none");
        if let Some(condition) = &self.settings.condition {
            for values in self.table.values_tested(condition) {
                why += &format!("; {values}");
            }
        }
        let mut message = self.no_rows(&why);
        if self.settings.condition.is_some() {
            message = message.remedy(Remedy::Disable(Setting::Filter));
        }
        if !self.settings.excluded.is_empty() {
            message = message.remedy(Remedy::Disable(Setting::Exclusions));
        }
        message
    }

    pub(crate) fn is_excluded(&self, row: usize) -> bool {
        self.settings.excluded.contains(&self.table.line_of(row))
    }

    fn no_rows(&self, why: &str) -> Message {
        Message::new(format!("{} has no usable rows: {why}", self.table.name()))
    }

    /// None is the row number.
    fn series(&self, column: Option<usize>, log: bool) -> Series<'_> {
        let values = match column {
            Some(index) => Cow::Borrowed(self.table.columns()[index].values()),
            None => (1..=self.table.rows()).map(|row| row as f64).collect(),
        };
        Series {
            variable: self.variable(column, log),
            values,
        }
    }

    fn input_series(&self, roles: &Roles) -> Result<Vec<Series<'_>>> {
        let log = self.settings.log_x;
        if roles.x.is_empty() {
            return Ok(vec![self.series(None, log)]);
        }
        let mut inputs = Vec::new();
        for &column in &roles.x {
            let input = self.series(Some(column), log);
            if log && input.variable.is_time() {
                let name = &input.variable.name;
                let message =
                    Message::new(format!("'{name}' holds dates, which have no logarithm"));
                return Err(Error::unsupported(
                    message.remedy(Remedy::Disable(Setting::LogX)),
                ));
            }
            inputs.push(input);
        }
        Ok(inputs)
    }

    fn usable_rows(&self, all: &[&Series], error_bars: Option<&Column>) -> Result<Selection<'_>> {
        let mut selection = Selection {
            table: &self.table,
            rows: self.some_chosen_rows()?,
            reasons: Vec::new(),
        };
        for series in all {
            selection.drop_unusable_values(series);
        }
        if let Some(error_bars) = error_bars {
            selection.drop_unusable_error_bars(error_bars);
        }
        if selection.rows.is_empty() {
            return Err(Error::data(self.no_rows(&selection.reasons.join("; "))));
        }
        Ok(selection)
    }

    fn check_added_rows(&self, all: &[&Series]) -> Result<()> {
        let is_usable =
            |(value, series): (&f64, &&Series)| series.variable.to_model(*value).is_finite();
        for row in &self.settings.added {
            if row.len() != all.len() || !row.iter().zip(all).all(is_usable) {
                return Err(Error::usage(format!(
                    "a what-if row needs {} values, the inputs and then y, positive where logs are taken",
                    all.len()
                )));
            }
        }
        Ok(())
    }

    /// The table's values and then the what-if rows', of which this series is cell `index`, on the model's scale.
    fn model_values(&self, series: &Series, index: usize, rows: &[usize]) -> Vec<f64> {
        let read = rows.iter().map(|&row| series.values[row]);
        let added = self.settings.added.iter().map(|row| row[index]);
        read.chain(added)
            .map(|value| series.variable.to_model(value))
            .collect()
    }

    fn warnings(&self, roles: &Roles, reasons_dropped: Vec<String>) -> Vec<Warning> {
        let mut warnings = self.table.warnings().to_vec();
        for reason in reasons_dropped {
            warnings.push(Warning::new(WarningKind::RowsDropped, reason));
        }
        warnings.extend(
            self.doubt_roles(roles)
                .or_else(|| self.empty_last_column(roles)),
        );
        warnings.extend(self.doubt_choice_of_rows());
        if !self.settings.added.is_empty() {
            let rows = counted(self.settings.added.len(), "what-if row");
            let message = format!("the fit includes {rows} that the file does not hold");
            warnings.push(Warning::new(WarningKind::RowsAdded, message));
        }
        warnings
    }

    /// Exclusions and a filter that may not do what was meant.
    pub(super) fn doubt_choice_of_rows(&self) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(self.idle_exclusions());
        if let Some(condition) = &self.settings.condition {
            warnings.extend(self.table.doubt_labels(condition));
        }
        warnings
    }

    /// A failed export can leave the last column empty, and then another one becomes y.
    fn empty_last_column(&self, roles: &Roles) -> Option<Warning> {
        let last = self.table.columns()[..self.table.computed_columns().start].last()?;
        if last.kind() != Kind::Empty || self.settings.y.is_some() {
            return None;
        }
        let message = Message::new(format!(
            "the last column, '{}', is empty, so y is '{}'",
            last.name(),
            self.column_name(roles.y)
        ));
        Some(Warning::new(
            WarningKind::ColumnsGuessed,
            message.remedy(Remedy::Choose(Setting::Output)),
        ))
    }

    fn idle_exclusions(&self) -> Option<Warning> {
        let mut rows = 0..self.table.rows();
        if self.settings.excluded.is_empty() || rows.any(|row| self.is_excluded(row)) {
            return None;
        }
        let message = Message::new("nothing was left out, as no row is on the excluded lines")
            .when("counting the lines of the file from 1")
            .remedy(Remedy::Choose(Setting::Exclusions));
        Some(Warning::new(WarningKind::NothingExcluded, message))
    }
}

/// To first order, an error e in y is e / (dy/dz) in z = g(y). A what-if row takes the last row's error bar.
fn model_error_bars(column: &Column, rows: &[usize], output: &Variable, z: &[f64]) -> Vec<f64> {
    let last = rows.len() - 1;
    let error_bar = |index: usize| column.values()[rows[index.min(last)]];
    (0..z.len())
        .map(|index| error_bar(index) / output.transform.inverse_derivative(z[index]))
        .collect()
}
