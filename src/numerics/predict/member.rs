//! One model's posterior within a predictor, taken to the columns' own units by that model's own transforms.

use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::{Points, Transform, Variable, to_model};
use crate::numerics::inference::{CurvePosterior, DrawSet, Joint, Process};
use crate::numerics::marginal::{Marginals, Warped};
use crate::numerics::marginal::{Mixture, Restated};
use crate::numerics::math::{Matrix, column};
use crate::numerics::model::Style;
use crate::text::{name_list, printable};

/// The points that are predicted at once. A sample holds thousands of values for each.
const BATCH: usize = 4096;
const SAMPLED_BATCH: usize = 256;
pub const MOST_LISTED_LABELS: usize = 6;

#[derive(Clone)]
pub struct Member {
    pub weight: f64,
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
        let model = &self.curve.model;
        let points = to_model(&model.inputs, points)?;
        if let Some(input) = model.category_with_own_values() {
            check_groups_are_known(&model.inputs[input], column(&points, input))?;
        }
        Ok(points)
    }

    /// Whether the two differ only in their values, so that their components correspond.
    pub fn has_structure_of(&self, other: &Self) -> bool {
        let [own_model, other_model] = [self, other].map(|member| &member.curve.model);
        self.output == other.output
            && own_model.inputs == other_model.inputs
            && own_model.text(Style::Outline) == other_model.text(Style::Outline)
    }

    pub fn batch_size(&self) -> usize {
        match self.curve.process {
            Process::Gaussian(_) => BATCH,
            Process::Sampled(_) => SAMPLED_BATCH,
        }
    }

    /// p(f* | data)
    pub fn curve_marginals(&self, points: &Points) -> Result<Box<dyn Marginals>> {
        let latent = self.curve.marginals(&self.to_model(points)?)?;
        Ok(self.warped(latent.into_marginals()))
    }

    pub fn predictive(&self, points: &Points) -> Result<Predictive> {
        let at = self.to_model(points)?;
        let likelihood = &self.curve.model.likelihood;
        let latent = self.curve.marginals(&at)?;
        let noise = self.curve.noise_variances(&at);
        let trials = self.curve.model.usual_trials();
        let readings = likelihood.new_readings(&latent, &noise, self.output, trials);
        Ok(Predictive {
            curve: self.warped(latent.into_marginals()),
            readings,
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
        let mut gains = Vec::new();
        for (point, mean) in means.iter_mut().enumerate() {
            gains.push(self.output.gain(*mean, covariance[(point, point)]));
            *mean = self.output.mean(*mean, covariance[(point, point)]);
        }
        let covariance = covariance.map_with_location(|row, column, entry| {
            self.output
                .covariance_by_gains([gains[row], gains[column]], entry)
        });
        Ok(Joint { means, covariance })
    }

    pub fn draws(&self, points: &Points, set: &DrawSet) -> Result<Matrix> {
        let draws = self.curve.draws(&self.to_model(points)?, set)?;
        draws_in_natural_units(draws, self.output)
    }
}

fn check_groups_are_known(category: &Variable, groups: &[f64]) -> Result<()> {
    let labels = category.labels().map_or(&[][..], |labels| labels);
    if groups.iter().all(|&group| (group as usize) < labels.len()) {
        return Ok(());
    }
    let name = printable(&category.name);
    let known = name_list(labels.iter().map(String::as_str), MOST_LISTED_LABELS);
    let message = Message::new(format!(
        "each group has values of its own, so there is no curve for a new one: '{name}' must be one of {known}"
    ));
    Err(Error::usage(
        message
            .advice("give a label after the last grid, or a column of labels in the file of points")
            .when("for a new group")
            .advice("write vary for each"),
    ))
}

pub fn draws_in_natural_units(draws: Matrix, output: Transform) -> Result<Matrix> {
    let draws = draws.map(|value| output.inverse(value));
    if draws.iter().all(|value| value.is_finite()) {
        return Ok(draws);
    }
    let message = "the curve has no finite value at some of these points";
    Err(Error::new(Cause::NotFinite, message))
}

/// New counts about a curve whose moments are robust. Their own quantiles are too coarse to give an sd, so that is from
/// the curve's and their scatter about it.
pub fn counts_about(
    members: &[Member],
    curve: &dyn Marginals,
    readings: Mixture,
) -> Box<dyn Marginals> {
    let means = Vec::from_iter((0..curve.len()).map(|point| curve.mean(point)));
    let variance = |point: usize| {
        let mean_square = means[point].powi(2) + curve.variance(point);
        let scatter = |member: &Member| {
            let model = &member.curve.model;
            let law = model.likelihood.law()?;
            Some(
                member.weight
                    * law.family.scatter(
                        law.dispersion,
                        model.usual_trials(),
                        means[point],
                        mean_square,
                    ),
            )
        };
        curve.variance(point) + members.iter().filter_map(scatter).sum::<f64>()
    };
    let variances = (0..means.len()).map(variance).collect();
    Box::new(Restated {
        inner: Box::new(readings),
        means,
        variances,
    })
}
