//! A fit along a slice through its inputs. Positions and values are in the columns' own units.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Slice, to_model};
use crate::numerics::fit::{Fit, fit_text};
use crate::numerics::inference::{Method, Options};
use crate::numerics::math::Matrix;
use crate::numerics::predict::{Prediction, Predictor};

/// Predictions at rising positions.
pub struct Curve {
    pub xs: Vec<f64>,
    pub predictions: Vec<Prediction>,
}

impl Curve {
    /// With bands that hold `level`. Where a formula has no value, such as a root left of zero, it has a gap.
    pub fn of(predictor: &Predictor, slice: &Slice, xs: &[f64], level: f64) -> Result<Self> {
        let xs = where_defined(predictor, slice, xs)?;
        let predictions = predictor.predict_at(&slice.points(&xs), level)?;
        Ok(Self { xs, predictions })
    }

    pub fn means(&self) -> impl Iterator<Item = f64> {
        self.predictions.iter().map(|prediction| prediction.mean)
    }

    /// The partial residual of a row: the curve at the row's own position along the slice, plus its residual.
    ///
    /// That is where the row would be, on the model's scale, if its other inputs were those of the slice.
    /// None if it lies beyond the curve's ends.
    pub fn partial_residual(&self, fit: &Fit, along: usize, row: usize) -> Option<f64> {
        let data = fit.data();
        let x = data.inputs[along].to_natural(data.x[(row, along)]);
        let next = self.xs.partition_point(|each| *each < x);
        let prediction = self.predictions.get(next).filter(|_| next > 0)?;
        Some(data.output.to_model(prediction.mean) + fit.diagnostics().residuals[row])
    }
}

/// Those of `xs` at which every member's mean has a value.
pub(super) fn where_defined(predictor: &Predictor, slice: &Slice, xs: &[f64]) -> Result<Vec<f64>> {
    let mut defined = xs.to_vec();
    for model in predictor.models().filter(|model| model.mean.is_some()) {
        let points = to_model(&model.inputs, &slice.points(&defined))?;
        let means = model.mean_at(&points);
        let kept = defined
            .iter()
            .zip(means)
            .filter(|(_, mean)| mean.is_finite());
        defined = kept.map(|(x, _)| *x).collect();
    }
    Ok(defined)
}

/// What a fit says at one point.
pub struct Readout {
    pub point: Vec<f64>,
    pub prediction: Prediction,
    pub is_extrapolated: bool,
}

impl Readout {
    /// At the point where the slice is held.
    pub fn of(fit: &Fit, slice: &Slice, level: f64) -> Result<Self> {
        let points = slice.points(&[slice.held[slice.along]]);
        Ok(Self {
            point: slice.held.clone(),
            prediction: fit.predictor().predict_at(&points, level)?[0],
            is_extrapolated: fit.extrapolation(&points).is_some(),
        })
    }
}

pub fn means_along(fit: &Fit, slice: &Slice, xs: &[f64]) -> Result<Vec<f64>> {
    fit.predictor().means_at(&slice.points(xs))
}

/// The share of these points along the slice that lie in the curve's band. One with no value does not count.
pub fn share_in_band(fit: &Fit, slice: &Slice, points: &[[f64; 2]], level: f64) -> Result<f64> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points
        .iter()
        .filter(|[_, y]| y.is_finite())
        .map(|&[x, y]| (x, y))
        .unzip();
    let predictions = fit.predictor().predict_at(&slice.points(&xs), level)?;
    let held = predictions
        .iter()
        .zip(ys)
        .filter(|(at, y)| (at.lower_f..=at.upper_f).contains(y));
    Ok(held.count() as f64 / xs.len().max(1) as f64)
}

/// A column for each draw from the posterior.
pub fn draws_along(
    fit: &Fit,
    slice: &Slice,
    xs: &[f64],
    count: usize,
    seed: u64,
) -> Result<Matrix> {
    fit.predictor().draws_at(&slice.points(xs), count, seed)
}

/// The model `text`, fitted to the rows of `fit` by each method that can fit it. Bayes comes last.
pub fn means_by_method(
    fit: &Fit,
    text: &str,
    slice: &Slice,
    xs: &[f64],
    control: &Control,
) -> Vec<(Method, Curve)> {
    /// Only the means are wanted.
    const ANY_LEVEL: f64 = 0.5;
    let mut curves = Vec::new();
    for method in Method::ALL.into_iter().rev() {
        let options = Options {
            method,
            integrate: false,
            ..*fit.options()
        };
        if let Ok(refit) = fit_text(fit.given_rows(), text, &options, control)
            && let Ok(curve) = Curve::of(refit.predictor(), slice, xs, ANY_LEVEL)
        {
            curves.push((method, curve));
        }
    }
    curves
}
