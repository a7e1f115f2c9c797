//! Polynomials on a short stretch of one input: Gauss rules for weighted rows, and Chebyshev interpolation.

use super::linalg::{eigen, gram, inner};
use super::stats::min_max;
use super::vector::{add_scaled, dot, multiply, vectorised};
use super::{Matrix, column_mut};
use crate::error::Result;
use std::f64::consts::PI;

/// A few pseudo-rows that stand for many rows. For every polynomial p of degree below the number of nodes,
/// Σ (yᵢ − p(xᵢ))²/noiseᵢ over the rows equals the same sum over the pseudo-rows plus `leftover`.
pub struct GaussRule {
    pub nodes: Vec<f64>,
    pub noise: Vec<f64>,
    /// The least-squares polynomial of each target column, at the nodes.
    pub targets: Matrix,
    /// The weighted Gram matrix of what those polynomials leave.
    pub leftover: Matrix,
}

/// Lanczos on diag(x) gives the rows' orthogonal polynomials; the eigenvalues of its tridiagonal matrix are the nodes.
pub fn gauss_rule(
    x: &[f64],
    noise: &[f64],
    mut targets: Matrix,
    most_nodes: usize,
) -> Result<GaussRule> {
    let (centre, half) = frame(x);
    let t: Vec<f64> = x.iter().map(|x| (x - centre) / half).collect();
    let mut next: Vec<f64> = noise.iter().map(|noise| noise.sqrt().recip()).collect();
    (0..targets.ncols()).for_each(|c| multiply(column_mut(&mut targets, c), &next));
    let total = dot(&next, &next).sqrt();
    let (mut jacobi, mut projections) = (
        Matrix::zeros(most_nodes, most_nodes),
        Matrix::zeros(most_nodes, targets.ncols()),
    );
    let (mut basis, mut norm, mut drifting) = (Vec::<Vec<f64>>::new(), total, false);
    for k in 0..most_nodes {
        let shrink = norm.recip();
        let current: Vec<f64> = next.iter().map(|value| value * shrink).collect();
        for c in 0..targets.ncols() {
            projections[(k, c)] = dot(&current, column_mut(&mut targets, c));
            add_scaled(column_mut(&mut targets, c), -projections[(k, c)], &current);
        }
        next.copy_from_slice(&current);
        multiply(&mut next, &t);
        if let Some(previous) = basis.last() {
            jacobi[(k, k - 1)] = norm;
            add_scaled(&mut next, -norm, previous);
        }
        jacobi[(k, k)] = dot(&next, &current);
        add_scaled(&mut next, -jacobi[(k, k)], &current);
        basis.push(current);
        // Lost orthogonality shows against the first vector; restoring it costs ten times the rest.
        drifting = drifting || dot(&next, &basis[0]).abs() > 1e-13 * dot(&next, &next).sqrt();
        for earlier in basis.iter().chain(&basis).filter(|_| drifting) {
            let overlap = dot(&next, earlier);
            add_scaled(&mut next, -overlap, earlier);
        }
        norm = dot(&next, &next).sqrt();
        if norm < 1e-9 {
            break;
        }
    }
    let count = basis.len();
    let (nodes, vectors) = eigen(&jacobi.resize(count, count, 0.0))?;
    let mut values = inner(&vectors, &projections.resize_vertically(count, 0.0));
    let roots: Vec<f64> = vectors
        .row(0)
        .iter()
        .map(|first| (total * first).recip())
        .collect();
    (0..values.ncols()).for_each(|c| multiply(column_mut(&mut values, c), &roots));
    Ok(GaussRule {
        nodes: nodes.iter().map(|t| centre + half * t).collect(),
        noise: roots.iter().map(|root| root * root).collect(),
        targets: values,
        leftover: gram(&targets),
    })
}

/// The centre and half-width of the stretch that holds `x`.
fn frame(x: &[f64]) -> (f64, f64) {
    let (min, max) = min_max(x);
    (0.5 * (min + max), (0.5 * (max - min)).max(1e-300))
}

fn angle(j: usize, count: usize) -> f64 {
    PI * (j as f64 + 0.5) / count as f64
}

/// Where to sample a function so that [`interpolate`] can give it at `x`.
pub fn chebyshev_nodes(x: &[f64], count: usize) -> Vec<f64> {
    let (centre, half) = frame(x);
    (0..count)
        .map(|j| centre + half * angle(j, count).cos())
        .collect()
}

/// The polynomial through `samples` at the [`chebyshev_nodes`], by Clenshaw's recurrence.
pub fn interpolate(samples: &[f64], x: &[f64]) -> Vec<f64> {
    const WIDTH: usize = 16;
    let ((centre, half), count) = (frame(x), samples.len());
    let coefficient = |k: usize| {
        samples
            .iter()
            .enumerate()
            .map(|(j, value)| value * (k as f64 * angle(j, count)).cos())
            .sum::<f64>()
    };
    let coefficients: Vec<f64> = (0..count)
        .map(|k| 2.0 * coefficient(k) / count as f64)
        .collect();
    let mut out = Vec::with_capacity(x.len());
    vectorised! {
        for chunk in x.chunks(WIDTH) {
            let t: [f64; WIDTH] = std::array::from_fn(|i| chunk.get(i).map_or(0.0, |x| (x - centre) / half));
            let (mut one, mut two) = ([0.0; WIDTH], [0.0; WIDTH]);
            for coefficient in coefficients[1..].iter().rev() {
                for i in 0..WIDTH {
                    (one[i], two[i]) = (2.0 * t[i] * one[i] + (coefficient - two[i]), one[i]);
                }
            }
            out.extend((0..chunk.len()).map(|i| 0.5 * coefficients[0] + t[i] * one[i] - two[i]));
        }
    }
    out
}
