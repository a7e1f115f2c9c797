//! The smoother's checkpoints and each row's leave-one-out figures, from one pass in each direction.

use super::backward::Adjoint;
use super::evidence::Filtered;
use super::forward::{Chunk, Filter};
use super::generators::CHUNK;
use super::record::Record;
use crate::error::Result;
use crate::numerics::kernel::sde::Dynamics::Nonstationary;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{Conditioned, LeftOut, Solution};
use crate::numerics::solver::state_space::adjoint::Adjoint as RowAdjoint;
use crate::numerics::solver::state_space::filter::FilterState;
use crate::numerics::solver::state_space::smoother::{
    Checkpoint, SHORTEST_SEGMENT, Smoother, segment_length,
};
use crate::numerics::solver::state_space::storage::{Square, Storage, Vector};
use crate::numerics::solver::state_space::wide::Wide;

// So that every segment begins with a chunk.
const _: () = assert!(SHORTEST_SEGMENT.is_multiple_of(CHUNK));

pub fn posterior(problem: &Problem, solver: &'static str) -> Result<Solution> {
    let filter = Filter::new(problem)?;
    let mut record = Record::new(&filter);
    let mut checkpoints = Checkpoints::new(&filter);
    let filtered = Filtered::new(&filter, |chunk, means| {
        checkpoints.note_state(&chunk, &means);
        record.push(chunk);
    })?;

    let mut adjoint = Adjoint::zero(&filter.system.layout, &filtered.whitened);
    for stretch in record.stretches().rev() {
        for chunk in stretch?.iter().rev() {
            problem.control.check()?;
            checkpoints.note_adjoint(chunk, &adjoint);
            adjoint.step_back(chunk);
        }
    }
    let mut solution = filtered.solution(solver);
    solution.conditioned = Some(Conditioned {
        posterior: Box::new(Smoother::with_checkpoints(problem, checkpoints.of_targets)?),
        left_out: LeftOut::new(&adjoint.alpha, &adjoint.precision),
    });
    Ok(solution)
}

struct Checkpoints<'a> {
    filter: &'a Filter<'a>,
    /// Of a segment, in rows.
    length: usize,
    /// For each target, one for each segment.
    of_targets: Vec<Vec<Checkpoint<Wide>>>,
}

impl<'a> Checkpoints<'a> {
    fn new(filter: &'a Filter<'a>) -> Self {
        let problem = filter.problem;
        Self {
            filter,
            length: segment_length(filter.system.layout.size(), problem.rows()),
            of_targets: (0..problem.targets.ncols()).map(|_| Vec::new()).collect(),
        }
    }

    /// Adds a checkpoint if the chunk begins a segment. The excess there is over the stationary blocks alone.
    fn note_state(&mut self, chunk: &Chunk, means: &Matrix) {
        if !chunk.rows.start.is_multiple_of(self.length) {
            return;
        }
        let system = &self.filter.system;
        let x = self.filter.problem.x[chunk.rows.start.saturating_sub(1)];
        let mut excess = system.covariance_of(&[Nonstationary], x);
        add_matrix(&mut excess, &chunk.excess);
        for (target, checkpoints) in self.of_targets.iter_mut().enumerate() {
            let state = FilterState {
                x,
                mean: vector(&system.layout, column(means, target)),
                excess: excess.clone(),
            };
            let adjoint = RowAdjoint::zero(&system.layout);
            checkpoints.push(Checkpoint { state, adjoint });
        }
    }

    /// If the chunk ends a segment. After the last row, the adjoint is zero already.
    fn note_adjoint(&mut self, chunk: &Chunk, adjoint: &Adjoint) {
        if !chunk.rows.end.is_multiple_of(self.length) {
            return;
        }
        for (target, checkpoints) in self.of_targets.iter_mut().enumerate() {
            let noted = &mut checkpoints[chunk.rows.start / self.length].adjoint;
            noted.r.copy_from_slice(column(&adjoint.r, target));
            add_matrix(&mut noted.n, &adjoint.n);
        }
    }
}

fn vector(layout: &Wide, entries: &[f64]) -> Vector<Wide, f64> {
    let mut vector = layout.zero_vector();
    vector.copy_from_slice(entries);
    vector
}

/// Both are symmetric, so columns serve as rows.
fn add_matrix(square: &mut Square<Wide, f64>, matrix: &Matrix) {
    for (j, row) in square.iter_mut().enumerate() {
        add_scaled(row, 1.0, column(matrix, j));
    }
}
