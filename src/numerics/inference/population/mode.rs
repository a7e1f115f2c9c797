//! One group's most probable deviations u: penalised least squares, by Gauss–Newton steps that are halved as needed.
//!
//! Everything is whitened, by dividing each row by its noise's sd. With the residuals ρ, the mode minimises |ρ|² + |u|²,
//! and there u has about the covariance V = H⁻¹, where H = I + ZᵀZ (Lindstrom and Bates 1990).

use super::effects::Effects;
use crate::numerics::data::Points;
use crate::numerics::math::{Matrix, Vector, linalg};

/// A step that promises less than this fall in χ² moves the evidence by about its root.
const CONVERGED: f64 = 1e-17;
/// A rise by this share of the sum of squares is rounding.
const ROUNDING: f64 = 1e-13;
const MOST_STEPS: usize = 200;
const MOST_HALVINGS: usize = 30;

/// The rows of one group.
pub struct Group {
    pub x: Points,
    pub y: Vector,
    /// Of each row's noise.
    pub sds: Vector,
}

/// A group's formula, linearised at one u.
pub struct Linearised {
    pub u: Vector,
    /// ρ
    pub residuals: Vector,
    /// J
    pub jacobian: Matrix,
    /// Z
    pub by_deviations: Matrix,
    /// A root R of V = RRᵀ.
    pub root: Matrix,
    /// log |H|
    pub log_det: f64,
}

impl Group {
    /// ρ and J.
    pub fn whitened(&self, effects: &Effects, u: &Vector) -> (Vector, Matrix) {
        let (fitted, mut jacobian) = effects.with_jacobian(u, &self.x);
        for mut column in jacobian.column_iter_mut() {
            column.component_div_assign(&self.sds);
        }
        let residuals = (&self.y - Vector::from(fitted)).component_div(&self.sds);
        (residuals, jacobian)
    }

    /// Every search starts from u = 0, so that the result depends on the model's values alone. None if the formula has
    /// no value there.
    pub fn mode(&self, effects: &Effects) -> Option<Linearised> {
        let mut best = self.linearised(effects, effects.typical())?;
        for _ in 0..MOST_STEPS {
            let downhill = best.by_deviations.tr_mul(&best.residuals) - &best.u;
            let step = best.times_covariance(&downhill);
            let promised = step.dot(&downhill);
            if promised < CONVERGED {
                break;
            }
            let highest = best.sum_of_squares() * (1.0 + ROUNDING);
            let halved = |halvings| &best.u + &step * 0.5f64.powi(halvings as i32);
            let mut trials =
                (0..MOST_HALVINGS).filter_map(|it| self.linearised(effects, halved(it)));
            match trials.find(|trial| trial.sum_of_squares() <= highest) {
                Some(lower) if lower.u != best.u => best = lower,
                _ => break,
            }
            // Beyond this, the residuals' own rounding steers the steps.
            if promised < (ROUNDING * self.y.component_div(&self.sds).norm()).powi(2) {
                break;
            }
        }
        Some(best)
    }

    /// None unless all is finite.
    fn linearised(&self, effects: &Effects, u: Vector) -> Option<Linearised> {
        let (residuals, jacobian) = self.whitened(effects, &u);
        if !(residuals.iter().chain(&jacobian)).all(|entry| entry.is_finite()) {
            return None;
        }
        let by_deviations = effects.by_deviations(&jacobian);
        let mut lower = by_deviations.tr_mul(&by_deviations) + Matrix::identity(u.len(), u.len());
        linalg::cholesky(&mut lower).ok()?;
        Some(Linearised {
            u,
            residuals,
            jacobian,
            by_deviations,
            root: linalg::inverse_root(&lower),
            log_det: linalg::log_det(&lower),
        })
    }
}

impl Linearised {
    /// |ρ|² + |u|²
    pub fn sum_of_squares(&self) -> f64 {
        self.residuals.norm_squared() + self.u.norm_squared()
    }

    /// V v
    pub fn times_covariance(&self, vector: &Vector) -> Vector {
        &self.root * self.root.tr_mul(vector)
    }

    /// B = V ZᵀA: how far u moves to take up each column of A.
    pub fn taken_up(&self, columns: &Matrix) -> Matrix {
        &self.root * self.root.tr_mul(&self.by_deviations.tr_mul(columns))
    }

    /// Aᵀ(I + ZZᵀ)⁻¹A = |A − ZB|² + |B|², a form in which nothing cancels.
    pub fn gram(&self, columns: &Matrix) -> Matrix {
        let taken_up = self.taken_up(columns);
        let left = columns - &self.by_deviations * &taken_up;
        left.tr_mul(&left) + taken_up.tr_mul(&taken_up)
    }

    /// hᵢ = zᵢᵀ V zᵢ
    pub fn leverages(&self) -> Vec<f64> {
        linalg::row_squares(&(&self.by_deviations * &self.root))
    }
}
