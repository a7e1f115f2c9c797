//! f′(x) ≈ (f(x + h) − f(x − h)) / 2h, which is a linear functional of the curve.

use super::answer::Answers;
use super::asker::Asker;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::kernel::roughest_with_slope;

/// h, as a share of the curve's finest detail. A smooth curve allows a wider step, with which the variance of the
/// difference loses fewer digits.
const SMOOTH_STEP: f64 = 1e-3;
const ROUGH_STEP: f64 = 1e-4;

pub fn slope(asker: &Asker, x: f64) -> Result<Answers> {
    check_differentiable(asker)?;
    // This refuses an x at which the curve has no value.
    asker.means(&[x])?;
    let mut models = asker.predictor.models();
    let is_smooth = models.all(|model| model.kernel.bandwidth().is_finite());
    let step = asker.detail() * if is_smooth { SMOOTH_STEP } else { ROUGH_STEP };
    let input = asker.input();
    let ends = [-step, step].map(|offset| input.to_natural(input.to_model(x) + offset));
    let width = ends[1] - ends[0];
    let answer = asker.linear_functional("slope", -1, &ends, vec![-1.0 / width, 1.0 / width])?;
    Ok(Answers::one(answer, asker.extrapolation(&[x])))
}

fn check_differentiable(asker: &Asker) -> Result<()> {
    let mut models = asker.predictor.models();
    let Some(term) = models.find_map(|model| model.kernel.term_without_slope(asker.slice.along))
    else {
        return Ok(());
    };
    let smoother = roughest_with_slope().signature().names[0];
    let message = Message::new(format!("a {} curve has no slope anywhere", term.name()))
        .advice(format!("fit {smoother} or a smoother term"));
    Err(Error::new(Cause::NoResult, message))
}
