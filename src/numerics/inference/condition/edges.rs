//! Formulas of counts whose likeliest values lie at an edge, where standard errors mean little.

use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::inference::posterior::CurvePosterior;
use crate::numerics::math::stats::argmax;

/// A log likelihood above this gives every count a probability of 1, which no finite values do.
const CERTAINTY: f64 = -1e-2;

/// A variance on the link's scale that spans every rate and chance, and so comes from the link's own pole.
const BOUNDLESS: f64 = 100.0;

/// None unless the curve is a formula of counts that has met an edge.
pub fn warning(curve: &CurvePosterior, log_evidence: f64, data: &Data) -> Result<Option<Warning>> {
    let model = &curve.model;
    if !data.is_counted() || !model.is_mean_alone() || model.learned_in_mean() == 0 {
        return Ok(None);
    }
    if log_evidence > CERTAINTY {
        return Ok(Some(separation_warning()));
    }
    if !model.is_formula_of_rate() {
        return Ok(None);
    }
    let latent = curve.marginals(&data.x)?;
    let variances = &latent.moments().variances;
    let row = argmax(variances.iter().copied());
    let edge = data.output.to_natural(latent.moments().means[row]).round();
    let statement = format!(
        "the curve runs up to {edge} at {}, past which it cannot go, so its errors and bands are unreliable",
        data.locate(row)
    );
    let message = Message::new(statement)
        .advice("fix the value that sets its plateau")
        .advice("write it as mean(…)");
    Ok((variances[row] > BOUNDLESS).then(|| Warning::new(WarningKind::AtBound, message)))
}

/// Complete separation (Albert and Anderson 1984).
fn separation_warning() -> Warning {
    let message = Message::new("the formula predicts every count for certain, so its values grow without limit and only one end of each interval means anything")
        .advice("give them priors")
        .advice("use linear, which has one");
    Warning::new(WarningKind::RankDeficient, message)
}
