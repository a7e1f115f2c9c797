//! From the optima to the members that predict.

use super::budget::Budget;
use super::chains::{self, Chains};
use super::horizon::Horizon;
use super::mcmc::{self, Approximation, LogDensity, Proposal};
use super::modes;
use super::symmetries::Symmetries;
use super::target::Target;
use crate::error::{Result, Warning};
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::Optimum;
use crate::numerics::math::Vector;
use crate::numerics::model::Model;

pub struct Sampled {
    pub chains: Chains,
    /// The model at a few draws that stand for all, with weights that add up to 1.
    pub members: Vec<(f64, Model)>,
    pub warning: Option<Warning>,
}

/// `optima` has the best first.
pub fn sample(optima: &[Optimum], objective: &Objective) -> Result<Sampled> {
    let model = &optima[0].model;
    let budget = Budget::new(model, objective.data, &objective.options);
    let symmetries = Symmetries::of(model, objective.data);
    let mut target = Target::new(model, objective.data);
    let modes = modes::find(optima, &target, &symmetries, budget.climbs, objective)?;
    let parts: Vec<Approximation> = modes.iter().map(|it| it.approximation.clone()).collect();
    let proposal = Proposal::new(&parts, &target.plausible_region(&parts[0]))?;
    let horizon = Horizon::new(model, &modes);
    horizon.cut(&mut target.bounds);

    // Of the copies of a point that the symmetries make, only the one that is most like the modes has any density.
    let around_modes = proposal.fitted.clone();
    let likeness = |theta: &Vector| around_modes.log_density(theta);
    let log_density = |theta: &Vector, objective: &mut Objective| match symmetries
        .better_copy(theta, &likeness)
    {
        Some(_) => Ok(f64::NEG_INFINITY),
        None => target.log_density(theta, objective),
    };
    let for_a_chain = || -> Result<LogDensity> {
        // An approximate solver keeps the structure that it first chose, which must be the same for every chain.
        let mut objective = objective.fresh().rough();
        target.log_density(&parts[0].centre, &mut objective)?;
        Ok(Box::new(move |theta| log_density(theta, &mut objective)))
    };
    let seed = objective.options.seed;
    let sample = mcmc::run(
        &for_a_chain,
        proposal,
        budget.length,
        seed,
        objective.control,
    )?;

    let members = mcmc::thinned(&sample.draws, budget.members)?.into_iter();
    let members = members.map(|(weight, theta)| (weight, model.with_unconstrained(theta)));
    let improper = horizon.warning(model, &sample.draws);
    Ok(Sampled {
        chains: Chains::of(&sample, model),
        members: members.collect(),
        warning: improper.or_else(|| chains::warning(&sample, model)),
    })
}
