//! The joint density p(y, θ) of one structure, where θ is the logarithms of its learned values.
//!
//! Each θᵢ has a written prior N(mᵢ, σᵢ²). But y's sd is a poor guide to the size of the parts of a curve, so every
//! amplitude also shares one factor eˢ, with s ~ N(0, τ²). With zᵢ = (θᵢ − mᵢ)/σᵢ, wᵢ = 1/σᵢ for an amplitude and 0 for
//! any other value, and P = Σ wᵢ² + 1/τ², integrating s out adds
//!
//! ```text
//! ½ P ŝ² − ½ ln(τ² P),   where ŝ = Σ wᵢ zᵢ / P,
//! ```
//!
//! to the log of the written priors. The parts of a curve can be far smaller than y's sd, but not all far larger, so ŝ
//! is held at 0 or below. Otherwise mere scatter would raise the trends with it, and their band would have no bound.

use crate::error::Result;
use crate::numerics::inference::objective::Objective;
use crate::numerics::inference::prior::{deviations, log_prior};
use crate::numerics::math::Vector;
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};
use crate::numerics::solver::Want;
use crate::text::to_digits;
use std::f64::consts::TAU;

/// τ
const SHARED_SPREAD: f64 = 3.0;

pub struct Posterior<'a> {
    objective: Objective<'a>,
}

impl<'a> Posterior<'a> {
    pub fn new(objective: Objective<'a>) -> Self {
        Self { objective }
    }

    /// ln p(y, θ)
    pub fn value(&mut self, model: &Model) -> Result<f64> {
        Ok(self.objective.value(model)? + SharedFactor::of(model).correction())
    }

    pub fn quadratic_model(&mut self, model: &Model) -> Result<QuadraticModel> {
        let mut local = self.objective.quadratic_model(model)?;
        let shared = SharedFactor::of(model);
        // ∂(P ŝ)/∂θ
        let direction = shared.weights.component_mul(&shared.weights);
        local.value += shared.correction();
        local.gradient += &direction * shared.estimate;
        if shared.estimate < 0.0 {
            (local.curvature).ger(-shared.precision.recip(), &direction, &direction, 1.0);
        }
        Ok(local)
    }

    /// The model with all its amplitudes multiplied by the best factor c, and about ln p(y, θ) there.
    ///
    /// With Q = rᵀC⁻¹r on n rows, c² = Q/n, and the log evidence rises by ½ (Q − n) − n ln c. Error bars, counts and
    /// limits do not scale, so beside them nothing does.
    pub fn rescaled(&mut self, mut model: Model) -> Result<(Model, f64)> {
        let evaluated = self.objective.afresh().evaluate(&model, Want::Evidence)?;
        let mut log_evidence = evaluated.log_evidence;
        let misfit = evaluated.solution.gram[(0, 0)];
        let data = self.objective.data;
        if !data.has_known_scatter() && !data.has_limits() && misfit > 0.0 {
            let rows = self.objective.data.len() as f64;
            let factor = (misfit / rows).sqrt();
            log_evidence += 0.5 * (misfit - rows) - rows * factor.ln();
            for amplitude in model.learned_mut().filter(|param| is_amplitude(param)) {
                amplitude.value *= factor;
            }
        }
        let value = log_evidence + log_prior(&model) + SharedFactor::of(&model).correction();
        Ok((model, value))
    }
}

/// The model with each amplitude's prior moved by ŝ. Its written priors alone then have the same optimum.
pub fn recentred(model: &Model) -> Model {
    let factor = SharedFactor::of(model).estimate.exp();
    let mut model = model.clone();
    for param in model.learned_mut() {
        let shift = if is_amplitude(param) { factor } else { 1.0 };
        // A period's prior can be narrower than the rounding.
        let is_period = matches!(param.role, Role::Period);
        if let Some(Prior::LogNormal { median, .. }) = &mut param.written.prior
            && !is_period
        {
            *median = to_digits(*median * shift, 3);
        }
    }
    model
}

pub fn is_amplitude(param: &Param) -> bool {
    matches!(param.role, Role::Scale | Role::Noise)
}

struct SharedFactor {
    /// w
    weights: Vector,
    /// P
    precision: f64,
    /// ŝ
    estimate: f64,
    /// What the written priors lack to be densities: −Σ ln(σᵢ √2π).
    log_normaliser: f64,
}

impl SharedFactor {
    fn of(model: &Model) -> Self {
        let mut weights = Vec::new();
        let mut pull = 0.0;
        let mut log_normaliser = 0.0;
        for (param, deviation) in model.learned().zip(deviations(model)) {
            let inverse_spread = deviation.derivative;
            let weight = if is_amplitude(param) {
                inverse_spread
            } else {
                0.0
            };
            weights.push(weight);
            pull += weight * deviation.z;
            log_normaliser += (inverse_spread / TAU.sqrt()).ln();
        }
        let weights = Vector::from_vec(weights);
        let precision = weights.norm_squared() + SHARED_SPREAD.powi(-2);
        Self {
            weights,
            precision,
            estimate: (pull / precision).min(0.0),
            log_normaliser,
        }
    }

    fn correction(&self) -> f64 {
        let gain = 0.5 * self.precision * self.estimate.powi(2);
        gain - 0.5 * (SHARED_SPREAD.powi(2) * self.precision).ln() + self.log_normaliser
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::control::Control;
    use crate::numerics::data::{Data, Observations, Points, Variable};
    use crate::numerics::inference::{Options, prepared};

    const TEXT: &str =
        "rbf(length~lognormal(2, 1), sd~lognormal(9, 0.7)) + noise(sd~lognormal(3, 1.5))";

    fn rows() -> Data {
        let x = Points::from_fn(8, 1, |row, _| row as f64);
        let y = Observations::readings(x.iter().map(|x| x.sin()).collect(), None);
        let inputs = vec![Variable::named("x")];
        Data::new(inputs, Variable::named("y"), x, y, (0..8).collect()).unwrap()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let data = rows();
        let model = prepared(&Model::parse(TEXT, &data).unwrap(), &data);
        let control = Control::default();
        let mut posterior = Posterior::new(Objective::new(&data, &Options::default(), &control));
        let gradient = posterior.quadratic_model(&model).unwrap().gradient;
        for (index, slope) in gradient.iter().enumerate() {
            let mut moved_by = |step: f64| {
                let mut theta = model.unconstrained();
                theta[index] += step;
                posterior.value(&model.with_unconstrained(&theta)).unwrap()
            };
            let difference = (moved_by(1e-5) - moved_by(-1e-5)) / 2e-5;
            assert!((slope - difference).abs() < 1e-5, "{slope}, {difference}");
        }
    }

    #[test]
    fn amplitudes_above_their_medians_move_no_prior() {
        let data = rows();
        let model = prepared(&Model::parse(TEXT, &data).unwrap(), &data);
        let factor_at = |theta: [f64; 3]| {
            SharedFactor::of(&model.with_unconstrained(&Vector::from_row_slice(&theta))).estimate
        };
        assert_eq!(factor_at([0.2, 4.0, 3.0]), 0.0);
        assert!(factor_at([0.2, 0.0, -1.0]) < -1.5);
    }

    #[test]
    fn the_prior_is_the_integral_over_the_shared_factor() {
        let data = rows();
        let model = prepared(&Model::parse(TEXT, &data).unwrap(), &data);
        let model = model.with_unconstrained(&Vector::from_vec(vec![0.2, -1.0, -2.5]));
        let density = |at: f64, centre: f64, sd: f64| {
            (-0.5 * ((at - centre) / sd).powi(2)).exp() / (sd * TAU.sqrt())
        };
        let joint = |shared: f64| {
            density(shared, 0.0, SHARED_SPREAD)
                * density(0.2, 2f64.ln(), 1.0)
                * density(-1.0, 9f64.ln() + shared, 0.7)
                * density(-2.5, 3f64.ln() + shared, 1.5)
        };
        let by_sum: f64 = (-2000..2000)
            .map(|k| 0.01 * joint(0.01 * f64::from(k)))
            .sum();
        let by_formula = log_prior(&model) + SharedFactor::of(&model).correction();
        assert!((by_formula - by_sum.ln()).abs() < 1e-9, "{by_formula}");
    }
}
