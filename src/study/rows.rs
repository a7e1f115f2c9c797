//! From a table's columns to the rows that are fitted.

use super::builder::Study;
use super::categories::Labelled;
use super::counts::as_shares;
use super::outputs::COLUMN_CATEGORY;
use super::roles::Roles;
use super::selection::{Selection, Series};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Observations, Points, Provenance, Side, Trials, Variable};
use crate::numerics::math::stats::quantile;
use crate::table::{Column, Kind, Limit};
use crate::text::counted;
use std::borrow::Cow;
use std::sync::Arc;

/// The usable values of y, one column's after another's.
#[derive(Default)]
struct Readings {
    values: Vec<f64>,
    /// The table's row of each.
    rows: Vec<usize>,
    /// The index and the side of each that is a limit.
    limits: Vec<(usize, Side)>,
    /// The column of each, if there are several.
    columns: Labelled,
    /// Why the others were left out.
    reasons: Vec<String>,
}

impl Study {
    /// The usable rows. They carry the warnings from reading and choosing them, with which every fit starts.
    pub(crate) fn data(&self) -> Result<Arc<Data>> {
        let roles = self.roles()?;
        let series = self.input_series(&roles)?;
        let categories = Vec::from_iter(roles.categories().into_iter().map(|column| {
            (
                self.column_name(column),
                Labelled::of_column(&self.table, column),
            )
        }));
        let error_bars = roles.yerr.map(|index| &self.table.columns()[index]);
        let mut readings = self.readings(&roles, &series, &categories, error_bars)?;
        let trials = self.trials_of(&roles, &readings.rows)?;
        if let Some(trials) = &trials {
            as_shares(
                &mut readings.values,
                trials,
                self.table.columns()[roles.y].values(),
            );
        }
        let rows = || readings.rows.iter().copied();

        let mut columns: Vec<(Variable, Vec<f64>)> = Vec::new();
        for Series { variable, values } in series {
            columns.push((variable, rows().map(|row| values[row]).collect()));
        }
        if roles.is_wide() {
            columns.push((readings.columns).category(COLUMN_CATEGORY, 0..readings.rows.len()));
        }
        columns.extend((categories.iter()).map(|(name, labelled)| labelled.category(name, rows())));
        let provenance = self.provenance_of(&roles, trials.as_deref());
        let mut output = self.output_variable(&roles.outputs());
        output.unit = provenance.unit_of_share().or(output.unit);
        columns.push((output, readings.values));
        self.add_what_if_rows(&mut columns)?;

        let on_model_scale = |(variable, values): (Variable, Vec<f64>)| {
            let values = Vec::from_iter(values.into_iter().map(|value| variable.to_model(value)));
            (variable, values)
        };
        let (output, y) = on_model_scale(columns.pop().unwrap_or_default());
        let (inputs, x): (Vec<Variable>, Vec<Vec<f64>>) =
            columns.into_iter().map(on_model_scale).unzip();
        let count = y.len();
        let sds = error_bars.map(|column| model_error_bars(column, &readings.rows, &output, &y));
        let mut names: Vec<u32> = rows().map(|row| row as u32).collect();
        names.resize(count, Data::ADDED_ROW);

        let x = Points::from_vec(count, inputs.len(), x.concat());
        // A what-if row has the usual trials, and an exact x.
        let padded = |mut values: Vec<f64>, padding: f64| {
            values.resize(count, padding);
            values
        };
        let trials = trials
            .zip(provenance.trials.as_ref())
            .map(|(each, all)| padded(each, all.usual));
        let x_sds = roles
            .xerr
            .map(|column| padded(self.values_on(column, &readings.rows), 0.0));
        let observations = Observations::readings(y, sds)
            .with_limits(readings.limits)
            .with_trials(trials)
            .with_x_sds(x_sds);
        let data = Data::new(inputs, output, x, observations, names)?
            .with_provenance(Arc::new(provenance));
        Ok(Arc::new(
            data.with_warnings(self.warnings(&roles, readings.reasons)),
        ))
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

    /// A limit has its own value, and two words are 0 and 1.
    fn output_series(&self, index: usize, is_only_output: bool) -> Series<'_> {
        let column = &self.table.columns()[index];
        let mut series = self.series(Some(index), self.settings.log_y);
        for (&row, limit) in column.censored() {
            series.values.to_mut()[row] = limit.value();
        }
        if let Some(words) = column.outcomes().filter(|_| is_only_output) {
            let value = |row: usize| {
                words
                    .iter()
                    .position(|word| word.to_lowercase() == column.cell(row).to_lowercase())
                    .map_or(f64::NAN, |place| place as f64)
            };
            series.values = (0..self.table.rows()).map(value).collect();
        }
        series
    }

    pub(super) fn values_on(&self, column: usize, rows: &[usize]) -> Vec<f64> {
        let values = self.table.columns()[column].values();
        rows.iter().map(|&row| values[row]).collect()
    }

    fn provenance_of(&self, roles: &Roles, trials: Option<&[f64]>) -> Provenance {
        let named = |(column, trials): (usize, &[f64])| Trials {
            column: self.column_name(column),
            usual: quantile(&mut trials.to_vec(), 0.5).round(),
        };
        Provenance {
            outcomes: self.table.columns()[roles.y]
                .outcomes()
                .filter(|_| !roles.is_wide()),
            trials: roles.trials.zip(trials).map(named),
            xerr: roles.xerr.map(|column| self.column_name(column)),
            ..Arc::unwrap_or_clone(self.provenance(&[roles.x.clone(), roles.categories()].concat()))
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

    /// Those on the chosen rows that have every input. A bad cell costs only its own reading.
    fn readings(
        &self,
        roles: &Roles,
        inputs: &[Series],
        categories: &[(String, Labelled)],
        error_bars: Option<&Column>,
    ) -> Result<Readings> {
        let mut selection = Selection {
            table: &self.table,
            rows: self.some_chosen_rows()?,
            reasons: Vec::new(),
        };
        for series in inputs {
            selection.drop_unusable_values(series);
        }
        for (name, labelled) in categories {
            let why = format!("'{name}' is missing");
            selection.drop_where(&why, |row| labelled.indices[row].is_none());
        }

        if let Some(column) = roles.xerr {
            selection.drop_unusable_x_errors(&self.table.columns()[column]);
        }
        if let Some(column) = roles.trials {
            selection.drop_rows_without_trials(&self.table.columns()[column]);
        }
        let mut readings = Readings::default();
        let with_inputs = selection.rows.clone();
        for (index, column) in roles.outputs().into_iter().enumerate() {
            let output = self.output_series(column, !roles.is_wide());
            selection.rows.clone_from(&with_inputs);
            selection.drop_unusable_values(&output);
            if let Some(error_bars) = error_bars {
                selection.drop_unusable_error_bars(error_bars);
            }
            let censored = self.table.columns()[column].censored();
            for (index, row) in (readings.rows.len()..).zip(&selection.rows) {
                readings
                    .limits
                    .extend(censored.get(row).map(|&limit| (index, side_of(limit))));
            }
            readings
                .values
                .extend(selection.rows.iter().map(|&row| output.values[row]));
            readings.rows.extend(&selection.rows);
            if roles.is_wide() {
                readings
                    .columns
                    .indices
                    .resize(readings.rows.len(), Some(index));
                readings.columns.labels.push(output.variable.name);
            }
        }
        if readings.rows.is_empty() {
            return Err(Error::data(self.no_rows(&selection.reasons.join("; "))));
        }
        Ok(Readings {
            reasons: selection.reasons,
            ..readings
        })
    }

    /// `columns` are the inputs and then y, in their own units.
    fn add_what_if_rows(&self, columns: &mut [(Variable, Vec<f64>)]) -> Result<()> {
        let count = columns.len();
        let misshapen = || {
            Error::usage(format!(
                "a what-if row needs {count} values, the inputs and then y, positive where logs are taken"
            ))
        };
        for row in &self.settings.added {
            if row.len() != count {
                return Err(misshapen());
            }
            for (cell, (variable, values)) in row.iter().zip(&mut *columns) {
                let value = cell
                    .value(variable)
                    .map_err(|error| error.within("a what-if row"))?;
                if !variable.to_model(value).is_finite() {
                    return Err(misshapen());
                }
                values.push(value);
            }
        }
        Ok(())
    }

    fn warnings(&self, roles: &Roles, reasons_dropped: Vec<String>) -> Vec<Warning> {
        let mut warnings = self.table.warnings().to_vec();
        for &column in &self.other_outputs {
            warnings.retain(|warning| !self.table.columns()[column].warnings().contains(warning));
        }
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

fn side_of(limit: Limit) -> Side {
    match limit {
        Limit::Below(_) => Side::Below,
        Limit::Above(_) => Side::Above,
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
