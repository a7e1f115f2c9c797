//! Where an input's values lie. Starts and bounds are ratios to these scales, so that units do not matter.

use crate::numerics::math::stats::{self, min_max, quantile};
use std::borrow::Cow;

/// The typical gap is measured on this many gaps at most.
const MOST_GAPS: usize = 100_000;

/// On the scale that the model sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    /// The median distance between neighbouring distinct values.
    pub gap: f64,
    /// A distance that only a tenth of those fall below.
    pub small_gap: f64,
}

impl Extent {
    pub fn of(values: &[f64]) -> Self {
        let (min, max) = min_max(values);
        let mut gaps = gaps(values);
        Self {
            min,
            max,
            mean: stats::mean(values),
            gap: quantile(&mut gaps, 0.5),
            small_gap: quantile(&mut gaps, 0.1),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.min == self.max
    }

    /// max − min, or 1 for a constant column, so that it can always divide.
    pub fn range(&self) -> f64 {
        if self.is_constant() {
            1.0
        } else {
            self.max - self.min
        }
    }

    pub fn middle(&self) -> f64 {
        0.5 * (self.min + self.max)
    }

    /// Whether `value` lies between the ends, to within rounding.
    pub fn contains(&self, value: f64) -> bool {
        let rounding = 1e-9 * self.range();
        (self.min - rounding..=self.max + rounding).contains(&value)
    }
}

/// The distances between neighbouring distinct values; a single 1 if there are none.
fn gaps(values: &[f64]) -> Vec<f64> {
    let mut sorted = Cow::Borrowed(values);
    if !values.is_sorted() {
        sorted.to_mut().sort_unstable_by(f64::total_cmp);
    }
    let steps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let gaps: Vec<f64> = steps.filter(|gap| *gap > 0.0).take(MOST_GAPS).collect();
    if gaps.is_empty() { vec![1.0] } else { gaps }
}
