//! Draws at so many points that their covariance cannot be formed. Each is a whole function, which is then evaluated.

use super::draw_set::DrawSet;
use super::posterior::{CurvePosterior, Process};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Basis;
use crate::numerics::math::random::{Random, normal};
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::thresholds::MOST_POINTS_FOR_JOINT_DRAWS;

/// Basis functions are tabulated at this many points at a time, which bounds the memory.
const BATCH: usize = 4096;

impl CurvePosterior {
    pub fn draws_pathwise(&self, points: usize) -> bool {
        let Process::Gaussian(posterior) = &self.process else {
            return false;
        };
        let has_paths = || {
            self.pathwise
                .as_ref()
                .is_some_and(|paths| paths.suits(points))
        };
        points > MOST_POINTS_FOR_JOINT_DRAWS && (posterior.weights().is_some() || has_paths())
    }

    /// Normal draws of the curve less its mean: those of g, and those that the mean's parameters add.
    pub(super) fn pathwise_departures(&self, at: &Points, set: &DrawSet) -> Result<Matrix> {
        let mut streams = set.streams();
        let of_mean = normals_from(&mut streams, self.mean_root.ncols());
        let mut departures = Matrix::zeros(at.nrows(), streams.len());
        if let Some(weights) = self.process.posterior().weights() {
            let basis = Basis::of(&self.model.kernel);
            let drawn = &weights.root * normals_from(&mut streams, weights.root.ncols());
            add_in_batches(&mut departures, at, &|at| {
                Ok(linalg::product(&basis.design(at, None), &drawn))
            })?;
        } else if let Some(pathwise) = &self.pathwise {
            departures = pathwise.departures(at, streams)?;
        }
        if !of_mean.is_empty() {
            add_in_batches(&mut departures, at, &|at| {
                Ok(self.root_through_mean(at)? * &of_mean)
            })?;
        }
        Ok(departures * self.reported(1.0).sqrt())
    }
}

/// A column from each stream.
fn normals_from(streams: &mut [Random], rows: usize) -> Matrix {
    Matrix::from_fn(rows, streams.len(), |_, draw| normal(&mut streams[draw]))
}

fn add_in_batches(
    sums: &mut Matrix,
    at: &Points,
    values: &dyn Fn(&Points) -> Result<Matrix>,
) -> Result<()> {
    for first in (0..at.nrows()).step_by(BATCH) {
        let count = BATCH.min(at.nrows() - first);
        let mut own = sums.rows_mut(first, count);
        own += values(&at.rows(first, count).into_owned())?;
    }
    Ok(())
}
