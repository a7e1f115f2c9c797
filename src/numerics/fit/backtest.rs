//! Refits without some rows, and measures how well they are predicted.

use super::Fit;
use crate::error::{Error, Result, Warning};
use crate::numerics::control::Control;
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
            return Err(Error::usage("the part held out must lie between 0% and 100%"));
        }
        if count + 2 > n {
            return Err(Error::failed(format!("holding out {} of {n} leaves too few to fit", counted(count, "row"))));
        }
        let (part, mut kept) = if data.inputs.len() == 1 { ("last", (0..n).collect()) } else { ("random", shuffled(n, self.options.seed)) };
        let held = kept.split_off(n - count);
        kept.sort_unstable();
        let mut model = self.model.clone();
        if self.tuning.optima.is_empty() {
            // Values that were set by hand stay as they are.
            model.params_mut().filter(|param| param.learned).for_each(|param| param.fix(param.value));
        }
        let refit = Fit::learn(&Arc::new(data.subset(&kept).measured()), &model, &self.options, control).map_err(|error| error.within("back-test"))?;
        let predictions = refit.predict_at(&data.to_natural(&data.x.select_rows(&held)), 0.95)?;
        let (mut errors, mut inside) = (Vec::new(), 0.0);
        for (&row, said) in held.iter().zip(predictions) {
            // A held row's own error bar is known, and widens its band.
            let (own, output) = (data.errors.as_ref().map_or(0.0, |errors| 1.96 * errors[row]), &data.output);
            let (lower, upper) = (output.to_model(said.lower_y), output.to_model(said.upper_y));
            let offset = if upper.is_finite() { data.y[row] - 0.5 * (lower + upper) } else { 0.0 };
            inside += f64::from(offset.abs() <= own.hypot(0.5 * (upper - lower)));
            errors.push(output.to_natural(data.y[row]) - said.mean);
        }
        Ok(Backtest { rows: count, part, rmse: stats::rms_about(&errors, 0.0), coverage95: inside / count as f64, refit: Arc::new(refit), held })
    }
}

impl Backtest {
    pub fn warning(&self) -> Option<Warning> {
        let message = format!(
            "in the back-test the 95% band held only {:.0}% of the {} rows; do not trust it away from the data, and try search",
            100.0 * self.coverage95,
            self.part
        );
        (self.coverage95 < 0.85 - 1.0 / self.rows as f64).then(|| Warning::new("narrow_bands", message))
    }
}
