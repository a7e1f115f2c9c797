//! A mixture of Student-t densities, and its fit to points by the EM algorithm (Peel and McLachlan, 2000).

use crate::error::Result;
use crate::numerics::math::random::Random;
use crate::numerics::math::student::Student;
use crate::numerics::math::{Matrix, Vector, linalg};
use rand::RngExt;

/// The fit need only be good enough to propose from.
const EM_STEPS: usize = 8;

#[derive(Clone)]
pub struct Mixture {
    /// They add up to 1.
    weights: Vec<f64>,
    pub(super) components: Vec<Student>,
}

impl Mixture {
    /// Only the ratios of the weights matter.
    pub(super) fn new(parts: Vec<(f64, Student)>) -> Self {
        let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
        let shares = parts
            .into_iter()
            .map(|(weight, part)| (weight / total, part));
        let (weights, components) = shares.unzip();
        Self {
            weights,
            components,
        }
    }

    /// Its components, with weights that add up to `total`.
    pub(super) fn parts(&self, total: f64) -> Vec<(f64, Student)> {
        let weights = self.weights.iter().map(|weight| weight * total);
        weights.zip(self.components.iter().cloned()).collect()
    }

    pub fn log_density(&self, point: &Vector) -> f64 {
        self.log_density_and_shares(point).0
    }

    /// Each component's share of the density at a point.
    pub(super) fn shares(&self, point: &Vector) -> Vec<f64> {
        self.log_density_and_shares(point).1
    }

    fn log_density_and_shares(&self, point: &Vector) -> (f64, Vec<f64>) {
        let components = self.components.iter();
        let mut terms: Vec<f64> = components.map(|part| part.log_density(point)).collect();
        let largest = terms.iter().copied().fold(f64::MIN, f64::max);
        for (term, weight) in terms.iter_mut().zip(&self.weights) {
            *term = weight * (*term - largest).exp();
        }
        let total: f64 = terms.iter().sum();
        for term in &mut terms {
            *term /= total;
        }
        (largest + total.ln(), terms)
    }

    pub(super) fn draw(&self, random: &mut Random) -> Vector {
        self.components[pick(&self.weights, random)].draw(random)
    }

    /// Fitted to points, each of which counts as its `worth` of an independent one.
    ///
    /// Each component's present centre and scale count for d + 2 more points, so one that few points fall in stays
    /// as it is.
    pub(super) fn fitted_to(&self, points: &[&Vector], worth: &[f64]) -> Result<Self> {
        let mut fitted = self.clone();
        for _ in 0..EM_STEPS {
            let shares: Vec<Vec<f64>> = points.iter().map(|point| fitted.shares(point)).collect();
            let mut parts = Vec::new();
            for (k, component) in fitted.components.iter().enumerate() {
                let counts: Vec<f64> = shares
                    .iter()
                    .zip(worth)
                    .map(|(of, worth)| worth * of[k])
                    .collect();
                let updated = updated(component, &self.components[k], points, &counts)?;
                parts.push((counts.iter().sum::<f64>() + self.weights[k], updated));
            }
            fitted = Self::new(parts);
        }
        Ok(fitted)
    }
}

/// The M step: μ = Σ c u θ / Σ c u and scale = Σ c u (θ − μ)(θ − μ)ᵀ / Σ c, for counts c and influences u.
fn updated(
    component: &Student,
    prior: &Student,
    points: &[&Vector],
    counts: &[f64],
) -> Result<Student> {
    let size = prior.centre.len();
    let prior_count = size as f64 + 2.0;
    let weigh = |(point, count): (&&Vector, &f64)| count * component.influence(point);
    let weights: Vec<f64> = points.iter().zip(counts).map(weigh).collect();

    let mut centre = &prior.centre * prior_count;
    for (point, &weight) in points.iter().zip(&weights) {
        centre.axpy(weight, point, 1.0);
    }
    centre /= prior_count + weights.iter().sum::<f64>();

    let deviations = Matrix::from_fn(points.len(), size, |i, j| {
        weights[i].sqrt() * (points[i][j] - centre[j])
    });
    let scatter = linalg::gram(&deviations) + prior.scale() * prior_count;
    let scale = scatter / (prior_count + counts.iter().sum::<f64>());
    Student::new(centre, &scale, prior.dof)
}

/// An index, drawn with these probabilities.
pub fn pick(probabilities: &[f64], random: &mut Random) -> usize {
    let mut left: f64 = random.random();
    let uses_up = |probability: &f64| {
        left -= probability;
        left < 0.0
    };
    probabilities.iter().position(uses_up).unwrap_or(0)
}
