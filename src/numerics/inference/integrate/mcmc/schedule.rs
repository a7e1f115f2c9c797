//! Runs the chains until they converge or their work is spent.
//!
//! They run in rounds. Within a round nothing adapts, so its draws are those of a Markov chain. A round that goes well
//! is extended to the end. One that does not is a warm-up: the proposal is refitted to its draws, which are then
//! dropped, and the next round is twice as long.

use super::chain::{Chain, LogDensity, Offer};
use super::convergence::{Convergence, FEWEST_EFFECTIVE_DRAWS};
use super::draw::Draw;
use super::proposal::Proposal;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::math::random::random;
use crate::numerics::math::stats::mean;
use crate::numerics::math::vector::dot;
use crate::parallel;
use std::ops::ControlFlow;

const CHAINS: usize = 4;
/// Each chain's moves in the first round are this many, and this many more for each dimension.
const FIRST_MOVES: usize = 40;
const FIRST_MOVES_PER_DIMENSION: usize = 6;
/// A round begins with tuning, of this share of its length and at least this many moves.
const TUNING_SHARE: f64 = 0.15;
const FEWEST_TUNING_MOVES: usize = 24;
/// A proposal that gives this many effective draws for each draw could gain too little from a refit.
const GOOD_EFFICIENCY: f64 = 0.25;
/// A round is kept if it looks like converging within this many times its length. A fresh one would cost as much.
const LONGEST_EXTENSION: f64 = 3.0;
/// Convergence is checked each time that a round has grown by this factor.
const GROWTH: f64 = 1.25;
/// A round that plans more moves than this for each chain keeps only some of its states.
const MOST_PLANNED_DRAWS: usize = 1000;
/// The proposal is refitted to about this many draws at most.
const MOST_FITTED_DRAWS: usize = 1000;

/// For all the chains together.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    /// They go on to this many, even if they have converged.
    pub fewest_draws: usize,
    /// They stop after this many evaluations of the density, even if they have not.
    pub most_moves: usize,
}

pub struct Sample {
    /// Of all the chains.
    pub draws: Vec<Draw>,
    /// For each coordinate.
    pub convergence: Vec<Convergence>,
}

/// Each chain gets its own `log_density`, and they start from the proposal's modes in turn.
pub fn run<'a>(
    log_density: &(dyn Fn() -> Result<LogDensity<'a>> + Sync),
    proposal: Proposal,
    length: Length,
    seed: u64,
    control: &Control,
) -> Result<Sample> {
    let chains = parallel::try_map(CHAINS, |chain| {
        let random = random(seed, chain as u64);
        Chain::new(log_density()?, &proposal, chain % proposal.modes, random)
    })?;
    let dimensions = proposal.fitted.components[0].centre.len();
    let mut sampler = Sampler {
        chains,
        proposal,
        dimensions,
        control,
        fewest_draws: length.fewest_draws.div_ceil(CHAINS),
        moves_left: length.most_moves / CHAINS,
        moves_made: 0,
    };
    let mut moves = FIRST_MOVES + FIRST_MOVES_PER_DIMENSION * dimensions;
    loop {
        match sampler.round(moves)? {
            ControlFlow::Continue(longer) => moves = longer,
            ControlFlow::Break(convergence) => {
                let draws = sampler.chains.into_iter().flat_map(|chain| chain.draws);
                let draws = draws.collect();
                return Ok(Sample { draws, convergence });
            }
        }
    }
}

/// Its counts are for each chain.
struct Sampler<'a, 'b> {
    chains: Vec<Chain<'a>>,
    proposal: Proposal,
    dimensions: usize,
    control: &'b Control,
    fewest_draws: usize,
    moves_left: usize,
    moves_made: usize,
}

impl<'a> Sampler<'a, '_> {
    /// The diagnostics of the last round, or else the length of the next.
    fn round(&mut self, moves: usize) -> Result<ControlFlow<Vec<Convergence>, usize>> {
        let tuning = FEWEST_TUNING_MOVES.max((TUNING_SHARE * moves as f64) as usize);
        self.advance(tuning, &|chain, proposal| chain.tune(proposal, tuning))?;
        let stride = moves.div_ceil(MOST_PLANNED_DRAWS);
        let mut more = moves / stride;
        loop {
            self.draw(more, stride)?;
            let drawn = self.chains[0].draws.len();
            let convergence = self.convergence();
            let next_moves = 2 * drawn * stride;
            if self.moves_left >= 2 * next_moves && self.is_warm_up(&convergence, drawn) {
                self.refit(&convergence)?;
                return Ok(ControlFlow::Continue(next_moves));
            }
            let wanted = if drawn < self.fewest_draws {
                self.fewest_draws.min(2 * drawn)
            } else if convergence.iter().all(Convergence::is_reached) {
                drawn
            } else {
                (GROWTH * drawn as f64) as usize
            };
            more = (wanted - drawn).min(self.moves_left / stride);
            if more == 0 {
                return Ok(ControlFlow::Break(convergence));
            }
        }
    }

    /// Whether these draws are worth too little each, and too few in all, to go on with this proposal.
    fn is_warm_up(&self, convergence: &[Convergence], drawn: usize) -> bool {
        let effective = convergence.iter().map(Convergence::effective_draws);
        let fewest = effective.fold(f64::INFINITY, f64::min);
        let is_efficient = fewest >= GOOD_EFFICIENCY * (CHAINS * drawn) as f64;
        let ends_soon = LONGEST_EXTENSION * fewest >= FEWEST_EFFECTIVE_DRAWS
            && LONGEST_EXTENSION * drawn as f64 >= self.fewest_draws as f64;
        !is_efficient && !ends_soon
    }

    /// To the draws, and to the jumps that were offered, which show the tails better where jumps are often accepted.
    fn refit(&mut self, convergence: &[Convergence]) -> Result<()> {
        let stride = (CHAINS * self.chains[0].draws.len()).div_ceil(MOST_FITTED_DRAWS);
        let all = self.chains.iter().flat_map(|chain| &chain.draws);
        let mut draws: Vec<&Draw> = all.step_by(stride).collect();
        // Chains that disagree are worth few draws of the whole, but each distinct state still shows a local shape.
        let distinct = draws.chunk_by(|a, b| a.point == b.point).count() as f64;
        let bulk: Vec<f64> = convergence.iter().map(|found| found.bulk).collect();
        let mut worth = vec![(distinct * mean(&bulk)).sqrt() / draws.len() as f64; draws.len()];

        let offers: Vec<&Offer> = self.chains.iter().flat_map(|it| &it.offers).collect();
        draws.extend(offers.iter().map(|offer| &offer.draw));
        worth.extend(importance(&offers));
        self.proposal.refit(&draws, &worth)
    }

    fn draw(&mut self, draws: usize, stride: usize) -> Result<()> {
        let mut left = draws;
        while left > 0 {
            // In batches, between which progress is reported.
            let batch = left.min(FIRST_MOVES.max(self.moves_made / (4 * stride)));
            self.advance(batch * stride, &|chain, proposal| {
                (0..batch).try_for_each(|_| chain.draw(proposal, stride))
            })?;
            left -= batch;
        }
        Ok(())
    }

    /// Has each chain do `work`, which takes this many moves.
    fn advance(
        &mut self,
        moves: usize,
        work: &(dyn Fn(&mut Chain<'a>, &Proposal) -> Result<()> + Sync),
    ) -> Result<()> {
        // The number of moves is not known ahead. Progress is one half after the fewest that could do.
        let done = self.moves_made as f64;
        let fraction = done / (done + self.fewest_draws as f64);
        self.control.report("sampling hyperparameters", fraction);
        self.moves_made += moves;
        self.moves_left = self.moves_left.saturating_sub(moves);
        let proposal = &self.proposal;
        let outcomes = parallel::map_items(&mut self.chains, |chain| work(chain, proposal));
        outcomes.into_iter().collect()
    }

    fn convergence(&self) -> Vec<Convergence> {
        let chains: Vec<&[Draw]> = self.chains.iter().map(|chain| &chain.draws[..]).collect();
        parallel::map(self.dimensions, |coordinate| {
            let trace = |draws: &&[Draw]| draws.iter().map(|draw| draw.point[coordinate]).collect();
            Convergence::of(&chains.iter().map(trace).collect::<Vec<Vec<f64>>>())
        })
    }
}

/// The weights w = p/q, cut off at √n times their mean (Ionides, 2008), and scaled to add up to (Σ w)²/Σ w².
fn importance(offers: &[&Offer]) -> Vec<f64> {
    let log_weights = offers.iter().map(|offer| offer.log_weight);
    let largest = log_weights.clone().fold(f64::MIN, f64::max);
    let weights: Vec<f64> = log_weights.map(|it| (it - largest).exp()).collect();
    let cap = mean(&weights) * (weights.len() as f64).sqrt();
    let weights: Vec<f64> = weights.iter().map(|weight| weight.min(cap)).collect();
    let scale = weights.iter().sum::<f64>() / dot(&weights, &weights);
    weights.iter().map(|weight| scale * weight).collect()
}
