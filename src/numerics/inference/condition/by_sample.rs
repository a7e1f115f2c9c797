//! Conditioning by the draws that rejection sampling accepted.

use super::conditioned::{ConditionedModel, Evidence};
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::posterior::{CurvePosterior, NoiseEstimate, Process};
use crate::numerics::inference::rejection::{Sample, SampledPosterior};
use crate::numerics::math::Matrix;
use crate::numerics::model::Model;
use crate::numerics::solver::Posterior;
use crate::text::{counted, rounded};
use std::sync::Arc;

/// With fewer accepted draws than this, each end of a 95% band rests on one or two of them.
const FEWEST_ACCEPTED: usize = 100;

pub fn on_sample(
    model: &Model,
    sample: &Arc<Sample>,
    objective: &Objective,
) -> Result<ConditionedModel> {
    let data = objective.data;
    let posterior = SampledPosterior::new(&model.kernel, &data.x, sample.clone());
    let residuals = objective.targets(model, false)? - posterior.moments(&data.x, None)?.means;
    Ok(ConditionedModel {
        evidence: Evidence {
            log_value: sample.log_evidence(data.len()) + data.log_jacobian(),
            solver: "rejection",
            exact: false,
        },
        residuals: residuals.data.into(),
        left_out: None,
        residual_dof: data.len() as f64,
        weights: posterior.weights(),
        optimised_weights: 0,
        undetermined: Vec::new(),
        individuals: Arc::default(),
        warnings: vec![warning(sample)],
        curve: CurvePosterior {
            model: model.clone(),
            process: Process::Sampled(Arc::new(posterior)),
            mean_root: Matrix::zeros(0, 0),
            noise: NoiseEstimate::KNOWN,
            has_band: true,
            pathwise: None,
        },
    })
}

fn warning(sample: &Sample) -> Warning {
    let draws = counted(sample.accepted, "accepted draw");
    if sample.accepted < FEWEST_ACCEPTED {
        let message = Message::new(format!("the fit rests on only {draws}"))
            .remedy(Remedy::Raise(Setting::Samples))
            .advice("raise the limit");
        return Warning::new(WarningKind::FewAccepted, message);
    }
    let error = rounded(sample.log_evidence_se(), 2);
    let message =
        format!("the fit is estimated from {draws}; the log evidence is good to ±{error}");
    Warning::new(WarningKind::Approximate, message)
}
