//! The log evidence, log p(y | X, θ), over one or two hyperparameters with the others held.
//!
//! It is a cut, not a profile likelihood: nothing is optimised. Rasmussen and Williams (2006), section 5.4.1.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::sort;
use crate::numerics::model::ParamId;
use crate::numerics::solver::DENSE;

/// Each value costs a solve, so a cut has fewer of them beyond this many rows.
const ROWS_FOR_FINE_CUT: usize = 500;
const ROWS_FOR_FINE_LANDSCAPE: usize = 200;
const FINE_POINTS: usize = 41;
const COARSE_CUT_POINTS: usize = 21;
const COARSE_LANDSCAPE_POINTS: usize = 17;
/// A cut by the dense solver on more rows takes too long to compute unasked.
const MOST_DENSE_ROWS: usize = 2500;

/// The values that one parameter takes.
pub struct Sweep {
    pub id: ParamId,
    pub values: Vec<f64>,
}

pub struct Evidence {
    /// None where the model cannot be conditioned.
    pub values: Vec<Option<f64>>,
    pub top: f64,
    /// How far each value lies below the top, from the least.
    drops: Vec<f64>,
}

impl Evidence {
    /// How many values a cut should have. None if it is not worth its time, or the fit has no evidence.
    pub fn cut_points(fit: &Fit) -> Option<usize> {
        let rows = fit.data().len();
        let is_slow = fit.summary().solver == DENSE.name && rows > MOST_DENSE_ROWS;
        match rows {
            _ if is_slow || !fit.has_evidence() => None,
            0..=ROWS_FOR_FINE_CUT => Some(FINE_POINTS),
            _ => Some(COARSE_CUT_POINTS),
        }
    }

    /// How many values each side of a landscape should have.
    pub fn landscape_points(fit: &Fit) -> usize {
        match fit.data().len() {
            0..=ROWS_FOR_FINE_LANDSCAPE => FINE_POINTS,
            _ => COARSE_LANDSCAPE_POINTS,
        }
    }

    pub fn cut(fit: &Fit, sweep: &Sweep, control: &Control) -> Result<Self> {
        let changes = sweep.values.iter().map(|value| vec![(sweep.id, *value)]);
        Ok(Self::new(
            fit.evidence_with(&Vec::from_iter(changes), control)?,
        ))
    }

    /// Row by row, with `across` moving fastest.
    pub fn landscape(fit: &Fit, across: &Sweep, up: &Sweep, control: &Control) -> Result<Self> {
        let mut changes = Vec::new();
        for y in &up.values {
            for x in &across.values {
                changes.push(vec![(across.id, *x), (up.id, *y)]);
            }
        }
        Ok(Self::new(fit.evidence_with(&changes, control)?))
    }

    fn new(values: Vec<Option<f64>>) -> Self {
        let top = values.iter().flatten().copied().fold(f64::MIN, f64::max);
        let mut drops = Vec::from_iter(values.iter().flatten().map(|value| top - value));
        sort(&mut drops);
        Self { values, top, drops }
    }

    /// How far below the top one must go to take in `share` of the values. None if there are none.
    pub fn depth_holding(&self, share: f64) -> Option<f64> {
        let last = self.drops.len().checked_sub(1)?;
        let rank = (share * self.drops.len() as f64) as usize;
        Some(self.drops[rank.min(last)])
    }
}
