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

use self::smooth::{SmoothPaths, nodes_along};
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
use crate::numerics::math::stats::min_max;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column, linalg};
use crate::parallel;

/// Draws share a solve in batches of up to this many,
const MOST_DRAWS_AT_ONCE: usize = 32;

/// and of up to this many numbers (32 MiB), unless a single draw has more.
const MOST_NUMBERS_AT_ONCE: usize = 1 << 22;

/// Sorting the rows and the points together takes about this many numbers for each.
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

    /// Whether this is less work than a root of the covariance of so many points.
    pub fn suits(&self, points: usize) -> bool {
        let range = self.x[self.x.nrows() - 1] - self.x[0];
        nodes_along(range, &self.smooth) < points as f64
    }

    /// One column for each stream of random numbers.
    pub fn departures(&self, at: &Points, streams: Vec<Random>) -> Result<Matrix> {
        let rows = self.x.nrows();
        let length = rows + at.nrows();
        afford(
            "drawing at so many points",
            WORKING_NUMBERS * length as f64,
            self.max_memory,
        )?;
        let both = linalg::stacked(&[self.x.clone(), at.clone()]);
        let order = argsort(column(&both, 0));
        let rising = both.select_rows(&order);
        let markov = MarkovPaths::new(&self.markov, &rising, self.max_memory)?;
        let (least_noise, _) = min_max(&self.noise);
        let smooth = SmoothPaths::new(&self.smooth, &rising, least_noise, self.max_memory)?;

        // g(x) + ε, and then g(x*).
        let prior_draw = |stream: &Random| {
            let random = &mut stream.clone();
            let mut path = markov.draw(random);
            add_scaled(&mut path, 1.0, &smooth.draw(random));
            let mut values = vec![0.0; length];
            for (&index, value) in order.iter().zip(path) {
                values[index] = value;
            }
            for (value, noise) in values.iter_mut().zip(&self.noise) {
                *value += noise.sqrt() * normal(random);
            }
            values
        };
        let batch_size = (MOST_NUMBERS_AT_ONCE / length).clamp(1, MOST_DRAWS_AT_ONCE);
        let mut departures = Vec::with_capacity(at.nrows() * streams.len());
        for batch in streams.chunks(batch_size) {
            let draws = parallel::map_items(batch, prior_draw).concat();
            let draws = Matrix::from_vec(length, batch.len(), draws);
            let explained = self.posterior_means(&draws.rows(0, rows).into(), at)?;
            departures.extend(&(draws.rows_range(rows..) - explained));
        }
        Ok(Matrix::from_vec(at.nrows(), streams.len(), departures))
    }

    /// K(x*, x) C⁻¹·readings
    fn posterior_means(&self, readings: &Matrix, at: &Points) -> Result<Matrix> {
        let problem = Problem {
            kernel: &Kernel::sum(vec![self.markov.clone(), self.smooth.clone()]),
            x: &self.x,
            targets: readings,
            noise: &self.noise,
            noise_derivatives: &[],
            weight_prior: WeightPrior::Gaussian,
            max_memory: self.max_memory,
            control: &Control::default(),
        };
        let mut solution = AUTO.run(&problem, Want::Posterior, &mut Memo::default())?;
        solution.take_conditioned()?.posterior.means(at)
    }
}
