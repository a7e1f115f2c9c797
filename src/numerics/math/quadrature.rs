//! The Gauss quadrature rule of a set of weighted rows (Golub and Welsch, 1969).
//!
//! The Lanczos process on diag(x) gives the polynomials that are orthonormal over the rows, and their three-term
//! recurrence. The eigenvalues of the recurrence's Jacobi matrix are the nodes; the first components of its
//! eigenvectors give the weights.

use super::chebyshev::Interval;
use super::linalg::{Eigen, gram, inner, symmetric_eigen};
use super::matrix::{Matrix, column_mut};
use super::vector::vectorised;
use super::vector::{add_scaled, dot, multiply};
use crate::error::Result;

/// A new vector that overlaps the first by more than this share of its length has lost its orthogonality.
const MOST_OVERLAP: f64 = 1e-13;
/// A new vector shorter than this is rounding error: the rows have no more distinct x.
const LEAST_NORM: f64 = 1e-9;

/// A few pseudo-rows that stand for many rows. For every polynomial p of degree below the number of nodes,
/// Σ (yᵢ − p(xᵢ))²/noiseᵢ over the rows equals the same sum over the pseudo-rows plus `leftover`.
pub struct GaussRule {
    pub nodes: Vec<f64>,
    /// One over each node's weight.
    pub noise: Vec<f64>,
    /// The least-squares polynomial of each target column, at the nodes.
    pub targets: Matrix,
    /// The weighted Gram matrix of what those polynomials leave.
    pub leftover: Matrix,
}

/// The rule for rows at `x` with weights 1/noise.
pub fn gauss_rule(
    x: &[f64],
    noise: &[f64],
    mut targets: Matrix,
    most_nodes: usize,
) -> Result<GaussRule> {
    let interval = Interval::around(x);
    let t: Vec<f64> = x.iter().map(|&x| interval.standardise(x)).collect();
    let root_weights: Vec<f64> = noise.iter().map(|noise| noise.sqrt().recip()).collect();
    let root_total = dot(&root_weights, &root_weights).sqrt();
    scale_rows(&mut targets, &root_weights);

    let mut lanczos = Lanczos::new(&t, root_weights, most_nodes);
    let mut coefficients = Matrix::zeros(most_nodes, targets.ncols());
    for k in 0..most_nodes {
        let polynomial = lanczos.step();
        for j in 0..targets.ncols() {
            coefficients[(k, j)] = project_out(column_mut(&mut targets, j), polynomial);
        }
        if lanczos.norm < LEAST_NORM {
            break;
        }
    }

    let count = lanczos.basis.len();
    let Eigen { values, vectors } = symmetric_eigen(&lanczos.jacobi.resize(count, count, 0.0))?;
    let node_sd = |node: usize| (root_total * vectors[(0, node)]).recip();
    let sds: Vec<f64> = (0..count).map(node_sd).collect();
    let mut at_nodes = inner(&vectors, &coefficients.resize_vertically(count, 0.0));
    scale_rows(&mut at_nodes, &sds);
    Ok(GaussRule {
        nodes: values.iter().map(|&t| interval.restore(t)).collect(),
        noise: sds.iter().map(|sd| sd * sd).collect(),
        targets: at_nodes,
        leftover: gram(&targets),
    })
}

fn scale_rows(matrix: &mut Matrix, factors: &[f64]) {
    for j in 0..matrix.ncols() {
        multiply(column_mut(matrix, j), factors);
    }
}

/// Takes from `vector` its component along the unit vector, and returns that component.
fn project_out(vector: &mut [f64], unit: &[f64]) -> f64 {
    let component = dot(vector, unit);
    add_scaled(vector, -component, unit);
    component
}

/// βₖ₊₁qₖ₊₁ = t∘qₖ − αₖqₖ − βₖqₖ₋₁
struct Lanczos<'a> {
    t: &'a [f64],
    /// The vectors q so far.
    basis: Vec<Vec<f64>>,
    /// α on the diagonal, and β below it.
    jacobi: Matrix,
    /// βq for the next step.
    next: Vec<f64>,
    /// That β.
    norm: f64,
    /// Restoring orthogonality costs ten times the rest, so it starts only once it is needed.
    reorthogonalises: bool,
}

impl<'a> Lanczos<'a> {
    fn new(t: &'a [f64], start: Vec<f64>, most_steps: usize) -> Self {
        Self {
            t,
            basis: Vec::new(),
            jacobi: Matrix::zeros(most_steps, most_steps),
            norm: dot(&start, &start).sqrt(),
            next: start,
            reorthogonalises: false,
        }
    }

    /// Adds one vector to the basis, and returns it.
    fn step(&mut self) -> &[f64] {
        let k = self.basis.len();
        let scale = self.norm.recip();
        let mut q = std::mem::replace(&mut self.next, vec![0.0; self.t.len()]);
        let next = &mut self.next[..];
        // Before the first vector there is none, and any stands in for it at no weight.
        let (previous, beta) = self
            .basis
            .last()
            .map_or((self.t, 0.0), |it| (it, self.norm));
        vectorised! {
            for ((next, q), (t, previous)) in next.iter_mut().zip(&mut q).zip(self.t.iter().zip(previous)) {
                *q *= scale;
                *next = *q * t - beta * previous;
            }
        }
        if k > 0 {
            self.jacobi[(k, k - 1)] = beta;
        }
        self.jacobi[(k, k)] = project_out(next, &q);
        self.basis.push(q);

        self.norm = dot(next, next).sqrt();
        if !self.reorthogonalises {
            let overlap = dot(next, &self.basis[0]).abs();
            self.reorthogonalises = overlap > MOST_OVERLAP * self.norm;
        }
        if self.reorthogonalises {
            // Two passes of Gram–Schmidt are enough.
            for earlier in self.basis.iter().chain(&self.basis) {
                project_out(next, earlier);
            }
            self.norm = dot(next, next).sqrt();
        }
        &self.basis[k]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::math::random::{low_discrepancy, normals};

    /// Σ (y − p(x))²/noise for one quintic p.
    fn misfit(x: &[f64], y: &Matrix, noise: &[f64]) -> f64 {
        let square = |i: usize| (y[i] - (x[i] - 4.0).powi(5) - x[i]).powi(2) / noise[i];
        (0..x.len()).map(square).sum()
    }

    #[test]
    fn the_nodes_give_any_low_polynomial_the_misfit_of_the_rows() {
        for (distinct, nodes) in [(200, 6), (4, 4)] {
            let x_of = |i: usize| 3.0 + 2.0 * low_discrepancy(i % distinct, 0);
            let x: Vec<f64> = (0..200).map(x_of).collect();
            let noise: Vec<f64> = (0..200).map(|i| 0.1 + low_discrepancy(i, 1)).collect();
            let y = normals(200, 1, 0);
            let rule = gauss_rule(&x, &noise, y.clone(), 6).unwrap();
            assert_eq!(rule.nodes.len(), nodes);
            let condensed = misfit(&rule.nodes, &rule.targets, &rule.noise) + rule.leftover[0];
            assert!((condensed / misfit(&x, &y, &noise) - 1.0).abs() < 1e-12);
        }
    }
}
