//! Exact inference by a Cholesky factor of C (Rasmussen and Williams, algorithm 2.1). It holds two n×n matrices.

use super::projected::{self, Projected};
use super::{Conditioned, LeftOut, Memo, Problem, Solution, Solver, Want, afford};
use crate::error::Result;
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};

pub static DENSE: Solver = Solver {
    name: "dense",
    about: "exact, for any model; time grows as rows³",
    check: |_, x, max_memory| {
        afford(
            "the dense solver",
            2.0 * (x.nrows() as f64).powi(2),
            max_memory,
        )
    },
    solve,
};

/// Kept between evaluations, as fresh pages cost as much as filling them.
#[derive(Default)]
pub struct Storage(Option<[Matrix; 2]>);

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let n = problem.rows();
    let kept = memo.dense.0.take().filter(|kept| kept[0].nrows() == n);
    let [mut factor, mut inverse] =
        kept.unwrap_or_else(|| [(); 2].map(|()| Matrix::from_vec(n, n, vec![0.0; n * n])));
    problem.kernel.fill_lower(problem.x, &mut factor);
    problem
        .noise
        .iter()
        .enumerate()
        .for_each(|(i, noise)| factor[(i, i)] += noise);
    linalg::cholesky(&mut factor)?;
    let whitened_targets = linalg::solve_lower(&factor, problem.targets.clone());
    let mut solution = Solution::new(
        &DENSE,
        linalg::log_det(&factor),
        linalg::gram(&whitened_targets),
    );
    if want != Want::Evidence {
        problem.control.check()?;
        let alpha =
            linalg::solve_lower_transposed(&factor, whitened_targets.columns(0, 1).into_owned());
        linalg::invert_lower(&factor, &mut inverse);
        let below = |i: usize| &column(&inverse, i)[i..];
        let precision: Vec<f64> = (0..n).map(|i| dot(below(i), below(i))).collect();
        if want == Want::Posterior {
            let whiten = move |columns| linalg::solve_lower(&factor, columns);
            let posterior = Projected {
                kernel: problem.kernel.clone(),
                x: problem.x.clone(),
                whiten,
                whitened_targets,
            };
            let left_out = LeftOut::new(alpha.as_slice(), &precision);
            return Ok(Solution {
                conditioned: Some(Conditioned {
                    posterior: Box::new(posterior),
                    left_out,
                }),
                ..solution
            });
        }
        problem.control.check()?;
        linalg::lower_gram(&inverse, &mut factor);
        let (pushes, traces) =
            projected::kernel_sums(problem, alpha.as_slice(), |j| &column(&factor, j)[j..]);
        // The upper triangle of `inverse` is still the zeros that it was made with.
        let whiten = |pushes: Matrix| linalg::product(&inverse, &pushes);
        solution.slopes = Some(projected::slopes(
            problem,
            alpha.as_slice(),
            &precision,
            pushes,
            traces,
            whiten,
        ));
    }
    memo.dense.0 = Some([factor, inverse]);
    Ok(solution)
}
