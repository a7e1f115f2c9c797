//! The distance by which rows are near: Euclidean, with each input in units of the kernel's length along it.

use crate::numerics::data::Points;
use crate::numerics::math::stats::min_max;
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::problem::Shape;

#[derive(Clone)]
pub struct Metric {
    /// What each column is multiplied by.
    scales: Vec<f64>,
}

impl Metric {
    /// An input with no length counts by its range, and one that the kernel does not read counts for nothing.
    pub fn new(shape: &Shape) -> Self {
        let mut scales = vec![0.0; shape.x.ncols()];
        for input in shape.kernel.inputs() {
            let (min, max) = min_max(column(shape.x, input));
            if let Some(length) = shape.kernel.shortest_length(input) {
                scales[input] = length.recip();
            } else if max > min {
                scales[input] = (max - min).recip();
            }
        }
        Self { scales }
    }

    /// The scaled points, one in each column.
    pub fn embed(&self, x: &Points) -> Matrix {
        Matrix::from_fn(x.ncols(), x.nrows(), |input, i| {
            x[(i, input)] * self.scales[input]
        })
    }

    /// The log of the most that one input has been stretched against another. Scaling all alike changes no neighbour.
    pub fn distortion_from(&self, earlier: &Self) -> f64 {
        let pairs = self.scales.iter().zip(&earlier.scales);
        let stretches: Vec<f64> = pairs.map(|(now, then)| (now / then).ln()).collect();
        let (least, most) = min_max(&stretches);
        most - least
    }
}
