//! A smooth curve at many points, from its values at a few. The input is cut into panels so short that the curve is a
//! polynomial on each, which its values at the Chebyshev nodes fix.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::cost::afford;
use crate::numerics::solver::low_rank::{NODES, PivotedCholesky, cut, points_along};
use crate::numerics::solver::problem::{Problem, WeightPrior};
use std::ops::Range;

/// A polynomial of degree q follows frequencies up to 2q over its panel's width. Panels are half as wide as that, which
/// leaves only rounding.
fn panel_width(kernel: &Kernel) -> f64 {
    NODES as f64 / kernel.bandwidth()
}

/// About how many nodes a stretch of this length takes.
pub fn nodes_along(length: f64, kernel: &Kernel) -> f64 {
    NODES as f64 * length / panel_width(kernel)
}

pub struct SmoothPaths<'a> {
    x: &'a [f64],
    /// None at all for a kernel that is zero.
    panels: Vec<Range<usize>>,
    /// Of the covariance at the nodes.
    root: Matrix,
}

impl<'a> SmoothPaths<'a> {
    /// The points must rise along the first input. What the draws leave out is far below the variance `noise`.
    pub fn new(kernel: &Kernel, points: &'a Points, noise: f64, max_memory: u64) -> Result<Self> {
        let x = column(points, 0);
        if kernel.is_zero() {
            return Ok(Self {
                x,
                panels: Vec::new(),
                root: Matrix::zeros(0, 0),
            });
        }
        let panels = cut(x, panel_width(kernel));
        let nodes_of = |panel: &Range<usize>| match &x[panel.clone()] {
            few if few.len() <= NODES => few.to_vec(),
            many => chebyshev_nodes(many, NODES),
        };
        let nodes = points_along(panels.iter().flat_map(nodes_of).collect(), points.ncols());
        let count = nodes.nrows();
        afford(
            "drawing a curve with so many turns",
            (count as f64).powi(2),
            max_memory,
        )?;
        // Jitter would add scatter at the nodes, which pivoting does not need.
        let problem = Problem {
            kernel,
            x: &nodes,
            targets: &Matrix::zeros(count, 0),
            noise: &vec![noise; count],
            noise_derivatives: &[],
            weight_prior: WeightPrior::Gaussian,
            max_memory,
            control: &Control::default(),
        };
        let cholesky = PivotedCholesky::new(&problem, count)?.ok_or_else(linalg::overflow)?;
        Ok(Self {
            x,
            panels,
            root: cholesky.factor,
        })
    }

    pub fn draw(&self, random: &mut Random) -> Vec<f64> {
        let normals = Matrix::from_fn(self.root.ncols(), 1, |_, _| normal(random));
        self.through(linalg::product(&self.root, &normals).as_slice())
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
