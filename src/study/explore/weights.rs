//! Prior × likelihood = posterior, over two weights of a linear model with the others at their best.
//!
//! For f = Φw with w ~ N(0, I) and noise variances Σ, the likelihood has the precision H = ΦᵀΣ⁻¹Φ, and the
//! posterior has H + I and the mode (H + I)⁻¹ΦᵀΣ⁻¹y. Rasmussen and Williams (2006), section 2.1.
//!
//! Holding the other weights leaves the 2 × 2 block of each precision. Least squares has no I.

use super::bivariate::{Gaussian2, Symmetric2};
use crate::error::{Cause, Error, Result};
use crate::numerics::fit::Fit;
use crate::numerics::kernel::{Basis, Feature, Shape};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::text::rounded;

/// The largest design matrix that is built for a picture: 160 MB.
const MOST_ENTRIES: usize = 20_000_000;
/// A row's noise counts as at least this share of y's sd, so that a fit with no noise has a finite precision.
const LEAST_NOISE: f64 = 1e-6;

/// All in the weights' own units.
pub struct WeightPair {
    pub names: [String; 2],
    /// Every weight of the model, by name, at its best.
    pub all: Vec<(String, f64)>,
    /// None under least squares.
    pub prior_sds: Option<[f64; 2]>,
    pub posterior_sds: [f64; 2],
    pub prior: Gaussian2,
    pub likelihood: Gaussian2,
    pub posterior: Gaussian2,
    /// False if the likelihood is only drawn as a Gaussian one with the same variances.
    pub is_exact: bool,
}

/// Fails unless the model is made of two or more weights.
pub fn weight_count(fit: &Fit) -> Result<usize> {
    if !fit.data().has_plain_residuals() || fit.data().has_x_errors() {
        return Err(Error::unsupported(
            "the weights are drawn for plain readings, and not for counts, limits or errors in x",
        ));
    }
    let kernel = &fit.leading_model().kernel;
    if Basis::covers_all(kernel) && Basis::size(kernel) > 1 {
        return Ok(Basis::of(kernel).len());
    }
    Err(Error::usage(
        "This view needs a model made of two or more weights. \
         On the Model screen, choose poly or bumps.",
    ))
}

impl WeightPair {
    /// The weight with the index `first`, and the one that is `offset` after its successor. Both wrap round.
    pub fn of(fit: &Fit, first: usize, offset: usize) -> Result<Self> {
        let count = weight_count(fit)?;
        let indices = [first % count, (first + 1 + offset % (count - 1)) % count];
        let basis = Basis::of(&fit.leading_model().kernel);
        let has_prior = fit.options().method.has_weight_prior();
        let prior_precision = if has_prior { 1.0 } else { 0.0 };
        let equations = NormalEquations::of(fit, &basis)?;
        let best = equations.solve(prior_precision)?;

        let scales = indices.map(|index| basis.features[index].scale);
        let identity = Symmetric2 {
            xx: prior_precision,
            xy: 0.0,
            yy: prior_precision,
        };
        let prior = identity.rescaled(scales);
        let likelihood = equations.block(indices).rescaled(scales);
        let posterior = prior.plus(likelihood);
        let most_probable = [0, 1].map(|side| best[indices[side]] * scales[side]);
        // The prior's mode is 0, so w_ML = w_MAP + Λ_likelihood⁻¹ Λ_prior w_MAP.
        let shrinkage = inverse(likelihood)?.times(prior.times(most_probable));
        let most_likely = [0, 1].map(|side| most_probable[side] + shrinkage[side]);
        let covariance = inverse(posterior)?;

        let gaussian = |mode, precision| Gaussian2 { mode, precision };
        Ok(Self {
            names: indices.map(|index| name(index, &basis.features[index])),
            all: (basis.features.iter().enumerate())
                .map(|(index, feature)| (name(index, feature), best[index] * feature.scale))
                .collect(),
            prior_sds: has_prior.then_some(scales),
            posterior_sds: [covariance.xx.sqrt(), covariance.yy.sqrt()],
            prior: gaussian([0.0; 2], prior),
            likelihood: gaussian(most_likely, likelihood),
            posterior: gaussian(most_probable, posterior),
            is_exact: fit.leading_model().likelihood.conditioning_on(fit.data())
                == Conditioning::Conjugate,
        })
    }
}

struct NormalEquations {
    /// ΦᵀΣ⁻¹Φ
    precision: Matrix,
    /// ΦᵀΣ⁻¹y
    projection: Vector,
}

impl NormalEquations {
    fn of(fit: &Fit, basis: &Basis) -> Result<Self> {
        let data = fit.data();
        let model = fit.leading_model();
        if basis.len() * data.len().max(basis.len()) > MOST_ENTRIES {
            let message = "There are too many rows and weights to draw here.";
            return Err(Error::new(Cause::OverMemoryLimit, message));
        }
        let variances = model.likelihood.row_variances(data);
        let sd = |variance: &f64| variance.sqrt().max(LEAST_NOISE * data.y_sd);
        let sds = Vec::from_iter(variances.iter().map(sd));
        let means = model.mean_at(&data.x);
        let design = basis.design(&data.x, None);
        let whitened = design.map_with_location(|row, _, value| value / sds[row]);
        let target = Vector::from_fn(data.len(), |row, _| (data.y[row] - means[row]) / sds[row]);
        Ok(Self {
            precision: linalg::gram(&whitened),
            projection: whitened.tr_mul(&target),
        })
    }

    fn solve(&self, prior_precision: f64) -> Result<Vector> {
        let mut precision = self.precision.clone();
        for index in 0..precision.nrows() {
            precision[(index, index)] += prior_precision;
        }
        Ok(linalg::pseudo_inverse(&precision)?.inverse * &self.projection)
    }

    fn block(&self, [a, b]: [usize; 2]) -> Symmetric2 {
        Symmetric2 {
            xx: self.precision[(a, a)],
            xy: self.precision[(a, b)],
            yy: self.precision[(b, b)],
        }
    }
}

fn inverse(precision: Symmetric2) -> Result<Symmetric2> {
    let message = "The data cannot tell these two weights apart.";
    let inverse = precision.inverse();
    inverse.ok_or_else(|| Error::new(Cause::NoResult, message))
}

fn name(index: usize, feature: &Feature) -> String {
    match &feature.shape {
        Shape::Monomial(_) => format!("w{index}"),
        Shape::Bump { centre, .. } => format!("w{index} at {}", rounded(*centre, 3)),
    }
}
