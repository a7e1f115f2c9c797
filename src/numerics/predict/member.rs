//! One model's posterior within a predictor, taken to the columns' own units by that model's own transforms.

use crate::error::{Cause, Error, Result};
use crate::numerics::data::{Points, Transform, to_model};
use crate::numerics::inference::{CurvePosterior, DrawSet, Joint, Process};
use crate::numerics::marginal::{Marginals, Warped};
use crate::numerics::math::Matrix;

/// The points that are predicted at once. A sample holds thousands of values for each.
const BATCH: usize = 4096;
const SAMPLED_BATCH: usize = 256;

#[derive(Clone)]
pub struct Member {
    pub weight: f64,
    /// Members with the same number differ only in their values, so their components correspond.
    pub structure: usize,
    pub curve: CurvePosterior,
    /// The transform of y. Those of the inputs are in the model.
    pub output: Transform,
}

/// p(f* | data) and p(y* | data) at a batch of points.
pub struct Predictive {
    pub curve: Box<dyn Marginals>,
    pub readings: Box<dyn Marginals>,
}

impl Member {
    pub fn to_model(&self, points: &Points) -> Result<Points> {
        to_model(&self.curve.model.inputs, points)
    }

    pub fn batch_size(&self) -> usize {
        match self.curve.process {
            Process::Gaussian(_) => BATCH,
            Process::Sampled(_) => SAMPLED_BATCH,
        }
    }

    pub fn predictive(&self, points: &Points) -> Result<Predictive> {
        let at = self.to_model(points)?;
        let likelihood = &self.curve.model.likelihood;
        let latent = self.curve.marginals(&at)?;
        let noise = self.curve.noise_variances(&at);
        let readings = likelihood.family.readings(likelihood, &latent, &noise);
        Ok(Predictive {
            curve: self.warped(latent.into_marginals()),
            readings: self.warped(readings),
        })
    }

    fn warped(&self, inner: Box<dyn Marginals>) -> Box<dyn Marginals> {
        let transform = self.output;
        Box::new(Warped { inner, transform })
    }

    /// The mean and covariance of the curve.
    pub fn joint(&self, points: &Points) -> Result<Joint> {
        let Joint {
            mut means,
            covariance,
        } = self.curve.joint(&self.to_model(points)?)?;
        for (point, mean) in means.iter_mut().enumerate() {
            *mean = self.output.mean(*mean, covariance[(point, point)]);
        }
        let covariance = covariance.map_with_location(|row, column, entry| {
            self.output.covariance([means[row], means[column]], entry)
        });
        Ok(Joint { means, covariance })
    }

    pub fn draws(&self, points: &Points, set: &DrawSet) -> Result<Matrix> {
        let draws = self.curve.draws(&self.to_model(points)?, set)?;
        draws_in_natural_units(draws, self.output)
    }
}

pub fn draws_in_natural_units(draws: Matrix, output: Transform) -> Result<Matrix> {
    let draws = draws.map(|value| output.inverse(value));
    if draws.iter().all(|value| value.is_finite()) {
        return Ok(draws);
    }
    let message = "the curve has no finite value at some of these points";
    Err(Error::new(Cause::NotFinite, message))
}
