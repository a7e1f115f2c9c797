//! How far a formula is from linear in its parameters, over the stretch that their intervals cover.

use crate::numerics::data::Points;
use crate::numerics::inference::objective::mean_with_jacobian;
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::model::Model;

/// A change in the formula under this share of its value is rounding.
const ROUNDING: f64 = 1e-13;

/// |m(β + d) − m(β) − Jd| / |Jd| at its worst, over the moves d to each parameter's two Wald ends with the others at their
/// best. This is about the share by which such an end is off. It is infinite if a bound or a skewed prior interferes.
///
/// `covariance` is that of the mean's unconstrained parameters.
pub fn bend(model: &Model, x: &Points, covariance: &Matrix, critical_value: f64) -> f64 {
    let count = covariance.nrows();
    let (values, jacobian) = mean_with_jacobian(model, x);
    let values = Vector::from_vec(values);
    let peak = model.unconstrained();
    let bounds = model.unconstrained_bounds();

    let bend_over = |step: Vector| {
        let mut theta = peak.clone();
        for (j, change) in step.iter().enumerate() {
            theta[j] += change;
            if !(bounds[j].0..=bounds[j].1).contains(&theta[j]) {
                return f64::INFINITY;
            }
        }
        let moved = model.with_unconstrained(&theta);
        let linear = &jacobian * step;
        let departure = (Vector::from_vec(moved.mean_at(x)) - &values - &linear).norm();
        let of_formula = (departure - ROUNDING * values.norm()) / linear.norm();
        let worst = of_formula.max(bend_of_priors(model, &moved));
        if departure.is_finite() {
            worst
        } else {
            f64::INFINITY
        }
    };
    let mut worst: f64 = 0.0;
    for j in (0..count).filter(|&j| covariance[(j, j)] > 0.0) {
        let step = covariance.column(j) * (critical_value / covariance[(j, j)].sqrt());
        worst = worst.max(bend_over(-&step)).max(bend_over(step));
    }
    worst
}

/// The same for the distances from the priors' centres, in their sds.
fn bend_of_priors(from: &Model, to: &Model) -> f64 {
    let mut worst: f64 = 0.0;
    for (from, to) in from.learned().zip(to.learned()) {
        if let Some(prior) = from.written.prior {
            let (z, slope) = prior.deviation(from.value);
            let linear = z + slope * (to.value - from.value);
            worst = worst.max((prior.deviation(to.value).0 - linear).abs());
        }
    }
    worst
}
