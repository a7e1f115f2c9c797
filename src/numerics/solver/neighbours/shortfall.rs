//! What the neighbourhoods cost in accuracy, estimated by widening those of a few rows.
//!
//! If more neighbours would take the variance of a row's prediction from S to S′, the model expects them to add
//! ½ ln(S/S′) to its log density (Guinness 2018). That needs no readings, so a small sample of rows will do.

use super::graph::{EVIDENCE_NEIGHBOURS, PREDICTION_NEIGHBOURS};
use crate::error::Error;
use crate::error::Result;
use crate::numerics::math::random::shuffled;
use crate::numerics::math::stats::mean;
use crate::parallel;
use crate::text::rounded;
use crate::text::to_digits;

/// The evidence is tried on this many rows, each with this many neighbours,
const ROWS_FOR_EVIDENCE: usize = 64;
const WIDE_FOR_EVIDENCE: usize = 10 * EVIDENCE_NEIGHBOURS;

/// and predictions likewise. Together they take about a tenth of a second.
const ROWS_FOR_PREDICTIONS: usize = 16;
const WIDE_FOR_PREDICTIONS: usize = 4 * PREDICTION_NEIGHBOURS;

/// The curve's variance at a row, given 0, 1, 2, … of its nearest allowed rows, up to a count.
pub type NestedVariances<'a> =
    &'a (dyn Fn(usize, usize, &dyn Fn(usize) -> bool) -> Result<Vec<f64>> + Sync);

pub struct Shortfall {
    /// In the log evidence of all the rows.
    evidence: f64,
    /// The share by which the curve's band would narrow.
    narrowing: f64,
}

impl Shortfall {
    pub fn of(noise: &[f64], variances: NestedVariances) -> Result<Self> {
        let rows = noise.len();
        let ranks = shuffled(rows, 0);
        let mut order = vec![0; rows];
        for (row, &rank) in ranks.iter().enumerate() {
            order[rank] = row;
        }
        let evenly = |k: usize, count: usize| order[(2 * k + 1) * rows / (2 * count)];
        let gains = parallel::try_map::<_, Error>(ROWS_FOR_EVIDENCE, |k| {
            let row = evenly(k, ROWS_FOR_EVIDENCE);
            let nested = variances(row, WIDE_FOR_EVIDENCE, &|other| ranks[other] < ranks[row])?;
            let [own, wide] = own_and_widest(&nested, EVIDENCE_NEIGHBOURS);
            Ok(0.5 * ((own + noise[row]) / (wide + noise[row])).ln())
        })?;
        let narrowings = parallel::try_map::<_, Error>(ROWS_FOR_PREDICTIONS, |k| {
            let row = evenly(k, ROWS_FOR_PREDICTIONS);
            let nested = variances(row, WIDE_FOR_PREDICTIONS, &|other| other != row)?;
            let [own, wide] = own_and_widest(&nested, PREDICTION_NEIGHBOURS);
            Ok(if own > 0.0 {
                1.0 - (wide / own).sqrt()
            } else {
                0.0
            })
        })?;
        Ok(Self {
            evidence: mean(&gains) * rows as f64,
            narrowing: mean(&narrowings),
        })
    }

    pub fn sentence(&self) -> String {
        let evidence = rounded(to_digits(self.evidence, 2), 6);
        let percent = 100.0 * self.narrowing;
        format!(
            "by an estimate from a few rows, more neighbours would raise the log evidence by {evidence} and narrow the curve's band by {percent:.0}%; the dense solver is exact"
        )
    }
}

fn own_and_widest(nested: &[f64], own: usize) -> [f64; 2] {
    let last = nested.len() - 1;
    [nested[own.min(last)], nested[last]]
}
