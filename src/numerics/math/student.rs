//! The multivariate Student-t with centre μ, scale matrix LLᵀ and ν degrees of freedom, in d dimensions:
//!
//! p(θ) = Γ((ν + d)/2) / (Γ(ν/2) (νπ)^(d/2) |L|) · (1 + δ²/ν)^(−(ν + d)/2),   where δ = |L⁻¹(θ − μ)|.

use super::linalg;
use super::matrix::{Matrix, Vector, column};
use super::random::{Random, normal};
use crate::error::Result;
use libm::lgamma;
use std::f64::consts::PI;

#[derive(Clone)]
pub struct Student {
    pub centre: Vector,
    /// L
    root: Matrix,
    /// L⁻ᵀ
    whitener: Matrix,
    pub dof: usize,
    log_peak: f64,
}

impl Student {
    pub fn new(centre: Vector, scale: &Matrix, dof: usize) -> Result<Self> {
        let root = linalg::covariance_root(scale)?;
        let nu = dof as f64;
        let d = centre.len() as f64;
        let log_gamma_ratio = lgamma(0.5 * (nu + d)) - lgamma(0.5 * nu);
        Ok(Self {
            log_peak: log_gamma_ratio - 0.5 * (d * (nu * PI).ln() + linalg::log_det(&root)),
            whitener: linalg::inverse_root(&root),
            centre,
            root,
            dof,
        })
    }

    /// LLᵀ
    pub fn scale(&self) -> Matrix {
        linalg::outer(&self.root, &self.root)
    }

    /// δ²
    fn squared_distance(&self, point: &Vector) -> f64 {
        let point = point.as_slice();
        let centre = self.centre.as_slice();
        let mut sum = 0.0;
        for j in 0..point.len() {
            let mut whitened = 0.0;
            for (i, entry) in column(&self.whitener, j)[..=j].iter().enumerate() {
                whitened += entry * (point[i] - centre[i]);
            }
            sum += whitened * whitened;
        }
        sum
    }

    pub fn log_density(&self, point: &Vector) -> f64 {
        let exponent = 0.5 * (self.dof + point.len()) as f64;
        self.log_peak - exponent * (self.squared_distance(point) / self.dof as f64).ln_1p()
    }

    /// (ν + d)/(ν + δ²), with which a point counts in a fit of the centre and the scale.
    pub fn influence(&self, point: &Vector) -> f64 {
        (self.dof + point.len()) as f64 / (self.dof as f64 + self.squared_distance(point))
    }

    /// Lz, for standard normal z.
    pub fn step(&self, random: &mut Random) -> Vector {
        &self.root * Vector::from_fn(self.centre.len(), |_, _| normal(random))
    }

    /// μ + Lz √(ν/χ²)
    pub fn draw(&self, random: &mut Random) -> Vector {
        let chi_square: f64 = (0..self.dof).map(|_| normal(random).powi(2)).sum();
        self.step(random) * (self.dof as f64 / chi_square).sqrt() + &self.centre
    }
}
