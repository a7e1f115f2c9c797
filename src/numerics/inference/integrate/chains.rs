//! What the draws say of the learned values, in their own units.

use super::mcmc::{FEWEST_EFFECTIVE_DRAWS, Sample, WORST_R_HAT, moments};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::math::Matrix;
use crate::numerics::math::stats::{argmax, quantile};
use crate::numerics::model::Model;
use crate::numerics::param::Param;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub struct Chains {
    pub marginals: Vec<Marginal>,
    /// Empty for a fit that was saved without it.
    pub covariance: Matrix,
}

/// One learned value's posterior: its sd, its central 95%, and how well the chains agree on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marginal {
    pub sd: f64,
    pub lower: f64,
    pub upper: f64,
    pub r_hat: f64,
    /// The lesser of the bulk's and the tails'.
    pub effective_draws: f64,
}

impl Chains {
    pub(super) fn of(sample: &Sample, model: &Model) -> Self {
        let params: Vec<&Param> = model.learned().collect();
        let values = Matrix::from_fn(params.len(), sample.draws.len(), |index, draw| {
            params[index].to_constrained(sample.draws[draw].point[index])
        });
        let (_, covariance) = moments(&values);
        let covariance = covariance.map(|entry| entry.clamp(-f64::MAX, f64::MAX));
        let marginal = |index: usize| {
            let mut own: Vec<f64> = values.row(index).iter().copied().collect();
            let convergence = sample.convergence[index];
            Marginal {
                sd: covariance[(index, index)].sqrt(),
                lower: quantile(&mut own, 0.025),
                upper: quantile(&mut own, 0.975),
                r_hat: convergence.r_hat,
                effective_draws: convergence.effective_draws(),
            }
        };
        Self {
            marginals: (0..params.len()).map(marginal).collect(),
            covariance,
        }
    }
}

/// Names the value that is furthest from convergence, if any falls short.
pub fn warning(sample: &Sample, model: &Model) -> Option<Warning> {
    let shortfalls = sample.convergence.iter().map(|found| {
        if found.is_reached() {
            0.0
        } else {
            found.effective_draws().recip()
        }
    });
    let index = argmax(shortfalls);
    let worst = sample.convergence[index];
    if worst.is_reached() {
        return None;
    }
    let name = model.param_name(model.learned_ids()[index])?;
    let statement = format!(
        "the sampler's chains did not converge: {} has R-hat {:.3} and {:.0} effective draws, where at most \
         {WORST_R_HAT} and at least {FEWEST_EFFECTIVE_DRAWS} are wanted",
        printable(&name),
        worst.r_hat,
        worst.effective_draws().floor(),
    );
    let message = Message::new(statement)
        .advice("give priors")
        .advice("simplify the model");
    Some(Warning::new(WarningKind::NotConverged, message))
}
