//! A study of the rows that a fit holds.

use super::builder::Study;
use super::settings::Settings;
use crate::error::Result;
use crate::numerics::data::{Data, InputKind, Transform, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::math::column;
use crate::saved::Opened;
use crate::table::{Column, ReadOptions, Table};
use crate::text::printable;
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
            yerr: names.next(),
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

/// The inputs, y, and the error bars if there are any, in their own units.
fn columns_of(data: &Data) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, input) in data.inputs.iter().enumerate() {
        let values = natural(input, column(&data.x, index));
        push_column(&mut columns, input, values);
    }
    let output = &data.output;
    push_column(&mut columns, output, natural(output, &data.y));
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
    columns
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
