//! How well a fit predicts rows that it has not seen: ones held out, or ones that arrive later.

use super::{Fit, Prediction};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::math::stats::{self, shuffled};
use crate::text::counted;
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Serialize)]
pub struct Backtest {
    pub rows: usize,
    /// `last` on one input, `random` on several.
    pub part: &'static str,
    pub rmse: f64,
    pub coverage95: f64,
    /// The fit to the other rows.
    #[serde(skip)]
    pub refit: Arc<Fit>,
    /// The places in the whole data of the rows that were held out.
    #[serde(skip)]
    pub held: Vec<usize>,
}

impl Fit {
    pub(crate) fn backtest(&self, share: f64, control: &Control) -> Result<Backtest> {
        let (data, n) = (&self.data, self.data.len());
        let count = ((share * n as f64).round() as usize).max(1);
        if !(share > 0.0 && share < 1.0) {
            return Err(Error::usage(
                "the part held out must lie between 0% and 100%",
            ));
        }
        if count + 2 > n {
            return Err(Error::failed(format!(
                "holding out {} of {n} leaves too few to fit",
                counted(count, "row")
            )));
        }
        let (part, mut kept) = if data.inputs.len() == 1 {
            ("last", (0..n).collect())
        } else {
            ("random", shuffled(n, self.options.seed))
        };
        let held = kept.split_off(n - count);
        kept.sort_unstable();
        let mut model = self.model.clone();
        if self.tuning.optima.is_empty() {
            // Values that were set by hand stay as they are.
            model
                .params_mut()
                .filter(|param| param.learned)
                .for_each(|param| param.fix(param.value));
        }
        let refit = Fit::learn(
            &Arc::new(data.subset(&kept).measured()),
            &model,
            &self.options,
            control,
        )
        .map_err(|error| error.within("back-test"))?;
        let (errors, inside): (Vec<f64>, Vec<bool>) =
            refit.errors_on(data, &held)?.into_iter().unzip();
        let coverage95 = inside.iter().filter(|inside| **inside).count() as f64 / count as f64;
        Ok(Backtest {
            rows: count,
            part,
            rmse: stats::rms_about(&errors, 0.0),
            coverage95,
            refit: Arc::new(refit),
            held,
        })
    }

    /// For these rows of other data: the error, and whether the 95% band holds the row.
    fn errors_on(&self, data: &Data, rows: &[usize]) -> Result<Vec<(f64, bool)>> {
        let (predictions, output) = (
            self.predict_at(&data.to_natural(&data.x.select_rows(rows)), 0.95)?,
            &data.output,
        );
        let judge = |(&row, said): (&usize, Prediction)| {
            // A row's own error bar is known, and widens its band.
            let own = 1.96 * data.kinds[row].known_variance().sqrt();
            let (lower, upper) = (output.to_model(said.lower_y), output.to_model(said.upper_y));
            let offset = if upper.is_finite() {
                data.y[row] - 0.5 * (lower + upper)
            } else {
                0.0
            };
            (
                output.to_natural(data.y[row]) - said.mean,
                offset.abs() <= own.hypot(0.5 * (upper - lower)),
            )
        };
        Ok(rows.iter().zip(predictions).map(judge).collect())
    }

    /// The places in `grown` of rows that came after this fit's and lie outside its 95% band.
    pub(crate) fn surprising_rows(&self, grown: &Data) -> Vec<usize> {
        let last = self
            .data
            .rows
            .iter()
            .copied()
            .filter(|row| *row != Data::ADDED_ROW)
            .max();
        let new: Vec<usize> = (0..grown.len())
            .filter(|&i| Some(grown.rows[i]) > last && grown.rows[i] != Data::ADDED_ROW)
            .collect();
        new.iter()
            .zip(self.errors_on(grown, &new).unwrap_or_default())
            .filter(|(_, (_, inside))| !inside)
            .map(|(row, _)| *row)
            .collect()
    }

    pub(crate) fn surprises(&self, grown: &Data) -> Option<Warning> {
        let (rows, input) = (self.surprising_rows(grown), &grown.inputs[0]);
        let place = input.show(input.to_natural(grown.x[*rows.last()?]));
        let message = format!(
            "{} outside the 95% band, the latest at {} = {place}",
            counted(rows.len(), "new reading"),
            input.name
        );
        Some(Warning::new(WarningKind::Surprise, message))
    }

    /// Whether its values are a sound start for a fit to more rows.
    pub(crate) fn is_settled(&self) -> bool {
        self.data.len() >= 30
            && self.tuning.warnings.is_empty()
            && self.verdict_findings().next().is_none()
    }
}

impl Backtest {
    pub fn warning(&self) -> Option<Warning> {
        let message = format!(
            "in the back-test the 95% band held only {:.0}% of the {} rows; do not trust it away from the data, and try search",
            100.0 * self.coverage95,
            self.part
        );
        (self.coverage95 < 0.85 - 1.0 / self.rows as f64)
            .then(|| Warning::new(WarningKind::NarrowBands, message))
    }
}
