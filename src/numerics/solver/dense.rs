//! Exact inference by a Cholesky factor of C (Rasmussen and Williams, algorithm 2.1).
//!
//! ```text
//! C = LLᵀ        α = L⁻ᵀL⁻¹r        log |C| = 2 Σ log Lᵢᵢ        whitened u = L⁻¹u
//! ```

use super::contract::{Accuracy, Solver};
use super::cost::{Cost, Growth};
use super::gradient::KernelSums;
use super::memo::{Kept, Memo};
use super::problem::{Problem, Shape, Want};
use super::solution::{Conditioned, LeftOut, Solution};
use super::whitened::WhitenedPosterior;
use crate::error::Result;
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::thresholds::MOST_DENSE_ROWS;

pub static DENSE: Solver = Solver {
    name: "dense",
    about: "exact, for any model; time grows as rows³",
    accuracy: Accuracy::Exact,
    cost,
    solve,
};

/// A factorisation, a triangular inverse and its square take n³/3 each, in two n × n matrices.
fn cost(shape: &Shape) -> Result<Cost> {
    let n = shape.rows() as f64;
    Ok(Cost {
        suited_rows: 0..MOST_DENSE_ROWS + 1,
        ..Cost::new(n * n * n, 2.0 * n * n, Growth::Superlinear)
    })
}

/// The two matrices are kept between evaluations, as fresh pages cost as much as filling them.
struct Storage {
    lower: Matrix,
    /// Only its lower triangle is ever written, so it is zero above.
    lower_inverse: Matrix,
}

impl Kept for Storage {
    fn forget(&mut self) -> bool {
        true
    }
}

impl Storage {
    fn new(n: usize) -> Self {
        // Zeros from `vec!` take no memory until they are written, and half of them never are.
        let zeros = || Matrix::from_vec(n, n, vec![0.0; n * n]);
        Self {
            lower: zeros(),
            lower_inverse: zeros(),
        }
    }
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let n = problem.rows();
    let kept = memo
        .take::<Storage>()
        .filter(|kept| kept.lower.nrows() == n);
    let mut storage = kept.unwrap_or_else(|| Storage::new(n));
    let Storage {
        lower,
        lower_inverse,
    } = &mut storage;

    problem.kernel.fill_lower(problem.x, lower);
    for (i, noise) in problem.noise.iter().enumerate() {
        lower[(i, i)] += noise;
    }
    linalg::cholesky(lower)?;
    let whitened_targets = linalg::solve_lower(lower, problem.targets.clone());
    let gram = linalg::gram(&whitened_targets);
    let mut solution = Solution::new(DENSE.name, linalg::log_det(lower), gram);
    if want == Want::Evidence {
        memo.keep(storage);
        return Ok(solution);
    }

    problem.control.check()?;
    let solved = linalg::solve_lower_transposed(lower, whitened_targets.clone());
    let alpha = column(&solved, 0);
    linalg::invert_lower(lower, lower_inverse);
    let precision = inverse_diagonal(lower_inverse);

    if want == Want::Gradient {
        problem.control.check()?;
        // L is no longer needed, so C⁻¹ = L⁻ᵀL⁻¹ takes its place.
        let inverse = lower;
        linalg::lower_gram(lower_inverse, inverse);
        let sums = KernelSums::from_inverse(problem, alpha, &|j| &column(inverse, j)[j..]);
        let whiten = |columns| linalg::product(lower_inverse, &columns);
        solution.derivatives = Some(sums.into_derivatives(problem, alpha, &precision, &whiten));
        memo.keep(storage);
    } else {
        let lower = storage.lower;
        let posterior = WhitenedPosterior {
            kernel: problem.kernel.clone(),
            x: problem.x.clone(),
            whiten: Box::new(move |columns| linalg::solve_lower(&lower, columns)),
            whitened_targets,
            alpha: Some(solved.clone()),
        };
        solution.conditioned = Some(Conditioned {
            posterior: Box::new(posterior),
            left_out: LeftOut::new(alpha, &precision),
        });
    }
    Ok(solution)
}

/// [C⁻¹]ᵢᵢ is the squared length of column i of L⁻¹.
fn inverse_diagonal(lower_inverse: &Matrix) -> Vec<f64> {
    let entry = |i: usize| {
        let below = &column(lower_inverse, i)[i..];
        dot(below, below)
    };
    (0..lower_inverse.ncols()).map(entry).collect()
}
