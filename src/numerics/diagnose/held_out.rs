//! Rows that a predictor has not seen, against its 95% band for a new reading.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::predict::{Prediction, Predictor};

const LEVEL: f64 = 0.95;
/// The half-width of a normal's 95% interval, in sds.
const CRITICAL_VALUE: f64 = 1.96;

pub struct HeldOut {
    /// The reading less its prediction, in y's own units.
    pub error: f64,
    pub is_in_band: bool,
}

pub fn held_out(predictor: &Predictor, data: &Data, rows: &[usize]) -> Result<Vec<HeldOut>> {
    let predictions = predictor.predict_at(&data.natural_points(rows), LEVEL)?;
    let judge = |(&row, prediction): (&usize, Prediction)| HeldOut {
        error: data.error(row, prediction.mean),
        is_in_band: is_in_band(&prediction, data, row),
    };
    Ok(rows.iter().zip(predictions).map(judge).collect())
}

/// A row's own error bar is known, and widens its band in quadrature.
fn is_in_band(prediction: &Prediction, data: &Data, row: usize) -> bool {
    if data.kinds[row].error_bar().is_none() && data.tangents.is_empty() {
        let nearest = data
            .reading(row)
            .max(prediction.lower_y)
            .min(prediction.upper_y);
        return data.error(row, nearest) == 0.0;
    }
    let lower = data.output.to_model(prediction.lower_y);
    let upper = data.output.to_model(prediction.upper_y);
    if !upper.is_finite() {
        return true;
    }
    let own = CRITICAL_VALUE * data.known_variance(row).sqrt();
    let distance = (data.y[row] - 0.5 * (lower + upper)).abs();
    distance <= own.hypot(0.5 * (upper - lower))
}
