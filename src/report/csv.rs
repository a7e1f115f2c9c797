//! Predictions and draws as CSV or JSON.

use super::fit::json_line;
use crate::error::{Result, Warning};
use crate::numerics::data::{Points, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::math::{Matrix, column};
use crate::study::{INPUT_SUFFIX, PREDICTION_COLUMNS};
use crate::table::csv_safe;
use crate::text::{exact, iso_time};
use rayon::prelude::*;
use serde::Serializer;
use std::io::{self, Write};
use std::ops::Range;

/// Points with named results beside them.
pub struct Sheet<'a> {
    inputs: &'a [Variable],
    points: &'a Points,
    names: Vec<String>,
    values: Matrix,
}

impl<'a> Sheet<'a> {
    /// With `components`, each also gets its mean and sd; component 0 is the mean function.
    pub fn of_predictions(
        fit: &'a Fit,
        points: &'a Points,
        level: f64,
        components: bool,
    ) -> Result<Self> {
        let predictions = fit.predictor().predict_at(points, level)?;
        let fields = |i: usize, j: usize| {
            let said = &predictions[i];
            [
                said.mean,
                said.sd_f,
                said.sd_y,
                said.lower_f,
                said.upper_f,
                said.lower_y,
                said.upper_y,
            ][j]
        };
        let mut names: Vec<String> = PREDICTION_COLUMNS.map(String::from).into();
        let mut values = Matrix::from_fn(points.nrows(), names.len(), fields);
        for (k, (means, sds)) in if components {
            fit.predictor().component_bands(points)?
        } else {
            Vec::new()
        }
        .into_iter()
        .enumerate()
        {
            names.extend([format!("component_{k}"), format!("component_{k}_sd")]);
            values.extend([means, sds].concat());
        }
        Ok(Self {
            inputs: &fit.data().inputs,
            points,
            names,
            values,
        })
    }

    pub fn of_draws(inputs: &'a [Variable], points: &'a Points, draws: Matrix) -> Self {
        Self {
            inputs,
            points,
            names: (1..=draws.ncols()).map(|k| format!("sample_{k}")).collect(),
            values: draws,
        }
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

    /// Numbers and dates need no quotes. A value that is not known is an empty cell.
    fn lines(&self, rows: Range<usize>) -> String {
        let mut text = String::new();
        for i in rows {
            let places = self
                .inputs
                .iter()
                .enumerate()
                .map(|(j, input)| (self.points[(i, j)], input.is_time()));
            for (value, is_time) in
                places.chain(self.values.row(i).iter().map(|value| (*value, false)))
            {
                if value.is_finite() {
                    text += &if is_time {
                        iso_time(value)
                    } else {
                        exact(value)
                    };
                }
                text.push(',');
            }
            text.pop();
            text.push('\n');
        }
        text
    }

    /// Printing the digits takes longer than finding them, so blocks of rows are printed in parallel.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        const CELLS_IN_BLOCK: usize = 8192;
        let mut header = csv::Writer::from_writer(Vec::new());
        header.write_record(self.header())?;
        out.write_all(
            &header
                .into_inner()
                .map_err(csv::IntoInnerError::into_error)?,
        )?;
        let (rows, step) = (
            self.points.nrows(),
            CELLS_IN_BLOCK.div_ceil(self.names.len()),
        );
        for firsts in (0..rows).step_by(step).collect::<Vec<_>>().chunks(16) {
            let blocks: Vec<String> = firsts
                .par_iter()
                .map(|&first| self.lines(first..rows.min(first + step)))
                .collect();
            blocks
                .iter()
                .try_for_each(|block| out.write_all(block.as_bytes()))?;
        }
        out.flush()
    }

    /// One line of JSON with a list for each column, written as it is made.
    pub fn write_json(&self, out: impl Write, warnings: &[Warning]) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        out.write_all(b"{\"columns\":{")?;
        for (j, name) in self.header().iter().enumerate() {
            write!(
                out,
                "{}{}:",
                if j == 0 { "" } else { "," },
                json_line(name).trim_end()
            )?;
            let list = &mut serde_json::Serializer::new(&mut out);
            match self.inputs.get(j) {
                Some(input) if input.is_time() => {
                    list.collect_seq(column(self.points, j).iter().map(|time| iso_time(*time)))
                }
                Some(_) => list.collect_seq(column(self.points, j)),
                None => list.collect_seq(column(&self.values, j - self.inputs.len())),
            }?;
        }
        writeln!(out, "}},\"warnings\":{}}}", json_line(&warnings).trim_end())?;
        out.flush()
    }
}
