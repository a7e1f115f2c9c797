//! Random guesses at a formula's parameters.
//!
//! Most are balanced against the rest of the formula, at one of its `junctions`. The others are blind: a cycle that
//! the periodogram shows, or a number near 1.

use super::junctions::{Junction, Site};
use super::problem::Problem;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::{Heuristic, Heuristics, spectral_peaks};
use crate::numerics::math::random::Random;
use crate::numerics::model::Form;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::f64::consts::TAU;

/// In one joint guess, each value is balanced with one of these chances.
const BALANCED_SHARES: [f64; 4] = [1.0, 1.0, 0.5, 0.0];
/// This share of the blind guesses is of cycles.
const CYCLE_SHARE: f64 = 0.4;
/// The number of the periodogram's peaks that are guessed from.
const PEAKS: usize = 3;
/// A number is near 1 within this factor.
const NEAR_ONE: f64 = 10.0;
/// Exponents are mostly positive. This share of the numbers is negative.
const NEGATIVE_SHARE: f64 = 0.25;

pub struct Guesses {
    /// Those of each element of θ.
    junctions: Vec<Vec<Junction>>,
    /// Along each continuous input, the likeliest first.
    periods: Vec<Vec<f64>>,
}

impl Guesses {
    /// `data` holds all the rows, and `problem` may have fewer.
    pub fn new(problem: &Problem, data: &Data, heuristics: Heuristics) -> Self {
        let mut junctions: Vec<_> = (0..problem.size())
            .map(|j| Junction::all_of(problem, j))
            .collect();
        if !heuristics.has(Heuristic::BalancedGuesses) {
            junctions.iter_mut().for_each(Vec::clear);
        }
        let is_periodic =
            problem.tape().has_form(Form::Periodic) && heuristics.has(Heuristic::GuessCycle);
        let periods = |input: usize| {
            let peaks = spectral_peaks(data, input, &data.y);
            peaks.iter().take(PEAKS).map(|peak| peak.period).collect()
        };
        Self {
            junctions,
            periods: data
                .continuous()
                .filter(|_| is_periodic)
                .map(periods)
                .collect(),
        }
    }

    /// Guesses these elements together, as for a feature of the curve that lies at the problem's row `anchor`.
    pub fn fill(
        &self,
        values: &mut [f64],
        elements: &[usize],
        anchor: usize,
        problem: &Problem,
        random: &mut Random,
    ) {
        let share = BALANCED_SHARES[random.random_range(0..BALANCED_SHARES.len())];
        let mut balanced = Vec::new();
        for &j in elements {
            values[j] = self.blind(problem.param(j).range, random);
            if random.random_bool(share) {
                balanced.extend(self.junctions[j].choose(random));
            }
        }
        balanced.sort_by_key(|junction| junction.order);
        let site = Site::near(anchor, problem.data, random);
        for junction in balanced {
            let j = junction.element;
            let (low, high) = problem.param(j).range;
            let value = junction.guess(values, &site, problem, random);
            if value.is_finite() && (low..=high).contains(&value) {
                values[j] = value;
            }
        }
    }

    /// A guess within the bounds.
    fn blind(&self, (low, high): (f64, f64), random: &mut Random) -> f64 {
        let cycle = self
            .cycle(random)
            .filter(|_| random.random_bool(CYCLE_SHARE));
        let value = cycle.unwrap_or_else(|| number(random));
        if (low..=high).contains(&value) {
            value
        } else if (high - low).is_finite() {
            low + (high - low) * random.random::<f64>()
        } else {
            value.abs().clamp(low, high)
        }
    }

    /// A period, a frequency or an angular frequency, whose minimum is as narrow as a periodogram's peak.
    fn cycle(&self, random: &mut Random) -> Option<f64> {
        let periods = self.periods.choose(random)?;
        // Squaring the uniform number favours the likeliest period.
        let rank = random.random::<f64>().powi(2) * periods.len() as f64;
        let period = *periods.get(rank as usize)?;
        [period, period.recip(), TAU / period]
            .choose(random)
            .copied()
    }
}

/// An exponent or a phase.
fn number(random: &mut Random) -> f64 {
    let size = NEAR_ONE.powf(random.random_range(-1.0..1.0));
    if random.random_bool(NEGATIVE_SHARE) {
        -size
    } else {
        size
    }
}
