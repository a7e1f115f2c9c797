//! The scales of the data, to which starts and bounds are ratios.

use super::heuristic::{Heuristic, Heuristics};
use crate::numerics::data::{Data, Extent};
use crate::numerics::math::stats;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::numerics::term::{Declared, Term};
use std::ops::Range;

/// Sizes in this range can be squared, and multiplied by a bound's factor.
const USABLE_SIZES: Range<f64> = 1e-120..1e120;
/// The size given to the residuals of a constant y, as a share of that constant.
const CONSTANT_SHARE: f64 = 1e-9;
/// An sd below this share of the root mean square is rounding.
const LEAST_SD_SHARE: f64 = 1e-12;
/// The noise's share of the sd, where the rows have no order that would show it.
const DEFAULT_NOISE_SHARE: f64 = 0.2;
/// With less noise than this share of the sd, a start would be ill conditioned.
const LEAST_NOISE_SHARE: f64 = 1e-3;

/// Whether a parameter is learned, with no start written.
pub fn is_open(param: &Param) -> bool {
    param.learned && param.written.value.is_none()
}

/// Whether it is open, and belongs to the kernel or the likelihood. A formula's values come from least squares.
pub fn is_open_hyperparameter(param: &Param) -> bool {
    is_open(param) && !matches!(param.role, Role::Free)
}

/// y minus the model's mean, or 0 where that has no value.
pub fn residuals_from_mean(model: &Model, data: &Data) -> Vec<f64> {
    let means = match &model.mean {
        Some(formula) => formula.values(&data.x),
        None => vec![data.y_mean; data.len()],
    };
    let residual = |(y, mean): (&f64, f64)| if mean.is_finite() { y - mean } else { 0.0 };
    data.y.iter().zip(means).map(residual).collect()
}

/// The sizes of what the kernel and the noise have to explain. All are positive.
#[derive(Clone, Copy, Debug)]
pub struct ResidualScales {
    /// About zero.
    pub rms: f64,
    /// About the residuals' own mean.
    pub sd: f64,
    /// An estimate of the noise's sd.
    pub noise: f64,
}

impl ResidualScales {
    pub fn of(residuals: &[f64], data: &Data, heuristics: Heuristics) -> Self {
        let usable = |size: f64| USABLE_SIZES.contains(&size).then_some(size);
        let fallback = usable(data.y_sd)
            .or(usable(CONSTANT_SHARE * data.y_mean.abs()))
            .unwrap_or(CONSTANT_SHARE);
        let rms = usable(stats::rms_about(residuals, 0.0)).unwrap_or(fallback);
        let sd = usable(stats::sd(residuals)).unwrap_or(fallback);
        let sd = sd.max(LEAST_SD_SHARE * rms);
        let noise = if data.axis().is_some() && heuristics.has(Heuristic::NoiseFromDifferences) {
            noise_from_differences(residuals)
        } else {
            DEFAULT_NOISE_SHARE * sd
        };
        let noise = noise.clamp(LEAST_NOISE_SHARE * sd, sd);
        Self { rms, sd, noise }
    }
}

/// σ² ≈ Σ (rᵢ₊₁ − rᵢ)² / 2n, as a smooth curve cancels between neighbouring rows (Rice, 1984).
fn noise_from_differences(residuals: &[f64]) -> f64 {
    let squares = residuals.windows(2).map(|pair| (pair[1] - pair[0]).powi(2));
    (0.5 * squares.sum::<f64>() / residuals.len() as f64).sqrt()
}

/// The extent of the input that a parameter is measured along. One that serves several inputs gets the widest of
/// their extents, with the smallest of their small gaps.
pub fn extent_of<F: Declared + ?Sized>(param: &Param, term: &Term<F>, data: &Data) -> Extent {
    let mut extent = data.extents[param.input.unwrap_or(term.inputs[0])];
    let serves_all_inputs = term.shared && term.all(&param.name).len() == 1;
    if !serves_all_inputs {
        return extent;
    }
    for &input in &term.inputs {
        let other = data.extents[input];
        let small_gap = extent.small_gap.min(other.small_gap);
        if other.range() > extent.range() {
            extent = other;
        }
        extent.small_gap = small_gap;
    }
    extent
}
