//! Lf = Σⱼ wⱼ f(uⱼ), which with the nodes and weights of a quadrature rule is an area.

use super::contract::Functionals;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::{Extent, Points};
use crate::numerics::kernel::basis::Basis;
use crate::numerics::kernel::evaluator::Evaluator;
use crate::numerics::kernel::tree::Kernel;
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use crate::parallel;
use std::ops::Range;

/// This many covariances take several seconds.
const MOST_PAIRS: usize = 4_000_000_000;
/// Nodes are taken this many at a time, which bounds the memory.
const BATCH: usize = 4096;
const POINTS_PER_TASK: usize = 256;

pub struct WeightedSum {
    /// The uⱼ, which rise along `input` and are alike along the others.
    pub nodes: Points,
    pub input: usize,
    pub weights: Vec<f64>,
    /// Of the stretch that the nodes stand for, along `input`.
    pub ends: [f64; 2],
}

impl WeightedSum {
    /// L of some functions, as one row. `tabulate` gives a row of their values for each point.
    pub fn of_functions(&self, tabulate: &dyn Fn(&Points) -> Matrix) -> Matrix {
        let of_batch = |(batch, weights): (usize, &[f64])| {
            let nodes = self.nodes.rows(batch * BATCH, weights.len()).into_owned();
            let weights = Matrix::from_column_slice(weights.len(), 1, weights);
            linalg::inner(&weights, &tabulate(&nodes))
        };
        self.weights.chunks(BATCH).enumerate().map(of_batch).sum()
    }

    /// For each point, the nodes with which its covariance is not zero.
    fn within_reach(&self, addend: &Kernel, x: &Points) -> Vec<Range<usize>> {
        let reach = if addend.inputs() == [self.input] {
            addend.reach()
        } else {
            f64::INFINITY
        };
        let nodes = column(&self.nodes, self.input);
        let below = |limit: f64| nodes.partition_point(|&node| node < limit);
        let around = |&x: &f64| below(x - reach)..below(x + reach);
        column(x, self.input).iter().map(around).collect()
    }
}

impl Functionals for WeightedSum {
    fn points(&self) -> &Points {
        &self.nodes
    }

    fn of_basis(&self, basis: &Basis) -> Matrix {
        self.of_functions(&|nodes| basis.design(nodes, None))
    }

    fn of_smooth_functions(&self, tabulate: &dyn Fn(&Points) -> Matrix, _: &[Extent]) -> Matrix {
        self.of_functions(tabulate)
    }

    fn of_one_end(&self, addend: &Kernel, x: &Points) -> Result<Matrix> {
        let reached = self.within_reach(addend, x);
        if reached.iter().map(Range::len).sum::<usize>() > MOST_PAIRS {
            let message = Message::new("the curve has too much detail to add up over this stretch")
                .advice("ask for a shorter one");
            return Err(Error::new(Cause::NoResult, message));
        }
        let tasks = reached.chunks(POINTS_PER_TASK).enumerate();
        let sums = parallel::map_items(tasks, |(task, reached)| {
            let mut evaluator = Evaluator::new(addend, x.ncols());
            let mut sums = vec![0.0; reached.len()];
            for (offset, nodes) in reached.iter().enumerate() {
                let point = task * POINTS_PER_TASK + offset;
                evaluator.against(&self.nodes, nodes.clone(), x, point, |nodes, block| {
                    sums[offset] += dot(block.values(), &self.weights[nodes]);
                });
            }
            sums
        });
        Ok(Matrix::from_vec(x.nrows(), 1, sums.concat()))
    }

    fn of_both_ends(&self, addend: &Kernel) -> Result<Matrix> {
        let of_one_end = self.of_one_end(addend, &self.nodes)?;
        let variance = dot(of_one_end.as_slice(), &self.weights);
        Ok(Matrix::from_element(1, 1, variance))
    }
}
