//! Models whose optimum needs no search.
//!
//! When the curve is a least-squares fit and the noise is Gaussian with one sd, the likelihood is greatest at
//! σ² = Σ rᵢ² / n.

use super::optimum::Optimum;
use super::task::Task;
use crate::error::Result;
use crate::numerics::inference::objective::Objective;
use crate::numerics::math::optimise::Run;
use crate::numerics::model::Model;
use crate::numerics::solver::Want;

/// With no search to guide, the noise's default bounds need only keep its variance finite and positive.
const NOISE_BOUNDS: (f64, f64) = (1e-150, 1e150);

/// The optimum, if it has a closed form. The formula must be fitted already, and `converged` says how that went.
pub fn optimum(model: &Model, converged: bool, task: &Task) -> Result<Option<Optimum>> {
    if !has_closed_form(model, task) {
        return Ok(None);
    }
    let mut model = model.clone();
    let objective = &mut task.objective();
    if model.likelihood.params.iter().any(|param| param.learned) {
        set_noise(&mut model, objective)?;
    }
    let run = Run {
        at: model.unconstrained(),
        local: objective.quadratic_model(&model)?,
        converged,
        path: Vec::new(),
    };
    Ok(Some(Optimum { model, run }))
}

fn has_closed_form(model: &Model, task: &Task) -> bool {
    if model.learned().count() == 0 {
        return true;
    }
    let is_weights_alone = !task.options.method.has_weight_prior() && model.learned_in_mean() == 0;
    let is_least_squares = (model.kernel.is_zero() || is_weights_alone)
        && model.population().is_none()
        && model.kernel.learned() == 0
        && model.learned().all(|param| param.written.prior.is_none());
    if task.data.has_limits() || task.data.has_x_errors() {
        return false;
    }
    let noise_is_known = !model.likelihood.adds_scatter();
    let noise_is_one_sd =
        model.likelihood.is_homoscedastic_gaussian() && !task.data.has_error_bars();
    is_least_squares && (noise_is_known || noise_is_one_sd)
}

fn set_noise(model: &mut Model, objective: &mut Objective) -> Result<()> {
    let evaluated = objective.evaluate(model, Want::Evidence)?;
    // The solver gives rᵀr / σ², at the present σ.
    let sum_of_squares = evaluated.solution.gram[(0, 0)] * evaluated.noise[0];
    let estimate = (sum_of_squares / objective.data.len() as f64).sqrt();
    for sd in model.likelihood.params.iter_mut().filter(|sd| sd.learned) {
        if sd.written.bounds.is_none() {
            sd.range = NOISE_BOUNDS;
        }
        sd.value = estimate.clamp(sd.range.0, sd.range.1);
    }
    Ok(())
}
