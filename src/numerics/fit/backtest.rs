//! A back-test: fit again without some rows, and see how well they are predicted.

use super::whole::Fit;
use crate::error::{Error, Message, Remedy, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::diagnose::held_out;
use crate::numerics::math::random::shuffled;
use crate::numerics::math::stats::rms_about;
use crate::numerics::thresholds::LEAST_COVERAGE;
use crate::text::counted;
use serde::Serialize;
use std::sync::Arc;

const FEWEST_ROWS_LEFT: usize = 2;

#[derive(Clone, Serialize)]
pub struct Backtest {
    pub rows: usize,
    /// `last` along an axis, `random` on several inputs.
    pub part: &'static str,
    pub rmse: f64,
    pub coverage95: f64,
    /// The fit to the other rows.
    #[serde(skip)]
    pub refit: Arc<Fit>,
    /// The rows of the whole data that were held out.
    #[serde(skip)]
    pub held: Vec<usize>,
}

impl Fit {
    /// Holds out this share of the rows.
    pub(crate) fn backtest(&self, share: f64, control: &Control) -> Result<Backtest> {
        let data = self.given_rows();
        let count = held_out_count(share, data.len())?;
        let (part, mut kept) = match data.axis() {
            Some(_) => ("last", (0..data.len()).collect()),
            None => ("random", shuffled(data.len(), self.options().seed)),
        };
        let held = kept.split_off(data.len() - count);
        kept.sort_unstable();

        let refit = self
            .refit(&kept, control)
            .map_err(|error| error.within("back-test"))?;
        let outcomes = held_out(refit.predictor(), data, &held)?;
        let errors: Vec<f64> = outcomes.iter().map(|outcome| outcome.error).collect();
        let inside = outcomes.iter().filter(|outcome| outcome.is_in_band).count();
        Ok(Backtest {
            rows: count,
            part,
            rmse: rms_about(&errors, 0.0),
            coverage95: inside as f64 / count as f64,
            refit: Arc::new(refit),
            held,
        })
    }
}

fn held_out_count(share: f64, rows: usize) -> Result<usize> {
    if !(share > 0.0 && share < 1.0) {
        return Err(Error::usage(
            "the part held out must lie between 0% and 100%",
        ));
    }
    let count = ((share * rows as f64).round() as usize).max(1);
    if count + FEWEST_ROWS_LEFT > rows {
        let held = counted(count, "row");
        return Err(Error::data(format!(
            "holding out {held} of {rows} leaves too few to fit"
        )));
    }
    Ok(count)
}

impl Backtest {
    /// One row is allowed for chance.
    pub fn warning(&self) -> Option<Warning> {
        if self.coverage95 >= LEAST_COVERAGE - 1.0 / self.rows as f64 {
            return None;
        }
        let statement = format!(
            "in the back-test the 95% band held only {:.0}% of the {} rows, so do not trust it away from the data",
            100.0 * self.coverage95,
            self.part
        );
        let message = Message::new(statement).remedy(Remedy::Search);
        Some(Warning::new(WarningKind::NarrowBands, message))
    }
}
