//! A random search for the nonlinear parameters that have no start.

use super::guesses::Guesses;
use super::problem::{Point, Problem};
use crate::numerics::inference::starts::{Heuristic, Heuristics};
use crate::numerics::math::random::Random;
use crate::numerics::thresholds::{GUESSES_PER_SWEEP, JOINT_GUESSES, SCAN_SWEEPS};
use rand::RngExt;

pub struct Scan<'a> {
    pub guesses: &'a Guesses,
    /// A value for every element of θ.
    pub start: &'a [f64],
    /// The elements that are guessed.
    pub open: &'a [usize],
    pub heuristics: Heuristics,
}

impl Scan<'_> {
    /// The best point that one stream of guesses finds.
    pub fn run(&self, problem: &Problem, random: &mut Random) -> Point {
        let mut best = Point {
            values: self.start.to_vec(),
            sum_of_squares: f64::INFINITY,
        };
        let mut improve = |elements: &[usize], tries: usize| {
            for _ in 0..tries {
                let mut values = best.values.clone();
                let anchor = random.random_range(0..problem.data.len());
                self.guesses
                    .fill(&mut values, elements, anchor, problem, random);
                let trial = problem.project(values);
                if trial.sum_of_squares <= best.sum_of_squares {
                    best = trial;
                }
            }
        };
        match self.open {
            [_] => improve(self.open, GUESSES_PER_SWEEP),
            _ => improve(self.open, JOINT_GUESSES),
        }
        // A joint guess is rarely right in all its values. Guessing one at a time keeps those that are.
        if self.heuristics.has(Heuristic::CoordinateSweeps) {
            for _ in 0..SCAN_SWEEPS {
                for &j in self.open {
                    improve(&[j], GUESSES_PER_SWEEP);
                }
            }
        }
        best
    }
}
