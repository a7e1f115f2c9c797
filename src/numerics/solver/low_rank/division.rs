//! A low rank for the long and smooth addends. On one input the others stay exact, and are solved with the noise: Markov
//! ones by a Kalman filter, or else short ones as a band.

use super::pivoted::PivotedCholesky;
use super::reduced::{Reduced, Split, affordable_rank};
use super::skeleton;
use crate::error::Result;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::Matrix;
use crate::numerics::solver::banded::{BANDED, Band};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::gradient::KernelSums;
use crate::numerics::solver::memo::Memo;
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::Solution;
use crate::numerics::solver::state_space;
use crate::numerics::solver::whitened::WhitenedPosterior;
use crate::numerics::solver::woodbury::{Base, Diagonal};
use crate::numerics::thresholds::{FEWEST_BLOCK_ROWS, FEWEST_REACHES_FOR_A_BAND};
use std::f64::consts::PI;

/// What solves the addends that stay exact.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remainder {
    /// There are none.
    Noise,
    Filter,
    Band,
}

pub struct Division {
    pub split: Split,
    remainder: Remainder,
}

/// Those of the exact addends, from α and the V for which C⁻¹ = B⁻¹ − VVᵀ.
type ExactSums<'a> = Box<dyn Fn(&[f64], &Matrix) -> Result<KernelSums> + 'a>;

impl Division {
    pub fn of(shape: &Shape) -> Self {
        let addends = shape.kernel.addends();
        let keeping = |is_exact, remainder| Self {
            split: Split::new(shape.kernel, is_exact),
            remainder,
        };
        if shape.is_series() {
            let is_filtered = state_space::filtered_addends(shape.kernel);
            if is_filtered.contains(&true) {
                return keeping(is_filtered, Remainder::Filter);
            }
            let is_short = Vec::from_iter(addends.iter().map(|addend| is_short(addend, shape)));
            if is_short.contains(&true) && is_short.contains(&false) {
                return keeping(is_short, Remainder::Band);
            }
        }
        keeping(vec![false; addends.len()], Remainder::Noise)
    }

    /// Of the exact addends. That of a filter is small beside any rank's.
    pub fn cost(&self, shape: &Shape) -> Result<Cost> {
        match self.remainder {
            Remainder::Noise | Remainder::Filter => Ok(Cost::new(0.0, 0.0, Growth::Variable)),
            Remainder::Band => BANDED.cost_of(&Shape::new(&self.split.exact, shape.x)),
        }
    }

    /// None if the rank would pass `highest_rank` or the memory.
    pub fn solve(
        &self,
        problem: &Problem,
        want: Want,
        memo: &mut Memo,
        highest_rank: usize,
        solver: &'static str,
    ) -> Result<Option<Solution>> {
        let highest_rank = highest_rank.min(affordable_rank(problem));
        let takes_skeleton = self.remainder == Remainder::Noise && skeleton::suits(problem, want);
        if takes_skeleton
            && let Some(solution) = skeleton::solve_again(problem, want, memo, solver)?
        {
            return Ok(Some(solution));
        }
        let Some(cholesky) =
            PivotedCholesky::new(&problem.of(&self.split.factorised), highest_rank)?
        else {
            return Ok(None);
        };
        if takes_skeleton {
            return skeleton::solve_anew(problem, want, memo, cholesky, solver).map(Some);
        }
        let exact = problem.of(&self.split.exact);
        let (base, exact_sums) = self.base(&exact, want)?;
        let reduced = Reduced::new(problem, &self.split, cholesky, base)?;
        let posterior = |reduced| Box::new(posterior(problem, reduced)) as _;
        reduced
            .solution(want, solver, exact_sums, posterior)
            .map(Some)
    }

    fn base<'a>(&self, exact: &'a Problem, want: Want) -> Result<(Box<dyn Base>, ExactSums<'a>)> {
        Ok(match self.remainder {
            Remainder::Noise => (
                Box::new(Diagonal::new(exact.noise)),
                Box::new(|_, _| Ok(KernelSums::zeros(exact.rows(), 0))),
            ),
            Remainder::Filter => (
                state_space::base(exact)?,
                Box::new(|alpha, influence| state_space::base_sums(exact, alpha, influence)),
            ),
            Remainder::Band => {
                let band = Band::new(exact, want)?;
                (
                    Box::new(band.clone()),
                    Box::new(move |alpha, influence| Ok(band.sums(exact, alpha, influence))),
                )
            }
        })
    }
}

/// Whether fewer rows lie within its reach than it would add to the rank, which is two for each cycle of its highest
/// frequency.
fn is_short(addend: &Kernel, shape: &Shape) -> bool {
    let range = shape.x[shape.rows() - 1] - shape.x[0];
    let reaches = range / addend.reach();
    let block_rows = (shape.rows() as f64 / reaches).max(FEWEST_BLOCK_ROWS as f64);
    reaches >= FEWEST_REACHES_FOR_A_BAND && block_rows < range * addend.bandwidth() / PI
}

fn posterior(problem: &Problem, reduced: Reduced) -> WhitenedPosterior {
    let woodbury = reduced.woodbury;
    WhitenedPosterior {
        alpha: (!woodbury.is_stiff).then(|| woodbury.solved(&reduced.whitened_targets)),
        kernel: problem.kernel.clone(),
        x: problem.x.clone(),
        whiten: Box::new(move |columns| woodbury.whiten(columns)),
        whitened_targets: reduced.whitened_targets,
    }
}
