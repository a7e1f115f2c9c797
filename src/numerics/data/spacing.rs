//! Whether the rows come at an even step.

use super::rows::Data;
use crate::numerics::math::column;
use crate::numerics::math::stats::mean;

/// A gap is regular if it is within this share of the typical one. Months differ by a tenth.
const REGULAR_WITHIN: f64 = 0.25;
/// Rows are evenly spaced if this share of the gaps is regular, which allows for weekends and for missed readings.
const REGULAR_SHARE: f64 = 0.7;

/// The mean of the regular gaps along the first input, if most gaps are regular. Errors of rounding cancel in it.
pub fn even_step(data: &Data) -> Option<f64> {
    let typical = data.extents[0].gap;
    let gaps = column(&data.x, 0).windows(2).map(|pair| pair[1] - pair[0]);
    let is_regular = |gap: &f64| (gap / typical - 1.0).abs() < REGULAR_WITHIN;
    let regular: Vec<f64> = gaps.filter(is_regular).collect();
    let is_even = regular.len() as f64 >= REGULAR_SHARE * (data.len() - 1) as f64;
    is_even.then(|| mean(&regular))
}
