//! The prediction of the last row of a small group from the others.
//!
//! With C = LLᵀ on the group, the prediction's variance S is the square of the last entry of L, and its error e is √S
//! times the last entry of L⁻¹r. Write e = wᵀr, and let a be C⁻¹r over the others alone. Then
//!
//! ```text
//! dS = wᵀ dC w          de = −aᵀ dC w
//! ```

use crate::error::Result;
use crate::numerics::kernel::{BLOCK, Evaluator};
use crate::numerics::math::vector::dot;
use crate::numerics::math::{Matrix, column, column_mut, linalg};
use crate::numerics::solver::problem::Problem;

#[derive(Default)]
pub struct Innovation {
    /// S
    pub variance: f64,
    /// e for each target.
    pub errors: Vec<f64>,
    /// (de, dS) for each parameter, if they were asked for.
    pub derivatives: Vec<(f64, f64)>,
}

/// Working space that serves one group after another. A packed matrix is its lower triangle, column by column.
pub struct Conditional<'a> {
    problem: &'a Problem<'a>,
    with_derivatives: bool,
    evaluator: Evaluator<'a>,
    rows: Vec<usize>,
    /// The pairs of rows, packed.
    pairs: Vec<(usize, usize)>,
    /// K, packed.
    covariances: Vec<f64>,
    /// dK for each of the kernel's parameters, packed.
    derivatives: Vec<Vec<f64>>,
    innovation: Innovation,
}

impl<'a> Conditional<'a> {
    pub fn new(problem: &'a Problem, with_derivatives: bool) -> Self {
        let kernel = problem.kernel;
        let columns = problem.x.ncols();
        let (evaluator, params) = if with_derivatives {
            (
                Evaluator::with_derivatives(kernel, columns),
                kernel.learned(),
            )
        } else {
            (Evaluator::new(kernel, columns), 0)
        };
        Self {
            problem,
            with_derivatives,
            evaluator,
            rows: Vec::new(),
            pairs: Vec::new(),
            covariances: Vec::new(),
            derivatives: vec![Vec::new(); params],
            innovation: Innovation::default(),
        }
    }

    pub fn of_last(&mut self, group: &[u32]) -> Result<&Innovation> {
        self.evaluate_kernel(group);
        let lower = self.factorise()?;
        let whitened = linalg::solve_lower(&lower, self.problem.targets.select_rows(&self.rows));
        let last = group.len() - 1;
        let sd = lower[(last, last)];
        self.innovation.variance = sd * sd;
        self.innovation.errors.clear();
        for target in 0..whitened.ncols() {
            self.innovation.errors.push(whitened[(last, target)] * sd);
        }
        if self.with_derivatives {
            // Lᵀw is √S in the last row alone, and Lᵀa is L⁻¹r in the others.
            let mut both = Matrix::zeros(group.len(), 2);
            both[(last, 0)] = sd;
            column_mut(&mut both, 1)[..last].copy_from_slice(&column(&whitened, 0)[..last]);
            let both = linalg::solve_lower_transposed(&lower, both);
            self.differentiate(column(&both, 0), column(&both, 1));
        }
        Ok(&self.innovation)
    }

    fn evaluate_kernel(&mut self, group: &[u32]) {
        self.rows.clear();
        self.rows.extend(group.iter().map(|&row| row as usize));
        self.pairs.clear();
        for (j, &other) in self.rows.iter().enumerate() {
            let below = &self.rows[j..];
            self.pairs.extend(below.iter().map(|&row| (row, other)));
        }
        self.covariances.clear();
        for packed in &mut self.derivatives {
            packed.clear();
        }
        for pairs in self.pairs.chunks(BLOCK) {
            self.evaluator.between(self.problem.x, pairs);
            self.covariances.extend_from_slice(self.evaluator.values());
            let blocks = self.evaluator.derivatives();
            for (packed, block) in self.derivatives.iter_mut().zip(blocks) {
                packed.extend_from_slice(block);
            }
        }
    }

    fn factorise(&self) -> Result<Matrix> {
        let size = self.rows.len();
        let mut lower = Matrix::zeros(size, size);
        let mut packed = &self.covariances[..];
        for (j, &row) in self.rows.iter().enumerate() {
            let (below, rest) = packed.split_at(size - j);
            let column = column_mut(&mut lower, j);
            column[j..].copy_from_slice(below);
            column[j] += self.problem.noise[row];
            packed = rest;
        }
        linalg::cholesky(&mut lower)?;
        Ok(lower)
    }

    fn differentiate(&mut self, w: &[f64], a: &[f64]) {
        // What each packed entry of dC is multiplied by in de and in dS. One off the diagonal stands for two.
        let mut in_error = Vec::with_capacity(self.pairs.len());
        let mut in_variance = Vec::with_capacity(self.pairs.len());
        for j in 0..w.len() {
            let below = a[j + 1..].iter().zip(&w[j + 1..]);
            in_error.push(-a[j] * w[j]);
            in_error.extend(below.map(|(a_i, w_i)| -a_i * w[j] - a[j] * w_i));
            in_variance.push(w[j] * w[j]);
            in_variance.extend(w[j + 1..].iter().map(|w_i| 2.0 * w_i * w[j]));
        }

        let derivatives = &mut self.innovation.derivatives;
        derivatives.clear();
        for dk in &self.derivatives {
            derivatives.push((dot(dk, &in_error), dot(dk, &in_variance)));
        }
        for d_noise in self.problem.noise_derivatives {
            let mut d_error = 0.0;
            let mut d_variance = 0.0;
            for (i, &row) in self.rows.iter().enumerate() {
                d_error -= a[i] * w[i] * d_noise[row];
                d_variance += w[i] * w[i] * d_noise[row];
            }
            derivatives.push((d_error, d_variance));
        }
    }
}
