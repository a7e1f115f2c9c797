//! From a saved fit back to a study.

use super::{Settings, Study};
use crate::error::{Error, Result};
use crate::numerics::data::Transform;
use crate::numerics::data::Variable;
use crate::numerics::fit::Fit;
use crate::table::{ReadOptions, Table};
use crate::text::{exact, iso_time};
use std::sync::Arc;

impl Study {
    /// A study of the rows that a saved fit holds, with its model and options.
    pub(crate) fn from_fit(fit: &Fit, source: &str) -> Result<Self> {
        let (data, options) = (fit.data(), fit.options());
        let bars = data.error_bars().map(|_| Variable {
            name: format!("{} error", data.output.name),
            ..data.output.clone()
        });
        let variables: Vec<&Variable> = data
            .inputs
            .iter()
            .chain([&data.output])
            .chain(&bars)
            .collect();
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(Vec::new());
        let has_units = variables.iter().any(|variable| variable.unit.is_some());
        let names = variables
            .iter()
            .map(|variable| variable.name.clone())
            .collect();
        let units = has_units.then(|| {
            variables
                .iter()
                .map(|variable| variable.unit.clone().unwrap_or_default())
                .collect()
        });
        let row = |i: usize| -> Vec<String> {
            let (y, cell) = (
                data.output.to_natural(data.y[i]),
                |input: &Variable, value: f64| {
                    if input.is_time() {
                        iso_time(value)
                    } else {
                        exact(value)
                    }
                },
            );
            let bar = data.error_bars().map(|errors| {
                errors[i]
                    * if (data.output.transform == Transform::Log) {
                        y
                    } else {
                        1.0
                    }
            });
            let inputs = data
                .inputs
                .iter()
                .enumerate()
                .map(|(j, input)| cell(input, input.to_natural(data.x[(i, j)])));
            inputs
                .chain([y].into_iter().chain(bar).map(exact))
                .collect()
        };
        let written = [names]
            .into_iter()
            .chain(units)
            .chain((0..data.len()).map(row))
            .try_for_each(|cells| writer.write_record(cells));
        let bytes = written
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .ok_or_else(|| Error::failed("the saved rows do not form a table"))?;
        let mut read = ReadOptions::default();
        for (flag, value) in [
            ("delimiter", ","),
            ("decimal", "."),
            ("comment", "none"),
            ("header", "1"),
            ("units", if has_units { "2" } else { "none" }),
        ] {
            read.set(flag, value)?;
        }
        let table = Table::from_bytes(source, &bytes, &read)?;
        let name = |index: usize| {
            table
                .columns()
                .get(index)
                .map(|column| column.name().to_owned())
        };
        let settings = Settings {
            source: source.into(),
            x: (0..data.inputs.len()).map(name).collect(),
            y: name(data.inputs.len()),
            yerr: bars.and(name(data.inputs.len() + 1)),
            log_x: (data.inputs[0].transform == Transform::Log),
            log_y: (data.output.transform == Transform::Log),
            model: fit.model_free(),
            method: options.method,
            solver: options.solver.name.into(),
            seed: options.seed,
            samples: options.samples,
            integrate: options.integrate,
            ..Settings::default()
        };
        Ok(Self::with(Arc::new(table), settings))
    }
}
