//! The location, spread and shape of one column.

use super::bins::{BARS, Bins};
use super::reduce::{Extremes, sum};
use super::scale::Scale;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    pub missing: usize,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub mean: Option<f64>,
    /// √(Σ (x − mean)² / (n − 1)).
    pub sd: Option<f64>,
    /// Interpolated between neighbours, as R and NumPy do.
    pub quartiles: Option<[f64; 3]>,
    /// Counts in equal steps from `min` to `max`.
    pub histogram: [u32; BARS],
    /// The histogram as it is drawn, evened out where the values are whole or rounded.
    #[serde(skip)]
    pub outline: [f64; BARS],
}

impl Summary {
    pub fn of(values: &[f64]) -> Self {
        let Some(extremes) = Extremes::of_slice(values) else {
            return Self {
                missing: values.len(),
                ..Self::default()
            };
        };
        let bins = Bins::count(values, extremes);
        let count = (values.len() - bins.missing()) as f64;
        let scale = Scale::over(extremes);
        let scaled_mean = sum(values, |value| scale.apply(value)) / count;
        let squares = sum(values, |value| (scale.apply(value) - scaled_mean).powi(2));
        let sd = (squares / (count - 1.0)).sqrt() * scale.unit;
        Self {
            missing: bins.missing(),
            min: Some(extremes.min),
            max: Some(extremes.max),
            mean: Some(scale.origin + scaled_mean * scale.unit),
            sd: sd.is_finite().then_some(sd),
            quartiles: Some(bins.quartiles()),
            histogram: bins.histogram(),
            outline: bins.outline(),
        }
    }
}
