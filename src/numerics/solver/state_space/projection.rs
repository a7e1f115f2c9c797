//! Functionals of the curve, each in one forward pass of the filter.

use super::filter::{FilterState, Pass, Readings, batches};
use super::layout::Layout;
use super::places::Places;
use super::storage::Vector;
use super::system::System;
use crate::numerics::kernel::sde::dot;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column, column_mut};
use crate::numerics::solver::solution::Projection;
use std::ops::Range;

pub struct Rows<'a, L: Layout> {
    pub system: &'a System<L, f64>,
    pub places: Places<'a>,
    pub noise: &'a [f64],
    pub targets: &'a Matrix,
}

impl<L: Layout> Rows<'_, L> {
    /// Each column's innovations, divided by their sds.
    pub fn whiten(&self, mut columns: Matrix) -> Matrix {
        let layout = &self.system.layout;
        let mut pass = Pass::new();
        let mut state = FilterState::prior(self.system, self.places.x[0]);
        let mut means = vec![layout.zero_vector(); columns.ncols()];
        for rows in batches(0..self.places.len()) {
            pass.run(self.system, &mut state, self.readings(rows.clone()));
            for (j, mean) in means.iter_mut().enumerate() {
                let values = &mut column_mut(&mut columns, j)[rows.clone()];
                pass.whiten(layout, mean, values);
            }
        }
        columns
    }

    /// Σ wⱼ f(uⱼ) for rising uⱼ, in time linear in the rows and the nodes.
    pub fn sum(&self, nodes: Places, weights: &[f64]) -> Projection {
        let mut sum = RunningSum::new(self, nodes.x[0].min(self.places.x[0]));
        let mut next = 0;
        for (node, &weight) in weights.iter().enumerate() {
            let later = self.places.x[next..].iter();
            let end = next + later.take_while(|&&x| x <= nodes.x[node]).count();
            sum.observe(next..end);
            sum.add(nodes.row(node), weight);
            next = end;
        }
        sum.observe(next..self.places.len());
        Projection {
            means: Matrix::from_vec(1, sum.means.len(), sum.means),
            covariance: Matrix::from_element(1, 1, sum.variance),
        }
    }

    fn readings(&self, rows: Range<usize>) -> Readings<'_, f64> {
        let all = Readings {
            places: self.places,
            y: column(self.targets, 0),
            noise: self.noise,
        };
        all.rows(rows)
    }
}

/// The sum s so far, as one more entry of the filter's state: fixed-point smoothing (Anderson and Moore 1979, section 7.2).
struct RunningSum<'a, L: Layout> {
    rows: &'a Rows<'a, L>,
    pass: Pass<L, f64>,
    state: FilterState<L, f64>,
    /// The state's mean m, for each target.
    state_means: Vec<Vector<L, f64>>,
    /// c = Cov\[state, s\], which follows the recursion of m with all targets zero.
    covariance: Vector<L, f64>,
    /// E\[s\], for each target.
    means: Vec<f64>,
    variance: f64,
}

impl<'a, L: Layout> RunningSum<'a, L> {
    fn new(rows: &'a Rows<'a, L>, start: f64) -> Self {
        let zero = rows.system.layout.zero_vector();
        let targets = rows.targets.ncols();
        Self {
            rows,
            pass: Pass::new(),
            state: FilterState::prior(rows.system, start),
            state_means: vec![zero.clone(); targets],
            covariance: zero,
            means: vec![0.0; targets],
            variance: 0.0,
        }
    }

    /// A row with the innovation v and its variance S adds (h·c) v/S to E\[s\], and takes (h·c)²/S from Var\[s\].
    fn observe(&mut self, rows: Range<usize>) {
        let system = self.rows.system;
        for rows in batches(rows) {
            let readings = self.rows.readings(rows.clone());
            self.pass.run(system, &mut self.state, readings);
            // The innovation of a zero target is −h·c.
            let mut gains = vec![0.0; rows.len()];
            (self.pass).follow(&system.layout, &mut self.covariance, &mut gains);
            for (gain, update) in gains.iter_mut().zip(self.pass.updates()) {
                self.variance -= gain.powi(2) / update.variance;
                *gain /= -update.variance;
            }
            for (target, mean) in self.state_means.iter_mut().enumerate() {
                let mut innovations = column(self.rows.targets, target)[rows.clone()].to_vec();
                self.pass.follow(&system.layout, mean, &mut innovations);
                self.means[target] += dot(&gains, &innovations);
            }
        }
    }

    /// s += w h·state
    fn add(&mut self, node: Places, weight: f64) {
        let system = self.rows.system;
        self.pass.advance(system, &mut self.state, node);
        for vector in self.state_means.iter_mut().chain([&mut self.covariance]) {
            self.pass.follow(&system.layout, vector, &mut [0.0]);
        }
        let h = self.pass.model.observation(&system.layout, 0);
        let mut p_h = system.layout.zero_vector();
        self.state.covariance_times(system, h, &mut p_h);
        for (mean, state_mean) in self.means.iter_mut().zip(&self.state_means) {
            *mean += weight * dot(h, state_mean);
        }
        self.variance += weight * (2.0 * dot(h, &self.covariance) + weight * dot(h, &p_h));
        add_scaled(&mut self.covariance, weight, &p_h);
    }
}
