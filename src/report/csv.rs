//! Predictions and draws as CSV.

use crate::error::Result;
use crate::numerics::data::{Points, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::math::Matrix;
use crate::study::{INPUT_SUFFIX, PREDICTION_COLUMNS};
use crate::table::csv_safe;
use crate::text::{exact, iso_time};
use std::io::{self, Write};

/// Points with named results beside them.
pub struct Sheet<'a> {
    inputs: &'a [Variable],
    points: &'a Points,
    names: Vec<String>,
    values: Matrix,
}

impl<'a> Sheet<'a> {
    /// With `components`, each also gets its mean and sd; component 0 is the mean function.
    pub fn of_predictions(fit: &'a Fit, points: &'a Points, level: f64, components: bool) -> Result<Self> {
        let predictions = fit.predict_at(points, level)?;
        let fields = |i: usize, j: usize| {
            let said = &predictions[i];
            [said.mean, said.sd_f, said.sd_y, said.lower_f, said.upper_f, said.lower_y, said.upper_y][j]
        };
        let mut names: Vec<String> = PREDICTION_COLUMNS.map(String::from).into();
        let mut values = Matrix::from_fn(points.nrows(), names.len(), fields);
        for (k, (means, sds)) in
            if components { fit.component_bands(points)? } else { Vec::new() }.into_iter().enumerate()
        {
            names.extend([format!("component_{k}"), format!("component_{k}_sd")]);
            values.extend([means, sds].concat());
        }
        Ok(Self { inputs: &fit.data.inputs, points, names, values })
    }

    pub fn of_draws(inputs: &'a [Variable], points: &'a Points, draws: Matrix) -> Self {
        Self { inputs, points, names: (1..=draws.ncols()).map(|k| format!("sample_{k}")).collect(), values: draws }
    }

    fn header(&self) -> Vec<String> {
        let mut header: Vec<String> = Vec::new();
        for input in self.inputs {
            let mut name = csv_safe(&input.name).into_owned();
            while self.names.contains(&name) || header.contains(&name) {
                name += INPUT_SUFFIX;
            }
            header.push(name);
        }
        [header, self.names.clone()].concat()
    }

    /// A value that is not known is an empty cell.
    fn row(&self, i: usize) -> impl Iterator<Item = String> {
        let place = move |(j, input): (usize, &Variable)| {
            if input.time { iso_time(self.points[(i, j)]) } else { exact(self.points[(i, j)]) }
        };
        let result =
            move |j: usize| Some(self.values[(i, j)]).filter(|value| value.is_finite()).map_or(String::new(), exact);
        self.inputs.iter().enumerate().map(place).chain((0..self.names.len()).map(result))
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let rows = writer
            .write_record(self.header())
            .and_then(|()| (0..self.points.nrows()).try_for_each(|i| writer.write_record(self.row(i))));
        match rows.map_err(csv::Error::into_kind) {
            Err(csv::ErrorKind::Io(error)) => Err(error),
            _ => writer.flush(),
        }
    }

    /// One list for each column.
    pub fn json(&self) -> serde_json::Value {
        let inputs = self.inputs.iter().enumerate().map(|(j, input)| {
            self.points
                .column(j)
                .iter()
                .map(|value| if input.time { iso_time(*value).into() } else { serde_json::json!(value) })
                .collect()
        });
        let results = self.values.column_iter().map(|values| values.iter().copied().collect::<serde_json::Value>());
        self.header().into_iter().zip(inputs.chain(results)).collect::<serde_json::Value>()
    }
}
