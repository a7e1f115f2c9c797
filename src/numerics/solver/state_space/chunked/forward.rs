//! The Kalman filter with a chunk of rows as one observation.
//!
//! Here E is the excess of the state's covariance over the prior one of the addends that move, so it needs no process
//! noise. With K the covariances within the chunk and R its noise:
//!
//! ```text
//! L Lᵀ = K + R + G E Gᵀ,   W = (U + Φ E Gᵀ) L⁻ᵀ,   E ← Φ E Φᵀ − W Wᵀ
//! z = L⁻¹ (y − G m),   m ← Φ m + W z
//! ```
//!
//! This is the Cholesky factorisation of a semiseparable matrix (Foreman-Mackey and others 2017, "Fast and scalable
//! Gaussian process modeling with applications to astronomical time series"), by blocks.

use super::generators::{CHUNKS_IN_A_ROUND, CHUNKS_IN_A_TASK};
use super::generators::{Generators, chunks};
use super::transition::Transition;
use super::within::Within;
use crate::error::Result;
use crate::numerics::kernel::sde::Dynamics::Constant;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::state_space::block_diagonal::BlockDiagonal;
use crate::numerics::solver::state_space::places::Places;
use crate::numerics::solver::state_space::storage::Storage;
use crate::numerics::solver::state_space::system::System;
use crate::numerics::solver::state_space::wide::Wide;
use crate::parallel;
use std::ops::Range;

/// What the filter did with a chunk. None of it depends on the targets.
#[derive(Clone)]
pub struct Chunk {
    pub rows: Range<usize>,
    /// E before it.
    pub excess: Matrix,
    /// Gᵀ
    pub observations: Matrix,
    /// L
    pub lower: Matrix,
    /// W
    pub gain: Matrix,
    /// The entries of Φ.
    transition: Vec<f64>,
}

impl Chunk {
    pub fn transition<'a>(&'a self, layout: &'a Wide) -> Transition<'a> {
        Transition(BlockDiagonal::new(layout, &self.transition, 0))
    }

    /// E after it. It is made exactly symmetric, as the filter would never damp an error that was not.
    fn next_excess(&self, layout: &Wide) -> Matrix {
        let transition = self.transition(layout);
        let mut excess = transition.times(&transition.transpose_after(&self.excess));
        linalg::add_outer(&mut excess, -1.0, &self.gain, &self.gain);
        excess.fill_upper_triangle_with_lower_triangle();
        excess
    }
}

/// What a chunk is made from. None of it depends on the chunks before, so several threads can work it out.
struct Prepared {
    rows: Range<usize>,
    /// Gᵀ
    observations: Matrix,
    /// U
    loadings: Matrix,
    /// The entries of Φ.
    transition: Vec<f64>,
    /// K
    covariances: Matrix,
}

pub struct Filter<'a> {
    pub problem: &'a Problem<'a>,
    pub places: Places<'a>,
    pub system: System<Wide, f64>,
    pub within: Within<'a>,
}

impl<'a> Filter<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Result<Self> {
        let places = Places::of(problem.kernel, problem.x);
        let system = System::new(problem.kernel, 0, places)?;
        Ok(Self {
            problem,
            places,
            within: Within::new(problem.kernel, &system, problem.x),
            system,
        })
    }

    /// E before the first row.
    pub fn prior(&self) -> Matrix {
        let size = self.system.layout.size();
        let covariance = self.system.covariance_of(&[Constant], self.problem.x[0]);
        Matrix::from_fn(size, size, |i, j| covariance[j][i])
    }

    /// Goes through these rows from the excess before them, and hands on each chunk.
    pub fn run(
        &self,
        rows: Range<usize>,
        mut excess: Matrix,
        mut visit: impl FnMut(Chunk),
    ) -> Result<()> {
        for round in Vec::from_iter(chunks(rows)).chunks(CHUNKS_IN_A_ROUND) {
            self.problem.control.check()?;
            let prepared =
                parallel::map_items(round.chunks(CHUNKS_IN_A_TASK), |task| self.prepare(task));
            for prepared in prepared.into_iter().flatten() {
                let chunk = self.factorise(prepared, excess)?;
                excess = chunk.next_excess(&self.system.layout);
                visit(chunk);
            }
        }
        Ok(())
    }

    fn prepare(&self, chunks: &[Range<usize>]) -> Vec<Prepared> {
        let layout = &self.system.layout;
        let mut generators = Generators::default();
        let prepare = |rows: &Range<usize>| {
            generators.load(&self.system, self.places, rows.clone());
            let (observations, loadings) = generators.matrices(layout);
            Prepared {
                rows: rows.clone(),
                observations,
                loadings,
                transition: generators.transition(layout).entries.to_vec(),
                covariances: self.within.covariances(rows.clone()),
            }
        };
        chunks.iter().map(prepare).collect()
    }

    fn factorise(&self, prepared: Prepared, excess: Matrix) -> Result<Chunk> {
        let Prepared {
            rows,
            observations,
            loadings,
            transition,
            covariances,
        } = prepared;
        let e_g = linalg::product(&excess, &observations);
        let mut lower = covariances + linalg::inner(&observations, &e_g);
        for (i, noise) in self.problem.noise[rows.clone()].iter().enumerate() {
            lower[(i, i)] += noise;
        }
        linalg::cholesky(&mut lower)?;
        let moved = Transition(BlockDiagonal::new(&self.system.layout, &transition, 0)).times(&e_g);
        let with_next_state = loadings + moved;
        Ok(Chunk {
            rows,
            excess,
            observations,
            gain: linalg::solve_lower_by_rows(&lower, with_next_state),
            lower,
            transition,
        })
    }
}

/// Columns that are whitened in place, as the chunks come in order.
pub struct Whitening<'a> {
    layout: &'a Wide,
    /// m for each column.
    means: Matrix,
    pub columns: Matrix,
}

impl<'a> Whitening<'a> {
    pub fn new(layout: &'a Wide, columns: Matrix) -> Self {
        Self {
            layout,
            means: Matrix::zeros(layout.size(), columns.ncols()),
            columns,
        }
    }

    /// Gives the means as they were before the chunk.
    pub fn advance(&mut self, chunk: &Chunk) -> Matrix {
        let mut values = self.columns.rows_range_mut(chunk.rows.clone());
        let innovations = &values - linalg::inner(&chunk.observations, &self.means);
        let z = linalg::solve_lower(&chunk.lower, innovations);
        let moved = chunk.transition(self.layout).times(&self.means);
        values.copy_from(&z);
        std::mem::replace(&mut self.means, moved + linalg::product(&chunk.gain, &z))
    }
}
