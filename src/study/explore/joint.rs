//! The curve's values at two points, as one Gaussian.
//!
//! With correlation ρ, and f(A) supposed to lie z sds from its mean,
//! f(B) | f(A) ~ N(μ_B + ρ z σ_B, (1 − ρ²) σ_B²). Rasmussen and Williams (2006), appendix A.2.

use super::bivariate::{Gaussian2, Normal, Symmetric2};
use crate::error::{Cause, Error, Result};
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Joint;

/// The correlation is kept off 1, so that the ridge of two values that move as one can still be seen.
const LARGEST_CORRELATION: f64 = 0.999;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Posterior,
    Prior,
}

/// f(A) and f(B).
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub first: Normal,
    pub second: Normal,
    pub correlation: f64,
}

impl Pair {
    /// At two positions along a slice.
    pub fn of(fit: &Fit, slice: &Slice, positions: [f64; 2], stage: Stage) -> Result<Self> {
        let points = slice.points(&positions);
        let Joint { means, covariance } = match stage {
            Stage::Posterior => fit.predictor().joint(&points)?,
            Stage::Prior => {
                let x = fit.data().to_model(&points)?;
                let model = fit.leading_model();
                Joint {
                    means: model.mean_at(&x),
                    covariance: model.kernel.cross(&x, &x),
                }
            }
        };
        let [first, second] = [0, 1].map(|index| Normal {
            mean: means[index],
            sd: covariance[(index, index)].sqrt(),
        });
        let has_spread = |value: Normal| value.sd.is_finite() && value.sd > 0.0;
        if !has_spread(first) || !has_spread(second) {
            let message = "The curve has no spread to show here. \
                           This view needs a kernel, or the method Bayes.";
            return Err(Error::new(Cause::NoResult, message));
        }
        let correlation = covariance[(0, 1)] / (first.sd * second.sd);
        Ok(Self {
            first,
            second,
            correlation: correlation.clamp(-LARGEST_CORRELATION, LARGEST_CORRELATION),
        })
    }

    /// f(B), given that f(A) lies `z` sds from its mean.
    pub fn second_given(&self, z: f64) -> Normal {
        Normal {
            mean: self.second.at(self.correlation * z),
            sd: self.second.sd * self.unexplained().sqrt(),
        }
    }

    pub fn joint(&self) -> Gaussian2 {
        let standardised = Symmetric2 {
            xx: 1.0 / self.unexplained(),
            xy: -self.correlation / self.unexplained(),
            yy: 1.0 / self.unexplained(),
        };
        Gaussian2 {
            mode: [self.first.mean, self.second.mean],
            precision: standardised.rescaled([self.first.sd, self.second.sd]),
        }
    }

    /// 1 − ρ²
    fn unexplained(&self) -> f64 {
        1.0 - self.correlation.powi(2)
    }
}
