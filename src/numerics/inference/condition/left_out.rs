//! Each row as the others predict it, where the mean's parameters β are learned from those others too.
//!
//! A solver leaves a row out with β held, which gives a residual eᵢ and a variance vᵢ. If the mean is linear in β, with
//! Jacobian J and Cov\[β\] = SSᵀ, learning β replaces C⁻¹ by C⁻¹ − C⁻¹JS SᵀJᵀC⁻¹ (Dubrule 1983). So with ũᵢ the left-out
//! residuals of the columns of JS, the row's leverage on β is hᵢ = |ũᵢ|²/vᵢ, and
//!
//! ```text
//! eᵢ → eᵢ/(1 − hᵢ)        vᵢ → vᵢ/(1 − hᵢ)
//! ```
//!
//! Any other mean is linearised, and is fitted again without the rows that move it far enough for that to matter.

use super::mean::MeanCovariance;
use crate::error::{Cause, Result};
use crate::numerics::data::{Data, Points};
use crate::numerics::inference::jitter::Noise;
use crate::numerics::inference::objective::{Evaluated, Objective, mean_with_jacobian};
use crate::numerics::inference::posterior::{CurvePosterior, NoiseEstimate, Process};
use crate::numerics::kernel::Basis;
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::optimise::{QuadraticModel, Stopping, maximise};
use crate::numerics::math::stats::argsort;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::param::Param;
use crate::numerics::solver::{LeftOut, Want};
use crate::numerics::thresholds::{MOST_ROWS_TO_REFIT, MOST_ROWS_TO_REFIT_A_PROCESS};

/// A row whose leverage is this close to 1 cannot be predicted from the others at all.
const FULL_LEVERAGE_MARGIN: f64 = 1e-9;
/// A formula is linear enough over a move of β by this many standard errors.
const HARMLESS_MOVE: f64 = 0.2;
/// The leverages add up to the number of parameters, so only a few rows can move β far.
const MOST_REFITS: usize = 20;
/// A refit's unit step, in standard errors.
const ERRORS_PER_STEP: f64 = 5.0;
const REFITTING: Stopping = Stopping {
    gain: 1e-8,
    evaluations: 60,
};

/// The residuals and variances of the readings, from those of the sites with the mean held.
pub fn of_readings(
    mut left_out: LeftOut,
    curve: &CurvePosterior,
    evaluated: &Evaluated,
    objective: &mut Objective,
) -> Result<LeftOut> {
    let site_variances = &evaluated.noise;
    let CurvePosterior {
        model, mean_root, ..
    } = curve;
    let data = objective.data;
    let mut moves = Vec::new();
    if model.learned_in_mean() > 0 {
        let squares = match model.population() {
            Some(_) => population_influences(curve, &left_out, site_variances, &data.x)?,
            None => squared_influences(model, site_variances, mean_root, objective)?,
        };
        moves = release_mean(&mut left_out, squares);
    }
    if model.likelihood.conditioning_on(data) != Conditioning::Conjugate {
        evaluated.measure_from_rows(&mut left_out.residuals, data);
        let own = model.likelihood.row_variances(data);
        for (row, variance) in left_out.variances.iter_mut().enumerate() {
            *variance = (*variance - site_variances[row]).max(0.0) + own[row];
        }
    }
    for row in rows_to_refit(model, data, &moves) {
        match refitted(model, mean_root, row, objective) {
            Ok(prediction) => {
                left_out.residuals[row] = data.y[row] - prediction.mean;
                left_out.variances[row] = prediction.variance;
            }
            // The other rows lead to a formula that has no value at this one, or to no fit at all.
            Err(error)
                if matches!(error.cause(), Cause::NotFinite | Cause::NotPositiveDefinite) =>
            {
                left_out.variances[row] = f64::INFINITY;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(left_out)
}

/// |ũᵢ|² for each row.
fn squared_influences(
    model: &Model,
    site_variances: &[f64],
    mean_root: &Matrix,
    objective: &mut Objective,
) -> Result<Vec<f64>> {
    let (_, jacobian) = mean_with_jacobian(model, objective.points(model));
    let columns = linalg::product(&jacobian, mean_root);
    if model.kernel.is_zero() {
        return Ok(linalg::row_squares(&columns));
    }
    let mut squares = vec![0.0; columns.nrows()];
    for index in 0..columns.ncols() {
        let target = columns.columns(index, 1).into_owned();
        let noise = Noise::without_derivatives(site_variances.to_vec());
        let mut solved = objective.solve(model, &target, noise, Want::Posterior)?;
        let residuals = solved.solution.take_conditioned()?.left_out.residuals;
        for (square, residual) in squares.iter_mut().zip(residuals) {
            *square += residual * residual;
        }
    }
    Ok(squares)
}

/// The same from the posterior. The residuals of the columns of JS are RS, and leaving a row out multiplies its residual
/// by vᵢ/σᵢ².
fn population_influences(
    curve: &CurvePosterior,
    left_out: &LeftOut,
    site_variances: &[f64],
    x: &Points,
) -> Result<Vec<f64>> {
    let mut squares = linalg::row_squares(&curve.root_through_mean(x)?);
    for (row, square) in squares.iter_mut().enumerate() {
        *square *= (left_out.variances[row] / site_variances[row]).powi(2);
    }
    Ok(squares)
}

/// Gives how far leaving each row out moves β, in standard errors: √(hᵢ/vᵢ) |eᵢ|/(1 − hᵢ), as in Cook's distance.
fn release_mean(left_out: &mut LeftOut, squared_influences: Vec<f64>) -> Vec<f64> {
    let mut moves = squared_influences;
    for (row, entry) in moves.iter_mut().enumerate() {
        let variance = left_out.variances[row];
        let leverage = *entry / variance;
        if leverage < 1.0 - FULL_LEVERAGE_MARGIN {
            left_out.residuals[row] /= 1.0 - leverage;
            left_out.variances[row] /= 1.0 - leverage;
            *entry = (leverage / variance).sqrt() * left_out.residuals[row].abs();
        } else {
            left_out.variances[row] = f64::INFINITY;
            *entry = 0.0;
        }
    }
    moves
}

fn rows_to_refit(model: &Model, data: &Data, moves: &[f64]) -> Vec<usize> {
    let most_rows = if Basis::covers_all(&model.kernel) && model.population().is_none() {
        MOST_ROWS_TO_REFIT
    } else {
        MOST_ROWS_TO_REFIT_A_PROCESS
    };
    if moves.len() > most_rows || is_linear_and_gaussian(model, data) {
        return Vec::new();
    }
    let farthest = argsort(moves).into_iter().rev().take(MOST_REFITS);
    farthest.filter(|&row| moves[row] > HARMLESS_MOVE).collect()
}

/// A bound counts against that, and a log-normal prior sets one.
fn is_linear_and_gaussian(model: &Model, data: &Data) -> bool {
    let Some(mean) = &model.mean else {
        return true;
    };
    let is_unbounded = |param: &Param| param.range == (f64::NEG_INFINITY, f64::INFINITY);
    let mut learned = mean.params.iter().filter(|param| param.learned);
    model.likelihood.conditioning_on(data) == Conditioning::Conjugate
        && learned.all(is_unbounded)
        && mean.is_linear()
}

struct Prediction {
    mean: f64,
    variance: f64,
}

/// One reading, from a fit of β to the other rows. The kernel and the likelihood keep their values.
fn refitted(
    model: &Model,
    mean_root: &Matrix,
    row: usize,
    whole: &Objective,
) -> Result<Prediction> {
    let data = whole.data;
    let others: Vec<usize> = (0..data.len()).filter(|&other| other != row).collect();
    let others = data.subset(&others);
    let control = whole.control.silent();
    let mut objective = Objective::new(&others, &whole.options, &control);

    let start = with_only_the_mean_learned(model, mean_root);
    let local = |point: &Vector| -> Result<QuadraticModel> {
        objective.quadratic_model(&start.with_unconstrained(point))
    };
    let bounds = start.unconstrained_bounds();
    let run = maximise(local, &start.unconstrained(), &bounds, REFITTING)?;
    let model = start.with_unconstrained(&run.at);

    let mut evaluated = objective.evaluate(&model, Want::Posterior)?;
    let posterior = evaluated.solution.take_conditioned()?.posterior;
    let own_variance = model.likelihood.row_variances(data)[row];
    let curve = CurvePosterior {
        mean_root: MeanCovariance::of(&model, &evaluated, &objective)?.root,
        model,
        process: Process::Gaussian(posterior.into()),
        noise: NoiseEstimate::KNOWN,
        has_band: true,
        pathwise: None,
    };
    let joint = curve.joint(&data.x.rows(row, 1).into_owned())?;
    Ok(Prediction {
        mean: joint.means[0],
        variance: joint.covariance[(0, 0)].max(0.0) + own_variance,
    })
}

fn with_only_the_mean_learned(model: &Model, mean_root: &Matrix) -> Model {
    let mut model = model.clone();
    let variances = linalg::row_squares(mean_root);
    for (index, param) in model.learned_mut().enumerate() {
        match variances.get(index) {
            Some(variance) if variance.is_normal() => {
                param.scale *= ERRORS_PER_STEP * variance.sqrt();
            }
            Some(_) => {}
            None => param.fix(param.value),
        }
    }
    model
}
