//! The rows on which to search for a formula that is written in the columns' own units, under logarithms.
//!
//! To first order ln y − ln f = (y − f) / y. So weighted least squares in y's own units has nearly the same minimum.
//! Unlike the fit of the logarithms, it keeps the linear parameters linear, and has a value where f is not positive.

use super::levenberg_marquardt::descend;
use super::problem::Problem;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Observations, Transform};
use crate::numerics::model::{Formula, antilogarithm};
use crate::numerics::thresholds::STEPS_AFTER_A_SCAN;

/// Each round, a row where the formula has no logarithm has its error bar shrunk by this factor.
const TIGHTENING: f64 = 0.3;
const MOST_ROUNDS: usize = 20;

/// The rows with no transform, and with error bars that stand for y's.
pub fn in_own_units(data: &Data) -> Data {
    let mut rows = data.clone();
    for (mut column, input) in rows.x.column_iter_mut().zip(&mut rows.inputs) {
        match std::mem::take(&mut input.transform) {
            Transform::Log => column.apply(|z| *z = antilogarithm(*z)),
            other => column.apply(|z| *z = other.inverse(*z)),
        }
    }
    let transform = std::mem::take(&mut rows.output.transform);
    let error_bar = |row: usize| {
        data.kinds[row].error_bar().unwrap_or(1.0) * transform.inverse_derivative(data.y[row])
    };
    rows.y = data.y.iter().map(|&z| transform.inverse(z)).collect();
    with_error_bars(rows, (0..data.len()).map(error_bar).collect()).measured()
}

/// Values near these at which the `transformed` problem has a value on every row, if any are found.
///
/// The rows where it has none are given more and more weight, which draws the formula up to their readings.
pub fn within_domain(
    mut values: Vec<f64>,
    formula: &Formula,
    mut rows: Data,
    transformed: &Problem,
    control: &Control,
) -> Result<Vec<f64>> {
    for _ in 0..MOST_ROUNDS {
        let residuals = transformed.residuals(&values);
        if residuals.iter().all(|residual| residual.is_finite()) {
            break;
        }
        let mut error_bars = rows.error_bars().unwrap_or_default();
        for (error_bar, residual) in error_bars.iter_mut().zip(residuals) {
            if !residual.is_finite() {
                *error_bar *= TIGHTENING;
            }
        }
        rows = with_error_bars(rows, error_bars);
        let problem = &Problem::new(formula, &rows);
        values = descend(problem, values, STEPS_AFTER_A_SCAN, control)?
            .point
            .values;
    }
    Ok(values)
}

pub fn with_error_bars(rows: Data, error_bars: Vec<f64>) -> Data {
    let Observations { values, kinds, .. } = Observations::readings(rows.y, Some(error_bars));
    Data {
        y: values,
        kinds,
        ..rows
    }
}
