//! One Metropolis–Hastings chain for a density p, which mixes two moves (Tierney, 1994).
//!
//! A jump proposes θ′ from the mixture q, wherever the chain is, and is accepted with the ratio p(θ′)q(θ) / p(θ)q(θ′).
//! Jumps cross between modes, and give almost independent draws where q is good.
//!
//! A step picks component k by its share rₖ(θ) of q, proposes θ′ = θ + size · Lₖz, and is accepted with the ratio
//! p(θ′)rₖ(θ′) / p(θ)rₖ(θ). Steps go where q is poor.

use super::draw::Draw;
use super::mixture::pick;
use super::proposal::Proposal;
use crate::error::Result;
use crate::numerics::math::Vector;
use crate::numerics::math::random::Random;
use rand::RngExt;

/// The best size of step in d dimensions is about this over √d, and is worth about `STEP_WORTH`/d independent draws
/// (Gelman, Roberts and Gilks, 1996).
const FIRST_STEP_SIZE: f64 = 2.4;
const STEP_WORTH: f64 = 0.3;
/// Between the best rates for many dimensions, 0.23, and for one, 0.44.
const WANTED_ACCEPTANCE: f64 = 0.28;
/// While the size is tuned, a step changes its logarithm by this times the error in the rate.
const TUNING_GAIN: f64 = 0.3;
/// Each move is made at least this share of the time.
const LEAST_SHARE: f64 = 0.1;
/// A start is drawn from a mode's approximation, this many times as wide.
const DISPERSION: f64 = 2.0;
/// If this many such draws have no density, the chain starts at the mode.
const START_TRIES: usize = 20;
/// Enough offers to refit a proposal to.
const MOST_OFFERS: usize = 600;

/// log p(θ) up to a constant, and −∞ where there is none.
pub type LogDensity<'a> = Box<dyn FnMut(&Vector) -> Result<f64> + Send + 'a>;

/// A jump that was proposed, whether or not it was made.
pub struct Offer {
    pub draw: Draw,
    /// log p − log q
    pub log_weight: f64,
}

pub struct Chain<'a> {
    log_density: LogDensity<'a>,
    random: Random,
    state: Draw,
    step_size: f64,
    jump_share: f64,
    /// The first that had a density, since it was last tuned.
    pub offers: Vec<Offer>,
    pub draws: Vec<Draw>,
}

impl<'a> Chain<'a> {
    /// Starts well away from the centre of one of the proposal's modes.
    pub fn new(
        mut log_density: LogDensity<'a>,
        proposal: &Proposal,
        mode: usize,
        mut random: Random,
    ) -> Result<Self> {
        let mode = &proposal.fitted.components[mode];
        let mut state = Draw {
            point: mode.centre.clone(),
            log_density: log_density(&mode.centre)?,
        };
        for _ in 0..START_TRIES {
            let point = mode.step(&mut random) * DISPERSION + &mode.centre;
            let log_density = log_density(&point)?;
            if log_density.is_finite() {
                state = Draw { point, log_density };
                break;
            }
        }
        Ok(Self {
            step_size: FIRST_STEP_SIZE / (state.point.len() as f64).sqrt(),
            jump_share: 0.5,
            offers: Vec::new(),
            draws: Vec::new(),
            log_density,
            random,
            state,
        })
    }

    /// Forgets its draws, and suits its moves to this proposal. Each move gets a share in proportion to its worth.
    pub fn tune(&mut self, proposal: &Proposal, moves: usize) -> Result<()> {
        self.draws.clear();
        self.offers.clear();
        let pairs = moves.div_ceil(2);
        let mut jumps = 0.0;
        for _ in 0..pairs {
            jumps += f64::from(self.jump(proposal)?);
            let accepted = self.step(proposal)?;
            self.step_size *= (TUNING_GAIN * (f64::from(accepted) - WANTED_ACCEPTANCE)).exp();
        }
        let step_worth = STEP_WORTH / self.state.point.len() as f64;
        // By Laplace's rule of succession, since the jumps are few.
        let jump_rate = (jumps + 1.0) / (pairs + 2) as f64;
        let share = jump_rate / (jump_rate + step_worth);
        self.jump_share = share.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        Ok(())
    }

    /// Makes this many moves, and keeps the last state as a draw.
    pub fn draw(&mut self, proposal: &Proposal, moves: usize) -> Result<()> {
        for _ in 0..moves {
            if self.random.random::<f64>() < self.jump_share {
                self.jump(proposal)?;
            } else {
                self.step(proposal)?;
            }
        }
        self.draws.push(self.state.clone());
        Ok(())
    }

    fn jump(&mut self, proposal: &Proposal) -> Result<bool> {
        let q = &proposal.jumps;
        let point = q.draw(&mut self.random);
        let draw = self.evaluate(point)?;
        let log_proposal = q.log_density(&draw.point);
        if draw.log_density.is_finite() && self.offers.len() < MOST_OFFERS {
            self.offers.push(Offer {
                draw: draw.clone(),
                log_weight: draw.log_density - log_proposal,
            });
        }
        Ok(self.consider(draw, q.log_density(&self.state.point) - log_proposal))
    }

    fn step(&mut self, proposal: &Proposal) -> Result<bool> {
        let q = &proposal.fitted;
        let shares = q.shares(&self.state.point);
        let k = pick(&shares, &mut self.random);
        let point = q.components[k].step(&mut self.random) * self.step_size + &self.state.point;
        let log_correction = (q.shares(&point)[k] / shares[k]).ln();
        let draw = self.evaluate(point)?;
        Ok(self.consider(draw, log_correction))
    }

    fn evaluate(&mut self, point: Vector) -> Result<Draw> {
        let log_density = (self.log_density)(&point)?;
        Ok(Draw { point, log_density })
    }

    /// Moves there by the Metropolis–Hastings rule, and says whether it did.
    fn consider(&mut self, draw: Draw, log_correction: f64) -> bool {
        let log_ratio = draw.log_density - self.state.log_density + log_correction;
        let accepted = self.random.random::<f64>().ln() < log_ratio;
        if accepted {
            self.state = draw;
        }
        accepted
    }
}
