//! The model that predicts, where a learned amplitude has collapsed.
//!
//! The evidence is greatest with an sd of 0 whenever a term's weights lie within about one standard error of 0. Plugged
//! in, that says that they are known to be 0, and the band closes: a slope of one standard error is then covered half
//! of the time (Morris 1983). The data does not rule out a wider prior, so the bands are made with one.

use super::level::with_level;
use crate::error::{Result, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::inference::condition::ConditionedModel;
use crate::numerics::inference::least_squares::belongs_to_weight_prior;
use crate::numerics::kernel::Basis;
use crate::numerics::math::stats::mean;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::model::{Model, NamedParam, ParamId};
use crate::numerics::param::Param;
use crate::numerics::thresholds::ROWS_FOR_SCATTER;
use crate::text::printable;

/// The least ratio of the data's precision to the prior's, in the direction that the data sees best. The prior then
/// pulls a weight by a twentieth at most, and its 95% interval holds at least 93% of the time whatever the truth.
const LEAST_PRECISION_RATIO: f64 = 19.0;
/// A smaller ratio is lost in rounding.
const ROUNDING: f64 = 1e-15;

pub struct Widened {
    pub model: Model,
    /// The amplitudes that were raised.
    raised: Vec<String>,
}

impl Widened {
    /// A level alone moves nothing but the band.
    pub fn warning(&self) -> Option<Warning> {
        if self.raised.is_empty() {
            return None;
        }
        let statement = format!(
            "the data says little of {}, so the curve and its coefficients use a wider prior than the learned one",
            printable(&self.raised.join(", "))
        );
        Some(Warning::new(WarningKind::WidePrior, statement))
    }
}

/// None if the fitted model's own band is sound.
pub fn widened(conditioned: &ConditionedModel, data: &Data) -> Result<Option<Widened>> {
    let model = &conditioned.curve.model;
    if data.y_sd == 0.0 || !conditioned.curve.has_band || !model.kernel.params().any(is_open) {
        return Ok(None);
    }
    match &conditioned.weights {
        Some(weights) if Basis::covers_all(&model.kernel) => {
            with_wider_priors(model, &weights.root)
        }
        _ => Ok(with_level_if_flat(model, data)),
    }
}

/// Learned, with nothing written that limits it.
fn is_open(param: &Param) -> bool {
    param.learned && param.written.bounds.is_none() && param.written.prior.is_none()
}

/// The weights have a standard normal prior, and the posterior covariance root·rootᵀ.
fn with_wider_priors(model: &Model, root: &Matrix) -> Result<Option<Widened>> {
    let mut widened = Widened {
        model: model.clone(),
        raised: Vec::new(),
    };
    for NamedParam { id, name, param } in model.named_params() {
        if !is_open(param) || !belongs_to_weight_prior(param.role) {
            continue;
        }
        let ratio = best_precision_ratio(&root.select_rows(&weights_scaled_by(id, model)))?;
        if ratio < LEAST_PRECISION_RATIO
            && let Some(amplitude) = widened.model.param_mut(id)
        {
            amplitude.value *= (LEAST_PRECISION_RATIO / ratio.max(ROUNDING)).sqrt();
            widened.raised.push(name);
        }
    }
    Ok((!widened.raised.is_empty()).then_some(widened))
}

fn weights_scaled_by(amplitude: ParamId, model: &Model) -> Vec<usize> {
    let mut doubled = model.clone();
    if let Some(param) = doubled.param_mut(amplitude) {
        param.value *= 2.0;
    }
    let before = Basis::of(&model.kernel).features;
    let after = Basis::of(&doubled.kernel).features;
    let is_scaled = |&weight: &usize| before[weight].scale != after[weight].scale;
    (0..before.len()).filter(is_scaled).collect()
}

/// A direction with the posterior variance c has had the precision 1/c − 1 from the data.
fn best_precision_ratio(root: &Matrix) -> Result<f64> {
    if root.is_empty() {
        return Ok(f64::INFINITY);
    }
    let variances = linalg::row_squares(root);
    let mut least = variances.into_iter().fold(1.0, f64::min);
    if least.recip() - 1.0 < LEAST_PRECISION_RATIO {
        least = linalg::symmetric_eigen(&linalg::outer(root, root))?.values[0];
    }
    Ok(least.max(f64::MIN_POSITIVE).recip() - 1.0)
}

/// A process that has shrunk to less than the standard error of y's average no longer allows for that error.
fn with_level_if_flat(model: &Model, data: &Data) -> Option<Widened> {
    let some = data.thinned(ROWS_FOR_SCATTER);
    let precisions: Vec<f64> = (model.likelihood.row_variances(&some).iter())
        .map(|variance| variance.recip())
        .collect();
    let precision_of_average = mean(&precisions) * data.len() as f64;
    let is_flat = mean(&model.kernel.diagonal(&some.x)) * precision_of_average < 1.0;
    (is_flat && model.mean.is_none()).then(|| Widened {
        model: with_level(model, data),
        raised: Vec::new(),
    })
}
