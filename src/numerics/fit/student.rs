//! Student-t noise as Gaussian noise of variance s²/λᵢ, with each λᵢ inferred variationally.
//!
//! The result is a lower bound on the log evidence. At the best λ its slopes need no derivative of λ.

use super::objective::{Evaluated, Scatter};
use crate::error::Result;
use crate::numerics::kernel::Term;
use crate::numerics::solver::Want;
use libm::lgamma;
use statrs::function::gamma::digamma;

const MOST_SWEEPS: usize = 200;

pub fn evaluate(
    term: &Term,
    scatter: Scatter,
    want: Want,
    mut solve: impl FnMut(Scatter, Want) -> Result<Evaluated>,
) -> Result<Evaluated> {
    let dof = &term.all("dof")[0];
    let (nu, narrowing) = (dof.value, 1.0 - 2.0 / dof.value);
    let weighted = |values: &[f64], weights: &[f64]| -> Vec<f64> {
        values
            .iter()
            .zip(weights)
            .map(|(v, w)| narrowing * v / w)
            .collect()
    };
    let mut weights = vec![1.0; scatter.variances.len()];
    for sweep in 0..MOST_SWEEPS {
        let mut step = solve(
            Scatter {
                variances: weighted(&scatter.variances, &weights),
                slopes: Vec::new(),
            },
            Want::Posterior,
        )?;
        let (left_out, mut largest_change) = (step.solution.take_conditioned()?.left_out, 0f64);
        for (i, weight) in weights.iter_mut().enumerate() {
            let (scale, before) = (
                (narrowing * scatter.variances[i]).max(step.noise[i] * *weight),
                *weight,
            );
            let from_others = (left_out.variances[i] - step.noise[i]).clamp(0.0, 1e300);
            // Repeating a row's own update is quicker, but only single updates are sure to converge.
            for _ in 0..if sweep < 12 { 4 } else { 1 } {
                let kept = 1.0 / (1.0 + from_others * *weight / scale);
                *weight = (nu + 1.0)
                    / (nu + ((kept * left_out.residuals[i]).powi(2) + kept * from_others) / scale);
            }
            largest_change = largest_change.max((*weight / before - 1.0).abs());
        }
        if largest_change < 1e-5 {
            break;
        }
    }
    let variances = weighted(&scatter.variances, &weights);
    let mut slopes: Vec<Vec<f64>> = scatter
        .slopes
        .iter()
        .map(|slope| weighted(slope, &weights))
        .collect();
    if dof.learned && want == Want::Slopes {
        slopes.push(
            variances
                .iter()
                .map(|variance| 2.0 / nu * variance)
                .collect(),
        );
    }
    let mut evaluated = solve(Scatter { variances, slopes }, want)?;
    let (half, shape) = (0.5 * nu, 0.5 * (nu + 1.0));
    let constant = half * half.ln() - lgamma(half) + lgamma(shape) - shape * shape.ln() + shape;
    evaluated.log_evidence += weights
        .iter()
        .map(|weight| constant + half * (weight.ln() - weight))
        .sum::<f64>();
    if let Some(slopes) = evaluated.solution.slopes.as_mut().filter(|_| dof.learned) {
        let (last, shared) = (
            slopes.gradient.len() - 1,
            (half / shape).ln() - digamma(half) + digamma(shape) + 1.0,
        );
        for weight in weights {
            let slope = 0.5 * dof.rate() * (shared + weight.ln() - weight);
            slopes.gradient[last] += slope;
            slopes.information[(last, last)] += slope * slope;
        }
    }
    let bound =
        "with student noise the posterior is variational, and the log evidence is a lower bound";
    let others = evaluated
        .solution
        .approximation
        .take()
        .map(|other| format!("; {other}"));
    evaluated.solution.approximation = Some(format!("{bound}{}", others.unwrap_or_default()));
    Ok(evaluated)
}
