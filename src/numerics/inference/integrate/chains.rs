//! Runs the chains from an optimum, and sums them up.

use super::convergence::Convergence;
use super::metropolis::run_chain;
use super::target::{DEFAULT_PRIOR_SD, Target};
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::optimise::Optimum;
use crate::numerics::inference::options::Options;
use crate::numerics::math::random::random;
use crate::numerics::math::stats::{quantile, sd};
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::param::Param;
use crate::numerics::thresholds::MOST_ROWS_FOR_MANY_MEMBERS;
use crate::parallel;
use crate::text::rounded;
use std::ops::RangeInclusive;

const CHAINS: usize = 4;
/// The floating-point operations that one chain may take, if each step were a dense solve: a few seconds.
const OPERATIONS_PER_CHAIN: f64 = 2e11;
/// Filling one entry of K, with its exponential, takes as long as this many operations of a factorisation.
const OPERATIONS_PER_PAIR: f64 = 300.0;
const STEPS_PER_PARAMETER: RangeInclusive<usize> = 100..=800;
/// The members that each chain gives: where they are cheap, where they are not, and at the least.
const MANY_MEMBERS: usize = 50;
const FEW_MEMBERS: usize = 12;
const FEWEST_MEMBERS: usize = 2;
/// All members together hold no more than this, and no more than a quarter of the memory limit.
const MOST_MEMBER_BYTES: f64 = 1e9;
/// No solver keeps more numbers than this for each row.
const MOST_NUMBERS_PER_ROW: f64 = 4000.0;
const WORST_R_HAT: f64 = 1.1;

/// What the chains say of each learned value.
#[derive(Clone, Debug, PartialEq)]
pub struct Chains {
    pub marginals: Vec<Marginal>,
}

/// One learned value's posterior: its sd, its central 95%, and how well the chains agree on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marginal {
    pub sd: f64,
    pub lower: f64,
    pub upper: f64,
    pub r_hat: f64,
    pub effective_draws: f64,
}

pub struct Sampled {
    pub chains: Chains,
    /// The model at evenly spaced states of each chain.
    pub draws: Vec<Model>,
}

pub fn sample(
    best: &Optimum,
    data: &Data,
    options: &Options,
    control: &Control,
) -> Result<Sampled> {
    let model = &best.model;
    let target = Target::new(model, data);
    let root = laplace_root(&best.run.local.curvature)?;
    let steps = steps_per_chain(data.len(), root.nrows());
    let silent = control.silent();
    let chains = parallel::try_map(CHAINS, |chain| {
        let mut objective = Objective::new(data, options, control);
        let random = random(options.seed, chain as u64);
        let reporter = if chain == 0 { control } else { &silent };
        run_chain(
            &target,
            &mut objective,
            root.clone(),
            steps,
            random,
            reporter,
        )
    })?;

    let each = members_per_chain(data.len(), options.max_memory);
    let mut draws = Vec::new();
    for states in &chains {
        let spaced = (0..each).map(|member| &states[member * states.len() / each]);
        draws.extend(spaced.map(|state| model.with_unconstrained(state)));
    }
    let learned = model.learned().enumerate();
    let marginals = learned.map(|(index, param)| Marginal::of(&chains, index, param));
    Ok(Sampled {
        chains: Chains {
            marginals: marginals.collect(),
        },
        draws,
    })
}

/// A root of the covariance of Laplace's approximation, made no wider than the default prior.
fn laplace_root(curvature: &Matrix) -> Result<Matrix> {
    let size = curvature.nrows();
    let prior_precision = Matrix::identity(size, size) * DEFAULT_PRIOR_SD.powi(-2);
    let covariance = linalg::pseudo_inverse(&(curvature + prior_precision))?.inverse;
    linalg::covariance_root(&covariance)
}

fn steps_per_chain(rows: usize, learned: usize) -> usize {
    let n = rows as f64;
    let operations_per_step = n.powi(3) + OPERATIONS_PER_PAIR * n * n;
    let fewest = STEPS_PER_PARAMETER.start() * learned.max(3);
    let most = STEPS_PER_PARAMETER.end() * learned.max(2);
    ((OPERATIONS_PER_CHAIN / operations_per_step) as usize).clamp(fewest, most)
}

/// Each member is a posterior of its own, which may hold an n×n factor.
fn members_per_chain(rows: usize, max_memory: u64) -> usize {
    let n = rows as f64;
    let bytes_each = 8.0 * n * n.min(MOST_NUMBERS_PER_ROW);
    let bytes = (max_memory as f64 / 4.0).min(MOST_MEMBER_BYTES);
    let wanted = if rows <= MOST_ROWS_FOR_MANY_MEMBERS {
        MANY_MEMBERS
    } else {
        FEW_MEMBERS
    };
    ((bytes / bytes_each / CHAINS as f64) as usize).clamp(FEWEST_MEMBERS, wanted)
}

impl Marginal {
    fn of(chains: &[Vec<Vector>], index: usize, param: &Param) -> Self {
        let trace = |states: &Vec<Vector>| states.iter().map(|state| state[index]).collect();
        let traces: Vec<Vec<f64>> = chains.iter().map(trace).collect();
        let convergence = Convergence::of(&traces);
        let pooled = traces.iter().flatten();
        let mut values: Vec<f64> = pooled.map(|&theta| param.to_constrained(theta)).collect();
        Self {
            sd: sd(&values),
            lower: quantile(&mut values, 0.025),
            upper: quantile(&mut values, 0.975),
            r_hat: convergence.r_hat,
            effective_draws: convergence.effective_draws,
        }
    }
}

impl Chains {
    pub fn warning(&self) -> Option<Warning> {
        let r_hats = self.marginals.iter().map(|marginal| marginal.r_hat);
        let worst = r_hats.fold(1.0, f64::max);
        if worst <= WORST_R_HAT {
            return None;
        }
        let statement = format!(
            "the sampler's chains disagree (R-hat {})",
            rounded(worst, 3)
        );
        let message = Message::new(statement)
            .advice("give priors")
            .advice("simplify the model");
        Some(Warning::new(WarningKind::NotConverged, message))
    }
}
