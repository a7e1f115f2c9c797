//! A fit of several inputs: which of them matter, and its surface over two.

use crate::error::Result;
use crate::numerics::data::{Points, Slice};
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::argsort;
use crate::numerics::predict::Prediction;

#[derive(Clone, Copy, Debug)]
pub struct Relevance {
    pub input: usize,
    /// Of all the inputs' effect on the curve.
    pub share: f64,
}

/// The most relevant first.
pub fn ranked_inputs(fit: &Fit) -> Result<Vec<Relevance>> {
    let shares = fit.relevance()?;
    let relevance = |input: usize| Relevance {
        input,
        share: shares[input],
    };
    Ok(argsort(&shares).into_iter().rev().map(relevance).collect())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    #[default]
    Mean,
    /// Of the curve, not of a new reading.
    Sd,
}

/// A grid over two inputs: the slice's own and `second`. The rest stay where the slice holds them.
pub struct Plane {
    pub slice: Slice,
    pub second: usize,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
}

impl Plane {
    /// Row by row, with x moving fastest.
    pub fn values(&self, fit: &Fit, quantity: Quantity) -> Result<Vec<f64>> {
        /// No band is used.
        const ANY_LEVEL: f64 = 0.5;
        let predictions = fit.predictor().predict_at(&self.points(), ANY_LEVEL)?;
        let value = |prediction: &Prediction| match quantity {
            Quantity::Mean => prediction.mean,
            Quantity::Sd => prediction.sd_f,
        };
        Ok(predictions.iter().map(value).collect())
    }

    fn points(&self) -> Points {
        let columns = self.xs.len();
        let coordinate = |point: usize, input: usize| match input {
            _ if input == self.slice.along => self.xs[point % columns],
            _ if input == self.second => self.ys[point / columns],
            _ => self.slice.held[input],
        };
        Points::from_fn(columns * self.ys.len(), self.slice.held.len(), coordinate)
    }
}
