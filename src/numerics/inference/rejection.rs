//! Uniform noise: draw curves from the prior, and keep those that pass within the limit of every row.
//!
//! A curve is root·z at the rows, for standard normal z. The posterior is the sample of accepted z.

use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::kernel::{Basis, Kernel};
use crate::numerics::math::stats::{normal, normals, random};
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::{Moments, Posterior, Weights, afford};
use crate::text::{counted, grouped, rounded};
use rayon::prelude::*;

/// Each batch has its own random stream, so the result does not depend on the number of threads.
const BATCH: usize = 1 << 14;
const MOST_KEPT: usize = 4000;

pub struct Sampling<'a> {
    pub kernel: &'a Kernel,
    pub x: &'a Points,
    pub residual: &'a [f64],
    /// How far each row may lie from the curve.
    pub limit: f64,
    pub samples: usize,
    pub seed: u64,
    pub max_memory: u64,
    pub control: &'a Control,
}

enum Prior {
    Basis(Basis),
    /// z whitens the curve at the rows; between them the Gaussian process fills in.
    Process {
        kernel: Kernel,
        x: Points,
        root: Matrix,
    },
}

pub struct Accepted {
    prior: Prior,
    pub count: usize,
    /// The mean of all accepted z, and a root of their covariance.
    moments: Weights,
    /// The first accepted z, one in each column.
    kept: Matrix,
}

impl Sampling<'_> {
    pub fn run(&self) -> Result<Accepted> {
        let n = self.x.nrows();
        let basis = Basis::covers_all(self.kernel).then(|| Basis::of(self.kernel));
        let size = basis.as_ref().map_or(n, Basis::len);
        afford(
            "rejection sampling",
            size as f64 * (3.0 * (n + size) as f64 + 17.0 * BATCH as f64),
            self.max_memory,
        )?;
        let (mut rows, prior) = match basis {
            Some(basis) => (basis.design(self.x, None).transpose(), Prior::Basis(basis)),
            None => {
                let root = linalg::covariance_root(&self.kernel.cross(self.x, self.x))?;
                (
                    root.transpose(),
                    Prior::Process {
                        kernel: self.kernel.clone(),
                        x: self.x.clone(),
                        root,
                    },
                )
            }
        };
        let mirror = align_first(&mut rows);
        let (mut count, mut sum, mut squares, mut kept) = (
            0,
            Matrix::zeros(size, 1),
            Matrix::zeros(size, size),
            Vec::new(),
        );
        let batches: Vec<usize> = (0..self.samples.div_ceil(BATCH)).collect();
        for round in batches.chunks(16) {
            self.control.check()?;
            self.control.report(
                &format!("sampling, {} accepted", grouped(count)),
                round[0] as f64 / batches.len() as f64,
            );
            for (found, draws) in round
                .par_iter()
                .map(|&batch| self.batch(&rows, batch))
                .collect::<Vec<_>>()
            {
                let draws = reflected(Matrix::from_vec(size, found, draws), &mirror);
                kept.extend(draws.iter().take(size * MOST_KEPT.saturating_sub(count)));
                count += found;
                sum += draws.column_sum();
                squares += linalg::outer(&draws, &draws);
            }
        }
        if count == 0 {
            let (samples, limit) = (counted(self.samples, "draw"), rounded(self.limit, 3));
            return Err(Error::failed(format!(
                "none of {samples} was accepted: no curve from the prior came within {limit} of every row; raise the \
                 limit or --samples, use a model that can follow the data, or use Gaussian noise"
            )));
        }
        let means = sum / count as f64;
        let root =
            linalg::covariance_root(&(squares / count as f64 - linalg::outer(&means, &means)))?;
        Ok(Accepted {
            prior,
            count,
            moments: Weights { means, root },
            kept: Matrix::from_vec(size, count.min(MOST_KEPT), kept),
        })
    }

    /// How many draws of this batch pass, and their z. A normal is drawn only once a row needs it.
    fn batch(&self, rows: &Matrix, batch: usize) -> (usize, Vec<f64>) {
        let trimmed = |i: usize| {
            &column(rows, i)[..column(rows, i)
                .iter()
                .rposition(|value| *value != 0.0)
                .map_or(0, |last| last + 1)]
        };
        let rows_needed: Vec<(&[f64], f64)> = self
            .residual
            .iter()
            .enumerate()
            .map(|(i, target)| (trimmed(i), *target))
            .collect();
        let (mut random, mut z) = (random(self.seed, batch as u64), vec![0.0; rows.nrows()]);
        let (mut found, mut draws) = (0, Vec::new());
        for _ in batch * BATCH..self.samples.min((batch + 1) * BATCH) {
            let mut drawn = 0;
            let passes = rows_needed.iter().all(|(row, target)| {
                while drawn < row.len() {
                    z[drawn] = normal(&mut random);
                    drawn += 1;
                }
                (row.iter().zip(&z).map(|(a, b)| a * b).sum::<f64>() - target).abs() <= self.limit
            });
            if passes {
                z[drawn..].fill_with(|| normal(&mut random));
                draws.extend_from_slice(&z);
                found += 1;
            }
        }
        (found, draws)
    }
}

/// Each column reflected in the plane that is normal to `mirror`, whose length is √2 or 0.
fn reflected(columns: Matrix, mirror: &Matrix) -> Matrix {
    let overlaps = linalg::inner(mirror, &columns);
    columns - linalg::product(mirror, &overlaps)
}

/// Reflects z, which leaves its prior as it is, so that the first row depends on one normal and most draws end there.
fn align_first(rows: &mut Matrix) -> Matrix {
    let mut mirror = rows.columns(0, 1).into_owned();
    if mirror.iter().skip(1).all(|value| *value == 0.0) {
        return mirror * 0.0;
    }
    mirror[0] += mirror.norm().copysign(mirror[0]);
    mirror *= std::f64::consts::SQRT_2 / mirror.norm();
    *rows = reflected(std::mem::take(rows), &mirror);
    rows.view_range_mut(1.., 0).fill(0.0);
    mirror
}

impl Accepted {
    /// The curve at `at` is link·z, plus for a process an independent part.
    fn link(&self, at: &Points, part: Option<usize>) -> Matrix {
        match &self.prior {
            Prior::Basis(basis) => basis.design(at, part),
            Prior::Process { kernel, x, root } => {
                linalg::solve_lower(root, kernel.part(part).cross(x, at)).transpose()
            }
        }
    }

    fn independent_variances(&self, at: &Points, part: Option<usize>, link: &Matrix) -> Vec<f64> {
        let Prior::Process { kernel, .. } = &self.prior else {
            return vec![0.0; at.nrows()];
        };
        kernel
            .part(part)
            .diagonal(at)
            .iter()
            .zip(linalg::row_squares(link))
            .map(|(all, known)| (all - known).max(0.0))
            .collect()
    }

    fn independent_covariance(&self, at: &Points, link: &Matrix) -> Option<Matrix> {
        let Prior::Process { kernel, .. } = &self.prior else {
            return None;
        };
        Some(kernel.cross(at, at) - linalg::outer(link, link))
    }

    /// The accepted curves, one in each column; they repeat once all that were kept are used.
    pub fn draws(&self, at: &Points, count: usize, seed: u64) -> Result<Matrix> {
        let (link, kept) = (self.link(at, None), self.kept.ncols() as u64);
        let chosen: Vec<usize> = (0..count as u64)
            .map(|k| (seed.wrapping_mul(count as u64).wrapping_add(k) % kept) as usize)
            .collect();
        let curves = linalg::product(&link, &self.kept.select_columns(&chosen));
        let Some(covariance) = self.independent_covariance(at, &link) else {
            return Ok(curves);
        };
        Ok(curves
            + linalg::product(
                &linalg::covariance_root(&covariance)?,
                &normals(at.nrows(), count, seed),
            ))
    }

    /// For each point, its values on all the curves that were kept.
    pub fn spreads(&self, at: &Points) -> impl Iterator<Item = Vec<f64>> {
        let (link, extra) = (self.link(at, None), normals(self.kept.ncols(), 1, 0));
        let variances = self.independent_variances(at, None, &link);
        variances.into_iter().enumerate().map(move |(i, variance)| {
            (linalg::inner(&self.kept, &link.rows(i, 1).transpose()) + &extra * variance.sqrt())
                .data
                .into()
        })
    }
}

impl Posterior for Accepted {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let link = self.link(at, part);
        let mut variances = linalg::row_squares(&linalg::product(&link, &self.moments.root));
        variances
            .iter_mut()
            .zip(self.independent_variances(at, part, &link))
            .for_each(|(sum, more)| *sum += more);
        Ok(Moments {
            means: linalg::product(&link, &self.moments.means),
            variances,
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let link = self.link(at, None);
        let spread = linalg::product(&link, &self.moments.root);
        Ok(self
            .independent_covariance(at, &link)
            .into_iter()
            .fold(linalg::outer(&spread, &spread), |sum, more| sum + more))
    }

    fn weights(&self) -> Option<Weights> {
        matches!(self.prior, Prior::Basis(_)).then(|| self.moments.clone())
    }
}
