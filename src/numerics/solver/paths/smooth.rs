//! A smooth curve at many points, from its values at a few. The input is cut into panels so short that the curve is a
//! polynomial on each, which its values at the Chebyshev nodes fix.

use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::{Evaluator, Kernel};
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::cost::afford;
use crate::numerics::solver::low_rank::{NODES, cut, points_along};
use std::ops::Range;

pub struct SmoothPaths<'a> {
    kernel: &'a Kernel,
    x: &'a [f64],
    /// None at all for a kernel that is zero.
    panels: Vec<Range<usize>>,
    nodes: Points,
    /// Of the covariance at the nodes.
    root: Matrix,
}

impl<'a> SmoothPaths<'a> {
    /// The points must rise along the first input.
    pub fn new(kernel: &'a Kernel, points: &'a Points, max_memory: u64) -> Result<Self> {
        let x = column(points, 0);
        // A polynomial of degree q follows frequencies up to 2q over its panel's width. This is half of that width.
        let width = NODES as f64 / kernel.bandwidth();
        let panels = if kernel.is_zero() {
            Vec::new()
        } else {
            cut(x, width)
        };
        let nodes_of = |panel: &Range<usize>| match &x[panel.clone()] {
            few if few.len() <= NODES => few.to_vec(),
            many => chebyshev_nodes(many, NODES),
        };
        let nodes = points_along(panels.iter().flat_map(nodes_of).collect(), points.ncols());
        let numbers = 2.0 * (nodes.nrows() as f64).powi(2);
        afford("drawing a curve with so many turns", numbers, max_memory)?;
        Ok(Self {
            root: linalg::covariance_root(&kernel.cross(&nodes, &nodes))?,
            kernel,
            x,
            panels,
            nodes,
        })
    }

    pub fn draw(&self, random: &mut Random) -> Vec<f64> {
        let normals = Matrix::from_fn(self.nodes.nrows(), 1, |_, _| normal(random));
        self.through(linalg::product(&self.root, &normals).as_slice())
    }

    /// K(points, rows)·weights
    pub fn covariance_times(&self, rows: &Points, weights: &[f64]) -> Vec<f64> {
        let mut evaluator = Evaluator::new(self.kernel, rows.ncols());
        let mut sums = vec![0.0; self.nodes.nrows()];
        for (node, sum) in sums.iter_mut().enumerate() {
            evaluator.against(rows, 0..rows.nrows(), &self.nodes, node, |rows, block| {
                *sum += dot(block.values(), &weights[rows]);
            });
        }
        self.through(&sums)
    }

    /// The curve that has these values at the nodes.
    fn through(&self, mut at_nodes: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.x.len()];
        for panel in &self.panels {
            let (own, later) = at_nodes.split_at(panel.len().min(NODES));
            at_nodes = later;
            if panel.len() <= NODES {
                values[panel.clone()].copy_from_slice(own);
            } else {
                values[panel.clone()].copy_from_slice(&interpolate(own, &self.x[panel.clone()]));
            }
        }
        values
    }
}
