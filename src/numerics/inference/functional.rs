//! The posterior of linear functionals L of the whole curve f = m(x; β) + g(x), on the model's scale.
//!
//! As for the curve's values, the mean's parameters add R SSᵀ Rᵀ to the covariance, now with R = L J − (L K*)ᵀC⁻¹J.

use super::objective::mean_with_jacobian;
use super::posterior::{CurvePosterior, Joint, Process, shifted};
use crate::error::Result;
use crate::numerics::kernel::{Functionals, Tangent, WeightedSum};
use crate::numerics::marginal::{Empirical, Latent, LocationScale};
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Formula;
use crate::numerics::solver::Projection;

/// A formula's slope is exact. How it changes with β is a central difference, over this share of an sd.
const STEP_IN_SDS: f64 = 1e-3;

/// The joint posterior of some functionals.
pub struct Projected {
    pub joint: Joint,
    pub dof: f64,
    /// Where the posterior is known by a sample: a row for each functional, and a column for each draw.
    pub draws: Option<Matrix>,
}

impl Projected {
    pub fn variance(&self, functional: usize) -> f64 {
        self.joint.covariance[(functional, functional)].max(0.0)
    }

    /// The distribution of offset + factor × one functional, as a batch of one.
    pub fn marginal(&self, functional: usize, offset: f64, factor: f64) -> Latent {
        let moments = LocationScale {
            means: vec![offset + factor * self.joint.means[functional]],
            variances: vec![factor * factor * self.variance(functional)],
            dof: self.dof,
        };
        let Some(draws) = &self.draws else {
            return Latent::Analytic(moments);
        };
        let own = draws.rows(functional, 1).transpose();
        let draws = own.map(|draw| offset + factor * draw);
        Latent::Sampled(Empirical { moments, draws })
    }
}

/// Functionals of the mean alone.
struct OfMean {
    /// L m
    values: Vector,
    /// L J S
    root: Matrix,
}

impl CurvePosterior {
    pub fn tangent(&self, tangent: &Tangent) -> Result<Projected> {
        let (value, jacobian) = mean_with_jacobian(&self.model, &tangent.at);
        let mut of_mean = OfMean {
            values: Vector::from(vec![value[0], 0.0]),
            root: (jacobian * &self.mean_root).insert_row(1, 0.0),
        };
        if let Some(formula) = &self.model.mean {
            of_mean.values[1] = slope(formula, tangent);
            for (column, direction) in self.mean_root.column_iter().enumerate() {
                let moved = |step: f64| slope(&moved(formula, &(direction * step)), tangent);
                let difference = moved(STEP_IN_SDS) - moved(-STEP_IN_SDS);
                of_mean.root[(1, column)] = difference / (2.0 * STEP_IN_SDS);
            }
        }
        let of_process = self.process.posterior().project(tangent)?;
        self.projected(tangent, of_mean, of_process)
    }

    pub fn sum(&self, sum: &WeightedSum) -> Result<Projected> {
        let sums = sum.of_functions(&|nodes| {
            let (values, jacobian) = mean_with_jacobian(&self.model, nodes);
            let entries = [&values, jacobian.as_slice()].concat();
            Matrix::from_vec(nodes.nrows(), 1 + jacobian.ncols(), entries)
        });
        let of_mean = OfMean {
            values: sums.column(0).into(),
            root: sums.columns_range(1..) * &self.mean_root,
        };
        let of_process = self.process.posterior().project_sum(sum)?;
        self.projected(sum, of_mean, of_process)
    }

    fn projected(
        &self,
        functionals: &dyn Functionals,
        of_mean: OfMean,
        of_process: Projection,
    ) -> Result<Projected> {
        let draws = match &self.process {
            Process::Gaussian(_) => None,
            Process::Sampled(sampled) => Some(sampled.functional_draws(functionals)?),
        };
        let through_mean = of_mean.root - of_process.means.columns_range(1..) * &self.mean_root;
        let covariance = of_process.covariance + linalg::outer(&through_mean, &through_mean);
        Ok(Projected {
            draws: draws.map(|draws| shifted(draws, of_mean.values.as_slice())),
            joint: Joint {
                means: (of_mean.values + of_process.means.column(0)).data.into(),
                covariance: covariance.map(|entry| self.reported(entry)),
            },
            dof: self.noise.dof,
        })
    }
}

fn slope(formula: &Formula, tangent: &Tangent) -> f64 {
    formula.slopes(&tangent.at, tangent.input)[0]
}

/// With its learned values moved by these steps on the optimiser's scale.
fn moved(formula: &Formula, steps: &Vector) -> Formula {
    let mut formula = formula.clone();
    let learned = formula.params.iter_mut().filter(|param| param.learned);
    for (param, step) in learned.zip(steps) {
        param.value += param.scale * step;
    }
    formula
}
