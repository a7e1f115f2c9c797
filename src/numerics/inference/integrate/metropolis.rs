//! Adaptive random-walk Metropolis (Haario, Saksman and Tamminen 2001).
//!
//! The proposal is θ′ = θ + step · L z for standard normal z. The first third of a chain adapts the step and L, and is
//! thrown away.

use super::target::Target;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::inference::objective::Objective;
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::{Matrix, Vector, linalg};
use rand::RngExt;

/// The best step in d dimensions is about this over √d (Gelman, Roberts and Gilks 1996).
const FIRST_STEP: f64 = 2.4;
/// Between the best rates for many dimensions, 0.23, and for one, 0.44.
const WANTED_ACCEPTANCE: f64 = 0.28;
/// The share of the first proposal's covariance that stays in the adapted one, in case the chain has hardly moved.
const FIRST_COVARIANCE_KEPT: f64 = 0.2;
/// The gain falls as 1/age, which makes the step settle. It is capped, so that no one proposal changes the step much.
const GAIN_DECAY: f64 = 0.1;
const LEAST_INVERSE_GAIN: f64 = 3.0;

struct Proposal {
    step: f64,
    /// L
    root: Matrix,
}

impl Proposal {
    fn draw(&self, from: &Vector, random: &mut Random) -> Vector {
        from + &self.root * Vector::from_fn(from.len(), |_, _| self.step * normal(random))
    }

    /// Robbins–Monro on the log of the step, with a gain that falls with `age`.
    fn adapt_step(&mut self, accepted: bool, age: usize) {
        let inverse_gain = (1.0 + GAIN_DECAY * age as f64).max(LEAST_INVERSE_GAIN);
        self.step *= ((f64::from(accepted) - WANTED_ACCEPTANCE) / inverse_gain).exp();
    }

    fn adapt_shape(&mut self, states: &[Vector]) -> Result<()> {
        let mut deviations = Matrix::from_columns(states);
        let mean = deviations.column_mean();
        for mut deviation in deviations.column_iter_mut() {
            deviation -= &mean;
        }
        let observed = linalg::outer(&deviations, &deviations) / states.len() as f64;
        let first = linalg::outer(&self.root, &self.root);
        self.root = linalg::covariance_root(&(observed + first * FIRST_COVARIANCE_KEPT))?;
        Ok(())
    }
}

/// The states after the warm-up, from the target's own model on. `root` is the first L.
pub fn run_chain(
    target: &Target,
    objective: &mut Objective,
    root: Matrix,
    steps: usize,
    mut random: Random,
    control: &Control,
) -> Result<Vec<Vector>> {
    let warm_up = steps / 3;
    let reshape_at = warm_up / 2;
    let step = FIRST_STEP / (root.nrows() as f64).sqrt();
    let mut proposal = Proposal { step, root };
    let mut state = target.model.unconstrained();
    let mut log_density = target.log_density(&state, objective)?;
    let mut states = Vec::with_capacity(steps);
    for iteration in 0..steps {
        control.report("sampling hyperparameters", iteration as f64 / steps as f64);
        let proposed = proposal.draw(&state, &mut random);
        let proposed_log_density = target.log_density(&proposed, objective)?;
        let accepted = random.random::<f64>().ln() < proposed_log_density - log_density;
        if accepted {
            state = proposed;
            log_density = proposed_log_density;
        }
        states.push(state.clone());
        if iteration < warm_up {
            proposal.adapt_step(accepted, iteration % (reshape_at + 1));
        }
        if iteration == reshape_at {
            proposal.adapt_shape(&states)?;
        }
    }
    Ok(states.split_off(warm_up))
}
