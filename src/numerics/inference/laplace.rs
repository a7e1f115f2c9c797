//! The covariance of the kernel's and the likelihood's learned values, by Laplace's method.
//!
//! With H the negative Hessian of the log posterior in the unconstrained parameters θ, Cov\[θ\] = H⁻¹. The delta method
//! carries that to the values. One that a bound holds, or that H leaves open, has zeros.

use super::bounds::is_at_bound;
use super::objective::Objective;
use super::optimise::Optimum;
use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::math::Matrix;
use crate::numerics::math::linalg::{self, PseudoInverse};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::numerics::thresholds::{MOST_PARAMETERS_FOR_HESSIAN, MOST_ROWS_FOR_HESSIAN};

/// The step of a finite difference, in standard errors.
const STEP: f64 = 1e-3;
/// A change is sharp if its width is under this share of the gap between rows.
const SHARP_WIDTH: f64 = 0.2;

pub fn covariance(best: &Optimum, objective: &mut Objective) -> Result<Matrix> {
    match observed_information(best, &free_values(&best.model), objective) {
        Some(observed) => inverted(&best.model, &observed, objective.data),
        None => covariance_given(&best.model, &best.run.local.curvature, objective.data),
    }
}

/// From the information of all the learned values.
pub fn covariance_given(model: &Model, information: &Matrix, data: &Data) -> Result<Matrix> {
    let free = free_values(model);
    inverted(
        model,
        &information.select_rows(&free).select_columns(&free),
        data,
    )
}

/// The indices of the learned values that are neither the mean's nor held by a bound.
fn free_values(model: &Model) -> Vec<usize> {
    let others = model.learned().enumerate().skip(model.learned_in_mean());
    others
        .filter_map(|(index, param)| (!is_at_bound(param)).then_some(index))
        .collect()
}

/// From the information of the [`free_values`].
fn inverted(model: &Model, information: &Matrix, data: &Data) -> Result<Matrix> {
    let in_mean = model.learned_in_mean();
    let params: Vec<&Param> = model.learned().collect();
    let free = free_values(model);
    let PseudoInverse {
        inverse,
        undetermined,
        ..
    } = linalg::pseudo_inverse(information)?;

    let size = params.len() - in_mean;
    let mut covariance = Matrix::zeros(size, size);
    let determined: Vec<usize> = (0..free.len())
        .filter(|&index| !undetermined[index])
        .collect();
    for &row in &determined {
        for &column in &determined {
            let entry =
                inverse[(row, column)] * params[free[row]].rate() * params[free[column]].rate();
            covariance[(free[row] - in_mean, free[column] - in_mean)] =
                entry.clamp(-f64::MAX, f64::MAX);
        }
    }
    pin_sharp_changes(&mut covariance, &params[in_mean..], data);
    Ok(covariance)
}

/// H by forward differences of the gradient, if that is affordable and the result is positive definite.
fn observed_information(
    best: &Optimum,
    free: &[usize],
    objective: &mut Objective,
) -> Option<Matrix> {
    if objective.data.len() > MOST_ROWS_FOR_HESSIAN || free.len() > MOST_PARAMETERS_FOR_HESSIAN {
        return None;
    }
    // An approximate solver's error cancels only between gradients that share its memo, so the optimiser's is not used.
    let at_optimum = objective.quadratic_model(&best.model).ok()?;
    let mut information = Matrix::zeros(free.len(), free.len());
    for (column, &parameter) in free.iter().enumerate() {
        let step = STEP / (at_optimum.curvature[(parameter, parameter)] + 1.0).sqrt();
        let mut theta = best.run.at.clone();
        theta[parameter] += step;
        if let Ok(beside) = objective.quadratic_model(&best.model.with_unconstrained(&theta)) {
            let difference = (&at_optimum.gradient - beside.gradient) / step;
            information.set_column(column, &difference.select_rows(free));
        }
    }
    let information = information.symmetric_part();
    let is_positive_definite = linalg::cholesky(&mut information.clone()).is_ok();
    is_positive_definite.then_some(information)
}

/// Between two rows the evidence is flat in the place of a sharp change, so the place is uniform over that gap.
fn pin_sharp_changes(covariance: &mut Matrix, params: &[&Param], data: &Data) {
    for (index, pair) in params.windows(2).enumerate() {
        let [place, width] = [pair[0], pair[1]];
        if !matches!((place.role, width.role), (Role::Place, Role::Width)) {
            continue;
        }
        let gap = data.extents[place.input.unwrap_or(0)].gap;
        if width.value < SHARP_WIDTH * gap {
            covariance.row_mut(index).fill(0.0);
            covariance.column_mut(index).fill(0.0);
            covariance[(index, index)] = gap * gap / 12.0;
        }
    }
}
