//! The posterior of f = h·z at one point, from the filter's state there, a pass over the next rows, and the adjoint of
//! those beyond.
//!
//! Where precise rows follow a wide uncertainty, as they do before the first row or within a first cycle, P − P N P
//! would lose every digit. So the next rows are taken forwards, by fixed-point smoothing, and N is used only when little
//! is left.

use super::adjoint::{Adjoint, pulled_back};
use super::filter::{FilterState, Pass};
use super::layout::Layout;
use super::storage::Vector;
use super::system::System;
use crate::numerics::kernel::sde::dot;

/// The share of a variance that the rounding in N may cost.
const MOST_ROUNDING: f64 = 1e-6;

pub struct Point<L: Layout> {
    pub mean: f64,
    pub variance: f64,
    /// Whether the pass went far enough for the rounding in N to do no harm.
    pub is_accurate: bool,
    /// P h, the covariance of f with the state there.
    pub p_h: Vector<L, f64>,
    /// g, its covariance with each innovation of the pass.
    with_innovations: Vec<f64>,
    /// N c, where c is its covariance with the state's error after the pass.
    n_c: Vector<L, f64>,
}

impl<L: Layout> Point<L> {
    /// The mean is h·m + Σ g v/S + c·r, and the variance is h·P h − Σ g²/S − c·N c.
    pub fn new(
        system: &System<L, f64>,
        state: &FilterState<L, f64>,
        h: &[f64],
        pass: &Pass<L, f64>,
        beyond: &Adjoint<L>,
    ) -> Self {
        let layout = &system.layout;
        let mut p_h = layout.zero_vector();
        state.covariance_times(system, h, &mut p_h);
        // c follows the recursion of the mean with all targets zero, whose innovations are −g.
        let mut c = p_h.clone();
        let mut with_innovations = vec![0.0; pass.updates().len()];
        pass.follow(layout, &mut c, &mut with_innovations);
        let mut n_c = layout.zero_vector();
        beyond.n_times(&c, &mut n_c);

        let filtered_variance = dot(h, &p_h);
        let mut mean = dot(h, &state.mean);
        let mut variance = filtered_variance;
        for (g, update) in with_innovations.iter_mut().zip(pass.updates()) {
            *g = -*g;
            mean += *g * update.innovation / update.variance;
            variance -= *g * *g / update.variance;
        }
        mean += dot(&c, &beyond.r);
        variance -= dot(&c, &n_c);

        // The subtractions have a rounding of their own, on which no longer pass would improve.
        let allowed = (MOST_ROUNDING * variance).max(f64::EPSILON * filtered_variance.abs());
        let is_doubtful = beyond.rounding_in_form(&c) > allowed;
        Self {
            mean,
            variance,
            is_accurate: !is_doubtful,
            p_h,
            with_innovations,
            n_c,
        }
    }

    /// h − N P h, with N as it is at the point. The arguments must be those of [`Self::new`].
    pub fn corrected(&self, layout: &L, h: &[f64], pass: &Pass<L, f64>) -> Vector<L, f64> {
        let mut corrected = pulled_back(layout, pass, &self.with_innovations, self.n_c.clone());
        for (entry, h) in corrected.iter_mut().zip(h) {
            *entry = h - *entry;
        }
        corrected
    }
}
