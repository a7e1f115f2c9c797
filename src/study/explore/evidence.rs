//! The log evidence, log p(y | X, θ), over one or two hyperparameters.
//!
//! A cut holds the other values. A landscape optimises them at each point where that can be afforded, and is then a
//! profile likelihood, on which every optimum of the whole is a peak. Rasmussen and Williams (2006), section 5.4.1.

use super::optima::model_at_optimum;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::sort;
use crate::numerics::model::{Model, ParamId};
use crate::numerics::solver::DENSE;

/// Each value costs a solve, so a cut has fewer of them beyond this many rows.
const ROWS_FOR_FINE_CUT: usize = 500;
const ROWS_FOR_FINE_LANDSCAPE: usize = 60;
/// A point of a profile costs some ten solves with their gradients.
const MOST_PROFILED_ROWS: usize = 300;
const FINE_POINTS: usize = 41;
const COARSE_CUT_POINTS: usize = 21;
const COARSE_LANDSCAPE_POINTS: usize = 21;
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
    /// Of a profile, the model at each point. Empty if the other values were held.
    pub models: Vec<Option<Model>>,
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
        if !Self::can_profile(fit, [across.id, up.id]) {
            return Ok(Self::new(fit.evidence_with(&changes, control)?));
        }
        let ranks = 0..fit.tuning().optima.len();
        let optima = Vec::from_iter(ranks.filter_map(|rank| model_at_optimum(fit, rank)));
        let profile = fit.profile_with(&changes, &optima, control)?.into_iter();
        let (models, values) = profile.map(Option::unzip).unzip();
        Ok(Self {
            models,
            ..Self::new(values)
        })
    }

    /// Whether a landscape of this optimised fit, over these parameters, has others to optimise and the time for it.
    pub fn can_profile(fit: &Fit, pair: [ParamId; 2]) -> bool {
        let mut params = fit.leading_model().indexed_params();
        let has_others = params.any(|(id, param)| param.learned && !pair.contains(&id));
        has_others && !fit.tuning().optima.is_empty() && fit.data().len() <= MOST_PROFILED_ROWS
    }

    fn new(values: Vec<Option<f64>>) -> Self {
        let top = values.iter().flatten().copied().fold(f64::MIN, f64::max);
        let mut drops = Vec::from_iter(values.iter().flatten().map(|value| top - value));
        sort(&mut drops);
        Self {
            values,
            top,
            drops,
            models: Vec::new(),
        }
    }

    /// How far below the top one must go to take in `share` of the values. None if there are none.
    pub fn depth_holding(&self, share: f64) -> Option<f64> {
        let last = self.drops.len().checked_sub(1)?;
        let rank = (share * self.drops.len() as f64) as usize;
        Some(self.drops[rank.min(last)])
    }
}
