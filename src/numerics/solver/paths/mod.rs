//! Draws of the posterior at many points of one input, by Matheron's rule (Wilson and others 2020, "Efficiently
//! sampling functions from Gaussian process posteriors"). With g drawn from the prior and ε from the noise,
//!
//! ```text
//! g(x*) − K(x*, x) C⁻¹ (g(x) + ε)
//! ```
//!
//! is a draw of the curve's departure from its posterior mean. No matrix of points × points is formed: each addend is
//! drawn by its state-space form or, if it is smooth, at a few nodes.

mod smooth;

use self::smooth::SmoothPaths;
use super::cost::afford;
use super::memo::Memo;
use super::problem::{Problem, Want, WeightPrior};
use super::state_space::{MarkovPaths, reads_places_alone};
use super::table::AUTO;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::stats::argsort;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column, linalg};
use crate::parallel;

/// Each thread holds about this many numbers for each row and point.
const WORKING_NUMBERS: f64 = 12.0;

/// The rows that a posterior was conditioned on, without their readings.
pub struct Pathwise {
    /// The addends that have a state-space form,
    markov: Kernel,
    /// and the others.
    smooth: Kernel,
    x: Points,
    noise: Vec<f64>,
    max_memory: u64,
}

impl Pathwise {
    /// None unless every addend can be drawn at many points.
    pub fn new(kernel: &Kernel, x: &Points, noise: &[f64], max_memory: u64) -> Option<Self> {
        let addends = kernel.addends().iter().cloned();
        let (markov, smooth) = addends.partition(|addend| addend.state_size().is_some());
        let smooth = Kernel::sum(smooth);
        let can_be_drawn = reads_places_alone(kernel)
            && smooth.categories().is_empty()
            && smooth.bandwidth().is_finite();
        can_be_drawn.then(|| Self {
            markov: Kernel::sum(markov),
            smooth,
            x: x.clone(),
            noise: noise.to_vec(),
            max_memory,
        })
    }

    /// One column for each stream of random numbers.
    pub fn departures(&self, at: &Points, streams: Vec<Random>) -> Result<Matrix> {
        let rows = self.x.nrows();
        let working = WORKING_NUMBERS * (parallel::threads() * (rows + at.nrows())) as f64;
        afford("drawing at so many points", working, self.max_memory)?;
        let both = linalg::stacked(&[self.x.clone(), at.clone()]);
        let order = argsort(column(&both, 0));
        let rising = both.select_rows(&order);
        let mut ranks = vec![0; order.len()];
        for (rank, &index) in order.iter().enumerate() {
            ranks[index] = rank;
        }
        let (of_rows, of_points) = ranks.split_at(rows);
        let markov = MarkovPaths::new(&self.markov, &rising)?;
        let smooth = SmoothPaths::new(&self.smooth, &rising, self.max_memory)?;

        let draw = |mut random: Random| -> Result<Vec<f64>> {
            let mut path = markov.draw(&mut random);
            add_scaled(&mut path, 1.0, &smooth.draw(&mut random));
            let reading =
                |row: usize, _| path[of_rows[row]] + self.noise[row].sqrt() * normal(&mut random);
            let alpha = self.solved(Matrix::from_fn(rows, 1, reading))?;
            let mut spread = vec![0.0; path.len()];
            for (&rank, &weight) in of_rows.iter().zip(&alpha) {
                spread[rank] = weight;
            }
            add_scaled(&mut path, -1.0, &markov.covariance_times(&spread));
            add_scaled(&mut path, -1.0, &smooth.covariance_times(&self.x, &alpha));
            Ok(of_points.iter().map(|&rank| path[rank]).collect())
        };
        let count = streams.len();
        let draws: Result<Vec<_>> = parallel::map_items(streams, draw).into_iter().collect();
        Ok(Matrix::from_vec(at.nrows(), count, draws?.concat()))
    }

    /// C⁻¹·readings, each entry of which is a row's leave-one-out residual over its variance.
    fn solved(&self, readings: Matrix) -> Result<Vec<f64>> {
        let problem = Problem {
            kernel: &Kernel::sum(vec![self.markov.clone(), self.smooth.clone()]),
            x: &self.x,
            targets: &readings,
            noise: &self.noise,
            noise_derivatives: &[],
            weight_prior: WeightPrior::Gaussian,
            max_memory: self.max_memory,
            control: &Control::default(),
        };
        let mut solution = AUTO.run(&problem, Want::Posterior, &mut Memo::default())?;
        Ok(solution.take_conditioned()?.left_out.alpha())
    }
}
