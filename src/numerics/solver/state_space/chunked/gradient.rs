//! The gradient and the average information. One pass back through the chunks serves all the parameters.

use super::backward::Adjoint;
use super::backward::Sensitivity;
use super::derivatives::Group;
use super::evidence::Filtered;
use super::forward::Chunk;
use super::forward::Filter;
use super::generators::CHUNKS_IN_A_ROUND;
use super::record::Record;
use crate::error::Result;
use crate::numerics::math::Matrix;
use crate::numerics::solver::gradient::{KernelSums, average_information};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::{Derivatives, Solution};
use crate::parallel;
use std::ops::Range;

pub fn gradient(problem: &Problem, solver: &'static str) -> Result<Solution> {
    let filter = Filter::new(problem)?;
    let mut record = Record::new(&filter);
    let filtered = Filtered::new(&filter, |chunk, _| record.push(chunk))?;
    let mut solution = filtered.solution(solver);
    solution.derivatives = Some(derivatives(&filter, &record, &filtered.whitened)?);
    Ok(solution)
}

fn derivatives(filter: &Filter, record: &Record, whitened: &Matrix) -> Result<Derivatives> {
    let problem = filter.problem;
    let layout = &filter.system.layout;
    let mut adjoint = Adjoint::zero(layout, whitened);
    let mut groups = Group::all(filter)?;
    let mut sums = KernelSums::zeros(problem.rows(), problem.kernel.learned());
    for stretch in record.stretches().rev() {
        for round in stretch?.rchunks(CHUNKS_IN_A_ROUND) {
            problem.control.check()?;
            let step_back = |chunk: &Chunk| {
                (
                    chunk.rows.clone(),
                    adjoint.step_back(chunk).sensitivity(chunk, layout),
                )
            };
            let steps = Vec::from_iter(round.iter().rev().map(step_back));
            // The parameters of each group, and the covariances within the chunks, can now go their own ways.
            let mut shares: Vec<Share> = groups.iter_mut().rev().map(Share::Group).collect();
            shares.insert(shares.len().min(1), Share::Within(&mut sums));
            parallel::for_each(shares, |share| share.add(filter, &steps, &adjoint.alpha));
        }
    }
    let finished = parallel::map_items(groups.iter_mut().rev(), |group| {
        group.sweep_forward(&adjoint.alpha)
    });
    finished.into_iter().collect::<Result<()>>()?;
    for group in groups {
        group.add_to(&mut sums);
    }
    let sums = sums.with_noise(problem, &adjoint.alpha, &adjoint.precision);
    Ok(Derivatives {
        gradient: sums.gradient(&adjoint.alpha),
        information: average_information(&record.whiten(sums.products)?),
    })
}

/// A part of the sums that one thread can work on.
enum Share<'a, 'b> {
    Within(&'a mut KernelSums),
    Group(&'a mut Group<'b>),
}

impl Share<'_, '_> {
    fn add(mut self, filter: &Filter, steps: &[(Range<usize>, Sensitivity)], alpha: &[f64]) {
        for (rows, sensitivity) in steps {
            let alpha = &alpha[rows.clone()];
            match &mut self {
                Self::Within(sums) => {
                    filter
                        .within
                        .add_to(sums, rows.clone(), alpha, &sensitivity.inverse);
                }
                Self::Group(group) => group.step_back(rows.clone(), alpha, sensitivity),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::solver::tests::fixture::Fixture;

    #[test]
    fn stretches_that_are_made_again_change_nothing() {
        let fixture = Fixture::new("const + trend + periodic(period~3) * matern12", 210, 1);
        let problem = fixture.problem();
        let filter = Filter::new(&problem).unwrap();
        let whole = gradient(&problem, "").unwrap().derivatives.unwrap();
        for (length, stretches) in [(1, 7), (2, 4), (3, 3), (6, 2), (7, 1)] {
            let mut record = Record::with_stretches_of(length, &filter);
            let filtered = Filtered::new(&filter, |chunk, _| record.push(chunk)).unwrap();
            assert_eq!(record.stretches().count(), stretches);
            let remade = derivatives(&filter, &record, &filtered.whitened).unwrap();
            assert_eq!(remade.gradient, whole.gradient);
            assert_eq!(remade.information, whole.information);
        }
    }
}
