//! Rows that a predictor has not seen, against its 95% band for a new reading.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::math::distribution::CRITICAL_VALUE;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::predict::{Prediction, Predictor};

pub struct HeldOut {
    /// The reading less its prediction, in y's own units.
    pub error: f64,
    pub is_in_band: bool,
}

pub fn held_out(predictor: &Predictor, data: &Data, rows: &[usize]) -> Result<Vec<HeldOut>> {
    let predictions = predictor.at_rows(data, rows, |predictor, points| {
        predictor.predict_at(points, LEVEL)
    })?;
    let judge = |(&row, prediction): (&usize, Prediction)| HeldOut {
        error: data.error(row, prediction.mean),
        is_in_band: is_in_band(&prediction, data, row),
    };
    Ok(rows.iter().zip(predictions).map(judge).collect())
}

fn is_in_band(prediction: &Prediction, data: &Data, row: usize) -> bool {
    let [lower, upper] = band_of_row(prediction, data, row);
    data.error(row, data.reading(row).max(lower).min(upper)) == 0.0
}

/// A row's own error bar is known, and widens its band in quadrature.
fn band_of_row(prediction: &Prediction, data: &Data, row: usize) -> [f64; 2] {
    let lower = data.output.to_model(prediction.lower_y);
    let upper = data.output.to_model(prediction.upper_y);
    let has_own_error = data.kinds[row].error_bar().is_some() || !data.tangents.is_empty();
    if !has_own_error || !upper.is_finite() {
        return [prediction.lower_y, prediction.upper_y];
    }
    let own = CRITICAL_VALUE * data.known_variance(row).sqrt();
    let reach = own.hypot(0.5 * (upper - lower));
    [-reach, reach].map(|offset| data.output.to_natural(lower.midpoint(upper) + offset))
}
