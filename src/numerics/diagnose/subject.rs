//! What a test of the residuals is given.

use super::loo::Loo;
use crate::numerics::data::Data;
use crate::numerics::likelihood::Likelihood;
use crate::numerics::math::stats::argsort;
use crate::numerics::thresholds::MOST_TESTED_ROWS;
use crate::text::printable;

/// Each test fires on about this share of the data sets that the model really describes.
pub const FALSE_ALARM: f64 = 0.005;
/// Later inputs are not searched for patterns, to bound the cost.
const MOST_TESTED_INPUTS: usize = 30;

pub struct Subject<'a> {
    pub data: &'a Data,
    pub likelihood: &'a Likelihood,
    pub loo: Loo,
    /// Each row's leave-one-out error over its predicted sd: standard normal, if the model is right and Gaussian.
    pub z: &'a [f64],
}

/// The standardised residuals in the order of one input.
pub struct Series {
    /// The input's name, safe to print.
    pub name: String,
    pub z: Vec<f64>,
    /// The rate of false alarms for one input, with Bonferroni's correction.
    pub false_alarm: f64,
}

impl Subject<'_> {
    pub fn series(&self) -> impl Iterator<Item = Series> {
        let inputs = self.data.continuous().take(MOST_TESTED_INPUTS);
        inputs.map(|input| self.along(input))
    }

    fn along(&self, input: usize) -> Series {
        let n = self.z.len();
        let tested = n.min(MOST_TESTED_ROWS);
        let rows: Vec<usize> = (0..tested).map(|index| index * n / tested).collect();
        let x: Vec<f64> = rows.iter().map(|&row| self.data.x[(row, input)]).collect();
        Series {
            name: printable(&self.data.inputs[input].name).into(),
            z: argsort(&x)
                .into_iter()
                .map(|index| self.z[rows[index]])
                .collect(),
            false_alarm: FALSE_ALARM / self.data.continuous().len() as f64,
        }
    }
}

/// From 0 for the smallest value. Tests on ranks hold whatever the noise's distribution.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    for (rank, index) in argsort(values).into_iter().enumerate() {
        ranks[index] = rank as f64;
    }
    ranks
}
