//! Proposes z from its prior, and tests it against one row after another.

use super::sample::Sample;
use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::options::Options;
use crate::numerics::kernel::Basis;
use crate::numerics::math::random::{Random, normal, random};
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::afford;
use crate::parallel;
use crate::text::{counted, grouped, rounded};

/// Each batch of proposals has its own random stream, so the result does not depend on the number of threads.
const BATCH: usize = 1 << 14;
/// The batches between two reports of progress.
const BATCHES_AT_ONCE: usize = 16;
/// Enough for the quantiles of a 95% band to about 2% of its width. The moments use every accepted draw.
const MOST_KEPT: usize = 4000;

pub fn sample(
    model: &Model,
    limit: f64,
    data: &Data,
    options: &Options,
    control: &Control,
) -> Result<Sample> {
    let rows = data.len();
    let basis = Basis::covers_all(&model.kernel).then(|| Basis::of(&model.kernel));
    let size = basis.as_ref().map_or(rows, Basis::len);
    let numbers = size * (3 * (rows + size) + (BATCHES_AT_ONCE + 1) * BATCH);
    afford("rejection sampling", numbers as f64, options.max_memory)?;

    let loadings = match &basis {
        Some(basis) => basis.design(&data.x, None),
        None => linalg::covariance_root(&model.kernel.cross(&data.x, &data.x))?,
    };
    let residuals = Objective::new(data, options, control).targets(model, false)?;
    let sampler = Sampler::new(&loadings, residuals.as_slice(), limit, options);
    let tally = sampler.run(control)?;
    if tally.accepted == 0 {
        return Err(none_accepted(options.samples, limit));
    }

    let mean = tally.sum / tally.accepted as f64;
    let covariance = tally.sum_of_squares / tally.accepted as f64 - linalg::outer(&mean, &mean);
    Ok(Sample {
        limit,
        proposed: options.samples,
        accepted: tally.accepted,
        root: linalg::covariance_root(&covariance)?,
        mean,
        kept: Matrix::from_vec(size, tally.accepted.min(MOST_KEPT), tally.kept),
        prior_root: basis.is_none().then_some(loadings),
    })
}

fn none_accepted(proposed: usize, limit: f64) -> Error {
    let statement = format!(
        "none of {} was accepted: no curve from the prior came within {} of every row",
        counted(proposed, "draw"),
        rounded(limit, 3)
    );
    let message = Message::new(statement)
        .advice("raise the limit")
        .remedy(Remedy::Raise(Setting::Samples))
        .advice("use a model that can follow the data")
        .advice("use Gaussian noise");
    Error::new(Cause::NoResult, message)
}

/// Running totals over the accepted z.
struct Tally {
    accepted: usize,
    sum: Matrix,
    sum_of_squares: Matrix,
    kept: Vec<f64>,
}

impl Tally {
    fn add(&mut self, draws: &Matrix) {
        let room = draws.nrows() * MOST_KEPT.saturating_sub(self.accepted);
        self.kept.extend(draws.iter().take(room));
        self.accepted += draws.ncols();
        self.sum += draws.column_sum();
        self.sum_of_squares += linalg::outer(draws, draws);
    }
}

/// One row's test: |loadings · z − residual| ≤ limit. Trailing zeros are cut from the loadings.
struct Constraint {
    loadings: Vec<f64>,
    residual: f64,
}

/// It proposes a reflection of z, which has the same prior, chosen so that the first row depends on one normal alone.
/// Most proposals then end after one random number.
struct Sampler<'a> {
    constraints: Vec<Constraint>,
    limit: f64,
    /// The Householder vector of the reflection, of length √2, or 0 if none is needed.
    householder: Matrix,
    options: &'a Options,
}

impl<'a> Sampler<'a> {
    fn new(loadings: &Matrix, residuals: &[f64], limit: f64, options: &'a Options) -> Self {
        let by_row = loadings.transpose();
        let householder = householder_vector(by_row.columns(0, 1).into_owned());
        let mut by_row = reflected(by_row, &householder);
        for entry in by_row.column_mut(0).iter_mut().skip(1) {
            *entry = 0.0;
        }
        let constraint = |(row, &residual): (usize, &f64)| {
            let loadings = column(&by_row, row);
            let last_used = loadings.iter().rposition(|&loading| loading != 0.0);
            Constraint {
                loadings: loadings[..last_used.map_or(0, |last| last + 1)].to_vec(),
                residual,
            }
        };
        Self {
            constraints: residuals.iter().enumerate().map(constraint).collect(),
            limit,
            householder,
            options,
        }
    }

    fn size(&self) -> usize {
        self.householder.nrows()
    }

    fn run(&self, control: &Control) -> Result<Tally> {
        let mut tally = Tally {
            accepted: 0,
            sum: Matrix::zeros(self.size(), 1),
            sum_of_squares: Matrix::zeros(self.size(), self.size()),
            kept: Vec::new(),
        };
        let batches = self.options.samples.div_ceil(BATCH);
        for first in (0..batches).step_by(BATCHES_AT_ONCE) {
            control.check()?;
            let stage = format!("sampling, {} accepted", grouped(tally.accepted));
            control.report(&stage, first as f64 / batches as f64);
            let count = BATCHES_AT_ONCE.min(batches - first);
            for draws in parallel::map(count, |offset| self.run_batch(first + offset)) {
                tally.add(&reflected(draws, &self.householder));
            }
        }
        Ok(tally)
    }

    /// The proposals of this batch that pass, one in each column.
    fn run_batch(&self, batch: usize) -> Matrix {
        let mut random = random(self.options.seed, batch as u64);
        let mut z = vec![0.0; self.size()];
        let mut accepted = 0;
        let mut draws = Vec::new();
        for _ in batch * BATCH..self.options.samples.min((batch + 1) * BATCH) {
            if self.propose(&mut z, &mut random) {
                draws.extend_from_slice(&z);
                accepted += 1;
            }
        }
        Matrix::from_vec(self.size(), accepted, draws)
    }

    /// Whether a new z passes every row. A normal is drawn only once a row needs it.
    fn propose(&self, z: &mut [f64], random: &mut Random) -> bool {
        let mut drawn = 0;
        for Constraint { loadings, residual } in &self.constraints {
            while drawn < loadings.len() {
                z[drawn] = normal(random);
                drawn += 1;
            }
            let curve: f64 = loadings.iter().zip(&*z).map(|(a, z)| a * z).sum();
            let passes = (curve - residual).abs() <= self.limit;
            if !passes {
                return false;
            }
        }
        z[drawn..].fill_with(|| normal(random));
        true
    }
}

/// The v for which I − vvᵀ turns `vector` onto the first axis.
fn householder_vector(mut vector: Matrix) -> Matrix {
    if vector.iter().skip(1).all(|&entry| entry == 0.0) {
        return Matrix::zeros(vector.nrows(), 1);
    }
    vector[0] += vector.norm().copysign(vector[0]);
    let scale = std::f64::consts::SQRT_2 / vector.norm();
    vector * scale
}

/// (I − vvᵀ) · columns
fn reflected(columns: Matrix, v: &Matrix) -> Matrix {
    let overlaps = linalg::inner(v, &columns);
    columns - linalg::product(v, &overlaps)
}
