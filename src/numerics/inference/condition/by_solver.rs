//! Conditioning by a solver, on the likelihood's Gaussian sites.
//!
//! The solver gives each row's leave-one-out residual eᵢ and variance vᵢ. With the site's variance σᵢ², the leverage is
//! hᵢ = 1 − σᵢ²/vᵢ, and the residual from the fitted curve is (1 − hᵢ) eᵢ (Rasmussen and Williams 2006, eq. 5.12).

use super::conditioned::{ConditionedModel, Evidence};
use super::mean::MeanCovariance;
use super::{edges, left_out, weights};
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::inference::method::Method;
use crate::numerics::inference::objective::{Evaluated, Objective};
use crate::numerics::inference::posterior::{CurvePosterior, NoiseEstimate, Process};
use crate::numerics::kernel::{Basis, roughest_with_slope};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::Matrix;
use crate::numerics::model::Model;
use crate::numerics::solver::Pathwise;
use crate::numerics::solver::{LeftOut, Want, Weights};
use crate::text::rounded;
use std::sync::Arc;

/// Jitter matters once a row that has it keeps more than this share of its reading in its residual.
const NOTICEABLE_JITTER: f64 = 1e-3;

pub fn by_solver(model: &Model, objective: &mut Objective) -> Result<ConditionedModel> {
    let data = objective.data;
    let method = objective.options.method;
    let mut evaluated = objective.evaluate(model, Want::Posterior)?;
    let conditioned = evaluated.solution.take_conditioned()?;
    let left_out = conditioned.left_out;
    let unleveraged = one_minus_leverages(&evaluated.noise, &left_out);

    let own_weights = conditioned.posterior.weights();
    let optimised = own_weights.as_ref().filter(|_| !method.has_weight_prior());
    let optimised_weights = optimised.map_or(0, |weights| weights.root.ncols());
    let mean = MeanCovariance::of(model, &evaluated, objective)?;
    let residual_dof = unleveraged.iter().sum::<f64>() - model.learned_in_mean() as f64;
    let mut noise = noise_estimate(model, data, optimised_weights);
    if method.has_posterior() && learns_noise(model, data) && is_regression(model) {
        noise.dof = noise.dof.min(residual_dof.max(1.0));
    }

    let estimated_error = conditioned.posterior.estimated_error()?;
    let approximation = approximation(model, &evaluated, estimated_error, objective);
    let exact = approximation.is_none();
    let warnings = [
        approximation,
        jitter_warning(model, &evaluated, &unleveraged, objective),
        optimised.and_then(rank_warning),
        mean.warning(model, &objective.options),
        (!noise.exists()).then(no_residual_warning),
    ];
    let mut residuals = left_out.fitted_residuals(&evaluated.noise);
    evaluated.measure_from_rows(&mut residuals, data);
    let curve = CurvePosterior {
        model: model.clone(),
        process: Process::Gaussian(conditioned.posterior.into()),
        mean_root: mean.root,
        noise,
        has_band: method.has_curve_band(),
        pathwise: pathwise(model, &evaluated, objective),
    };
    let at_edge = edges::warning(&curve, evaluated.log_evidence, data)?;
    let left_out = left_out::of_readings(left_out, &curve, &evaluated, objective)?;
    let weights = match own_weights {
        None => weights::beside_a_process(model, &evaluated, objective)?,
        own => own,
    };
    Ok(ConditionedModel {
        curve,
        evidence: Evidence {
            log_value: evaluated.log_evidence,
            solver: evaluated.solution.solver,
            exact,
        },
        residuals,
        residual_dof,
        left_out: inflated(left_out, noise).filter(|_| at_edge.is_none()),
        weights,
        optimised_weights,
        undetermined: mean.undetermined,
        individuals: evaluated.individuals,
        warnings: warnings.into_iter().flatten().chain(at_edge).collect(),
    })
}

/// The posterior of a model whose values are all fixed, with no figures.
pub fn curve_alone(model: &Model, objective: &mut Objective) -> Result<CurvePosterior> {
    let mut evaluated = objective.evaluate(model, Want::Posterior)?;
    Ok(CurvePosterior {
        model: model.clone(),
        process: Process::Gaussian(evaluated.solution.take_conditioned()?.posterior.into()),
        pathwise: pathwise(model, &evaluated, objective),
        mean_root: Matrix::zeros(0, 0),
        noise: NoiseEstimate::KNOWN,
        has_band: objective.options.method.has_curve_band(),
    })
}

/// A formula or a least-squares sum has no process.
fn pathwise(model: &Model, evaluated: &Evaluated, objective: &Objective) -> Option<Arc<Pathwise>> {
    if objective.curve_is_exact(model) {
        return None;
    }
    let x = &objective.data.x;
    Pathwise::new(
        &model.kernel,
        x,
        &evaluated.noise,
        objective.options.max_memory,
    )
    .map(Arc::new)
}

fn one_minus_leverages(site_variances: &[f64], left_out: &LeftOut) -> Vec<f64> {
    let rows = site_variances.iter().zip(&left_out.variances);
    rows.map(|(own, total)| own / total).collect()
}

fn learns_noise(model: &Model, data: &Data) -> bool {
    model.likelihood.noise_sizes().all(|sd| sd.learned) && !data.has_known_scatter()
}

/// A level and a few weights. The evidence allows for the rows that those use up in the size of the noise, but that
/// size is still an estimate on the rest, so the errors follow Student's t.
fn is_regression(model: &Model) -> bool {
    let has_level = || model.mean.is_some() || Basis::of(&model.kernel).has_intercept();
    !model.kernel.is_zero() && Basis::covers_all(&model.kernel) && has_level()
}

fn noise_estimate(model: &Model, data: &Data, optimised_weights: usize) -> NoiseEstimate {
    let fitted_values = optimised_weights + model.learned_in_mean();
    if fitted_values > 0 && learns_noise(model, data) {
        NoiseEstimate::after_fitting(fitted_values, data.len())
    } else {
        NoiseEstimate::KNOWN
    }
}

/// With the noise's own uncertainty. None if some row cannot be predicted.
fn inflated(mut left_out: LeftOut, noise: NoiseEstimate) -> Option<LeftOut> {
    for variance in &mut left_out.variances {
        *variance = noise.inflate(*variance);
    }
    let mut numbers = left_out.residuals.iter().chain(&left_out.variances);
    numbers.all(|number| number.is_finite()).then_some(left_out)
}

fn approximation(
    model: &Model,
    evaluated: &Evaluated,
    estimated_error: Option<String>,
    objective: &Objective,
) -> Option<Warning> {
    let data = objective.data;
    let mut parts = Vec::new();
    if model.likelihood.conditioning() == Conditioning::Variational {
        let name = model.likelihood.name();
        parts.push(format!(
            "with {name} noise the posterior is variational, and the log evidence is a lower bound"
        ));
    }
    let is_integrated = model.population().is_some() || !objective.curve_is_exact(model);
    if is_integrated && model.likelihood.conditioning_on(data) == Conditioning::Propagation {
        let rows = if data.is_counted() {
            "counts"
        } else {
            "limits"
        };
        parts.push(format!("with {rows} the posterior and the log evidence are approximate, by expectation propagation"));
    }
    if data.x_sds.iter().any(|&sd| sd > 0.0) && !objective.shifts_rows_of(model) {
        parts.push(
            "the errors in x are taken as more scatter in y, through the curve's slope".into(),
        );
    }
    parts.extend(evaluated.solution.approximation.clone());
    parts.extend(estimated_error);
    (!parts.is_empty()).then(|| Warning::new(WarningKind::Approximate, parts.join("; ")))
}

fn jitter_warning(
    model: &Model,
    evaluated: &Evaluated,
    one_minus_leverages: &[f64],
    objective: &Objective,
) -> Option<Warning> {
    if objective.curve_is_exact(model) || objective.data.y_sd == 0.0 {
        return None;
    }
    let mut rows = evaluated.jittered_rows.iter();
    let &row = rows.find(|&&row| one_minus_leverages[row] > NOTICEABLE_JITTER)?;
    let rougher = roughest_with_slope().signature().names[0];
    let sd = rounded(evaluated.noise[row].sqrt(), 2);
    let message = Message::new(format!(
        "scatter of sd {sd} was added to keep the fit stable"
    ))
    .when("if that is too much")
    .advice(format!("use a rougher term such as {rougher}"));
    Some(Warning::new(WarningKind::Jitter, message))
}

fn rank_warning(weights: &Weights) -> Option<Warning> {
    let (count, rank) = weights.root.shape();
    if rank == count {
        return None;
    }
    let statement = format!(
        "the data determines only {rank} of {count} weights, so this is the fit with the smallest weights"
    );
    let message = Message::new(statement)
        .advice("use fewer")
        .remedy(Method::Bayes.as_remedy());
    Some(Warning::new(WarningKind::RankDeficient, message))
}

fn no_residual_warning() -> Warning {
    let message = Message::new(
        "no rows are left over to measure the noise, so the errors and bands are unknown",
    )
    .advice("use fewer weights")
    .remedy(Method::Bayes.as_remedy());
    Warning::new(WarningKind::NoResidual, message)
}
