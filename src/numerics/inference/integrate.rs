//! Draws of the learned values from their posterior, by adaptive Metropolis.
//!
//! A value with a written prior has that prior. One with written bounds is uniform within them on the optimiser's
//! scale, as are places, periods and a formula's parameters. Any other is lognormal about its first start.

use super::objective::Objective;
use super::optimise::Optimum;
use super::options::Options;
use super::tuning::learned_values;
use crate::error::WarningKind;
use crate::error::{ErrorKind, Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::Starts;
use crate::numerics::math::stats::{self, autocorrelation, normal, quantile, random};
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};
use crate::text::rounded;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const CHAINS: usize = 4;
const DEFAULT_PRIOR_SD: f64 = 1.5;

/// This is part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chains {
    /// The learned values of the models that predictions average over.
    pub draws: Vec<Vec<f64>>,
    pub marginals: Vec<Marginal>,
}

/// One learned value's posterior: its sd, its central 95%, and how well the chains agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marginal {
    pub sd: f64,
    pub lower: f64,
    pub upper: f64,
    pub r_hat: f64,
    pub effective_draws: f64,
}

struct Target<'a> {
    model: &'a Model,
    bounds: Vec<(f64, f64)>,
    /// The code that each default prior is centred on.
    centres: Vec<Option<f64>>,
}

impl Target<'_> {
    fn log_density(&self, codes: &Vector, objective: &mut Objective) -> Result<f64> {
        if codes
            .iter()
            .zip(&self.bounds)
            .any(|(code, (low, high))| !(low..=high).contains(&code))
        {
            return Ok(f64::NEG_INFINITY);
        }
        let model = self.model.with_unconstrained(codes);
        let defaults = codes
            .iter()
            .zip(&self.centres)
            .filter_map(|(code, centre)| {
                centre.map(|centre| -0.5 * ((code - centre) / DEFAULT_PRIOR_SD).powi(2))
            });
        // A written prior is a density of the value or of its log, and the chain moves in codes.
        let jacobians = model
            .learned()
            .filter_map(|param| match param.written.prior? {
                Prior::Normal { .. } => Some(param.rate().ln()),
                Prior::LogNormal { .. } => Some((param.rate() / param.value).ln()),
            });
        match objective.value(&model) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            value => {
                Ok(value.unwrap_or(f64::NEG_INFINITY) + defaults.chain(jacobians).sum::<f64>())
            }
        }
    }
}

pub fn sample(best: &Optimum, data: &Data, options: &Options, control: &Control) -> Result<Chains> {
    let (model, n, p) = (&best.model, data.len() as f64, best.run.at.len());
    let typical = Starts::new(model, data, None).typical(model);
    let centres = model
        .learned()
        .zip(typical.learned())
        .map(|(param, typical)| {
            let unwritten = param.written.prior.is_none() && param.written.bounds.is_none();
            (unwritten && param.role.floor().is_some() && !matches!(param.role, Role::Period))
                .then(|| param.to_unconstrained(typical.value))
        });
    let target = Target {
        model,
        bounds: model.unconstrained_bounds(),
        centres: centres.collect(),
    };
    let widest = Matrix::identity(p, p) * DEFAULT_PRIOR_SD.powi(-2);
    let first_root = linalg::covariance_root(
        &linalg::partial_inverse(&(&best.run.local.curvature + widest))?.0,
    )?;
    let steps =
        ((2e11 / (n.powi(3) + 300.0 * n * n)) as usize).clamp(100 * p.max(3), 800 * p.max(2));
    let run = |chain: usize| {
        let mut objective = Objective::new(data, options, control);
        let progress = |step: usize| {
            (chain == 0)
                .then(|| control.report("sampling hyperparameters", step as f64 / steps as f64))
        };
        run_chain(
            &target,
            &mut objective,
            first_root.clone(),
            steps,
            random(options.seed, chain as u64),
            progress,
        )
    };
    let chains = (0..CHAINS)
        .into_par_iter()
        .map(run)
        .collect::<Result<Vec<_>>>()?;
    // Each draw becomes a posterior of its own, which may hold an n×n factor.
    let each =
        ((options.max_memory as f64 / 4.0).min(1e9) / (8.0 * n * n.min(4000.0)) / CHAINS as f64)
            .clamp(2.0, if n <= 200.0 { 50.0 } else { 12.0 }) as usize;
    let draws = chains.iter().flat_map(|chain| {
        (0..each)
            .map(move |k| learned_values(&model.with_unconstrained(&chain[k * chain.len() / each])))
    });
    let marginal = |(j, param): (usize, &Param)| {
        let series: Vec<Vec<f64>> = chains
            .iter()
            .map(|chain| chain.iter().map(|codes| codes[j]).collect())
            .collect();
        let mut values: Vec<f64> = series
            .iter()
            .flatten()
            .map(|code| param.to_constrained(*code))
            .collect();
        let (r_hat, effective_draws) = agreement(&series);
        Marginal {
            sd: stats::sd(&values),
            lower: quantile(&mut values, 0.025),
            upper: quantile(&mut values, 0.975),
            r_hat,
            effective_draws,
        }
    };
    Ok(Chains {
        draws: draws.collect(),
        marginals: model.learned().enumerate().map(marginal).collect(),
    })
}

/// The first third adapts the proposal's size and shape, and is thrown away.
fn run_chain<T>(
    target: &Target,
    objective: &mut Objective,
    mut root: Matrix,
    steps: usize,
    mut random: stats::Random,
    progress: impl Fn(usize) -> T,
) -> Result<Vec<Vector>> {
    let (p, warm_up) = (root.nrows(), steps / 3);
    let mut here = target.model.unconstrained();
    let (mut density, mut size, mut visited) = (
        target.log_density(&here, objective)?,
        2.4 / (p as f64).sqrt(),
        Vec::new(),
    );
    for step in 0..steps {
        progress(step);
        let trial = &here + &root * Vector::from_fn(p, |_, _| size * normal(&mut random));
        let trial_density = target.log_density(&trial, objective)?;
        let accepted = random.random::<f64>().ln() < trial_density - density;
        if accepted {
            (here, density) = (trial, trial_density);
        }
        visited.push(here.clone());
        if step < warm_up {
            size *= ((f64::from(accepted) - 0.28)
                / (1.0 + 0.1 * (step % (warm_up / 2 + 1)) as f64).max(3.0))
            .exp();
        }
        if step == warm_up / 2 {
            let mut spread = Matrix::from_columns(&visited);
            let centre = spread.column_mean();
            spread
                .column_iter_mut()
                .for_each(|mut column| column -= &centre);
            root = linalg::covariance_root(
                &(linalg::outer(&spread, &spread) / visited.len() as f64
                    + linalg::outer(&root, &root) * 0.2),
            )?;
        }
    }
    Ok(visited.split_off(warm_up))
}

/// Split R̂, and the effective number of draws from the autocorrelations until they die away.
fn agreement(chains: &[Vec<f64>]) -> (f64, f64) {
    let halves = || {
        chains
            .iter()
            .flat_map(|chain| chain.chunks_exact(chain.len() / 2))
    };
    let within = stats::mean(
        &halves()
            .map(|half| stats::sd(half).powi(2))
            .collect::<Vec<_>>(),
    );
    let between = stats::sd(&halves().map(stats::mean).collect::<Vec<_>>()).powi(2);
    let effective = |chain: &Vec<f64>| {
        let correlations = (1..chain.len() / 2)
            .map(|lag| autocorrelation(chain, lag))
            .take_while(|correlation| *correlation > 0.05);
        chain.len() as f64 / (1.0 + 2.0 * correlations.sum::<f64>())
    };
    if within > 0.0 {
        (
            (1.0 + between / within).sqrt(),
            chains.iter().map(effective).sum(),
        )
    } else {
        (99.0, 1.0)
    }
}

impl Chains {
    pub fn warning(&self) -> Option<Warning> {
        let worst = self
            .marginals
            .iter()
            .map(|marginal| marginal.r_hat)
            .fold(1.0, f64::max);
        let message = format!(
            "the sampler's chains disagree (R-hat {}); give priors, or simplify the model",
            rounded(worst, 3)
        );
        (worst > 1.1).then(|| Warning::new(WarningKind::NotConverged, message))
    }
}
