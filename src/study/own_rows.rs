//! A study of the rows that a fit holds.

use super::builder::Study;
use super::settings::Settings;
use crate::error::Result;
use crate::numerics::data::Side;
use crate::numerics::data::{Data, InputKind, Transform, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::math::column;
use crate::saved::Opened;
use crate::table::{Censored, Limit};
use crate::table::{Column, ReadOptions, Table};
use crate::text::printable;
use crate::text::to_digits;
use std::sync::Arc;

impl Study {
    /// As [`Self::from_fit`], with what was chosen for its figure.
    pub(super) fn from_saved(opened: &Opened, source: &str) -> Result<Self> {
        let mut study = Self::from_fit(&opened.fit, source)?;
        study.settings.figure = opened.figure.clone();
        Ok(study)
    }

    /// A study of the rows that a fit holds, with its model and options.
    pub(crate) fn from_fit(fit: &Fit, source: &str) -> Result<Self> {
        let data = fit.given_rows();
        let options = fit.options();
        let table = Table::from_columns(source, columns_of(data))?;
        let table = table.of_saved_fit(data.provenance.clone());
        let mut names = table
            .columns()
            .iter()
            .map(|column| column.name().to_owned());
        let mut x: Vec<String> = names.by_ref().take(data.inputs.len()).collect();
        let group = data.named_group().map(|category| x.remove(category));
        let settings = Settings {
            source: source.into(),
            read: ReadOptions::default(),
            x: Some(x),
            group,
            y: names.next(),
            yerr: data.error_bars().and_then(|_| names.next()),
            xerr: names.next().filter(|_| data.has_x_errors()),
            log_x: data.inputs[0].transform == Transform::Log,
            log_y: data.output.transform == Transform::Log,
            model: fit.repeating_text(),
            method: options.method,
            solver: options.solver.name.into(),
            seed: options.seed,
            samples: options.samples,
            integrate: options.integrate,
            plug_in: options.plug_in,
            derived: fit.requests(),
            ..Settings::default()
        };
        Ok(Self::with(Arc::new(table), settings))
    }
}

/// The inputs, y, and any error bars in y, errors in x and trials, in their own units.
fn columns_of(data: &Data) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, input) in data.inputs.iter().enumerate() {
        let values = natural(input, column(&data.x, index));
        push_column(&mut columns, input, values);
    }
    let output = &data.output;
    let trials: Option<Vec<f64>> = data.kinds.iter().map(|kind| kind.trials()).collect();
    push_output(&mut columns, data, trials.as_deref());
    if let Some(mut sds) = data.error_bars() {
        for (sd, z) in sds.iter_mut().zip(&data.y) {
            *sd *= output.transform.inverse_derivative(*z);
        }
        let error_bars = Variable {
            name: format!("{} error", output.name),
            ..output.clone()
        };
        push_column(&mut columns, &error_bars, sds);
    }
    if let Some(name) = &data.provenance.xerr {
        push_column(&mut columns, &Variable::named(name), data.x_sds.clone());
    }
    if let Some((named, trials)) = data.provenance.trials.as_ref().zip(trials) {
        push_column(&mut columns, &Variable::named(&named.column), trials);
    }
    columns
}

/// As it was written: in words, as successes, or with limits.
fn push_output(columns: &mut Vec<Column>, data: &Data, trials: Option<&[f64]>) {
    let mut output = data.output.clone();
    let mut values = natural(&output, &data.y);
    if let Some(words) = &data.provenance.outcomes {
        output.kind = InputKind::Category(words[..].into());
    }
    for (value, trials) in values.iter_mut().zip(trials.unwrap_or_default()) {
        *value = to_digits(*value * trials, 13);
    }
    let mut censored = Censored::new();
    for (row, kind) in data.kinds.iter().enumerate() {
        let limit = match kind.side() {
            Some(Side::Below) => Limit::Below,
            Some(Side::Above) => Limit::Above,
            None => continue,
        };
        censored.insert(row, limit(std::mem::replace(&mut values[row], f64::NAN)));
    }
    push_column(columns, &output, values);
    let column = columns.pop().map(|column| column.with_censored(censored));
    columns.extend(column);
}

fn natural(variable: &Variable, values: &[f64]) -> Vec<f64> {
    values
        .iter()
        .map(|&value| variable.to_natural(value))
        .collect()
}

/// A table's names are distinct, and a fit's need not be: y may be called `row`, as the row number is.
fn push_column(columns: &mut Vec<Column>, variable: &Variable, values: Vec<f64>) {
    let mut name = printable(&variable.name).trim().to_owned();
    while name.is_empty() || columns.iter().any(|column| column.name() == name) {
        name.push('_');
    }
    let column = match variable.kind {
        InputKind::Real => Column::numbers(&name, values),
        InputKind::Time => Column::times(&name, values),
        InputKind::Category(_) => {
            Column::text(&name, values.iter().map(|&index| variable.show(index)))
        }
    };
    columns.push(match &variable.unit {
        Some(unit) => column.with_unit(unit),
        None => column,
    });
}
