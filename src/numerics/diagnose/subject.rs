//! What a test of the residuals is given.

use super::loo::Loo;
use crate::error::Remedy;
use crate::numerics::data::Data;
use crate::numerics::likelihood::{Departure, remedy_for};
use crate::numerics::math::column;
use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::random::random;
use crate::numerics::math::stats::{argsort, quantile};
use crate::numerics::model::Model;
use crate::numerics::thresholds::MOST_TESTED_ROWS;
use crate::text::printable;
use rand::RngExt;

/// Each test fires on about this share of the data sets that the model really describes.
pub const FALSE_ALARM: f64 = 0.005;
/// Ties are broken at random. The seed is not the user's, so that the same fit always has the same verdict.
pub const SEED: u64 = 1;
/// Later inputs are not searched for patterns, to bound the cost.
const MOST_TESTED_INPUTS: usize = 30;

pub struct Subject<'a> {
    pub data: &'a Data,
    pub model: &'a Model,
    pub loo: Loo,
    /// Each row's leave-one-out error over its predicted sd: normal, if the model is right and Gaussian.
    pub z: &'a [f64],
    /// The readings are coarse, and `z` is as it might have been before they were rounded.
    pub is_unrounded: bool,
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
    /// A likelihood that expects this departure, if one could take these rows.
    pub fn remedy_for(&self, departure: Departure) -> Option<Remedy> {
        remedy_for(departure, &self.model.likelihood, self.data)
    }

    pub fn series(&self) -> impl Iterator<Item = Series> {
        let inputs = self.data.continuous().take(MOST_TESTED_INPUTS);
        inputs.map(|input| self.along(input))
    }

    fn along(&self, input: usize) -> Series {
        let rows = evenly_spaced(self.z.len(), MOST_TESTED_ROWS);
        let x: Vec<f64> = rows.iter().map(|&row| self.data.x[(row, input)]).collect();
        let order = with_ties_shuffled(argsort(&x), &x);
        Series {
            name: printable(&self.data.inputs[input].name).into(),
            z: order.into_iter().map(|index| self.z[rows[index]]).collect(),
            false_alarm: FALSE_ALARM / self.data.continuous().len() as f64,
        }
    }
}

/// Every row, in the order of the first input.
pub fn rows_in_order(data: &Data) -> Vec<usize> {
    with_ties_shuffled((0..data.len()).collect(), column(&data.x, 0))
}

/// Rows with the same x come in the file's order, which may be that of y, and would then pass for a pattern.
fn with_ties_shuffled(mut order: Vec<usize>, x: &[f64]) -> Vec<usize> {
    let mut stream = random(SEED, 1);
    for ties in order.chunk_by_mut(|&a, &b| x[a] == x[b]) {
        for index in 1..ties.len() {
            ties.swap(
                index,
                (stream.random::<f64>() * (index + 1) as f64) as usize,
            );
        }
    }
    order
}

/// At most `most` of `count` rows.
pub fn evenly_spaced(count: usize, most: usize) -> Vec<usize> {
    let taken = count.min(most);
    (0..taken).map(|index| index * count / taken).collect()
}

/// The sd of a normal about zero that has the same median absolute size (Hampel 1974).
pub fn robust_sd(z: &[f64]) -> f64 {
    let thinned = z.iter().step_by(z.len() / MOST_TESTED_ROWS + 1);
    let mut sizes: Vec<f64> = thinned.map(|z| z.abs()).collect();
    quantile(&mut sizes, 0.5) / normal_quantile(0.75)
}
