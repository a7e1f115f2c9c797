//! The logarithms that a model takes for itself, and the rows as it then sees them.

use super::observation::ObservationKind;
use super::rows::Data;
use super::transform::Transform;
use super::variable::Variable;
use crate::error::{Error, Result};
use crate::numerics::math::stats::min_max;
use crate::numerics::math::{column, column_mut};
use crate::text::printable;
use std::sync::Arc;

/// Over a smaller ratio of the largest value to the smallest, a linear axis shows every row, and is easier to read.
const LEAST_RATIO_FOR_LOG_AXIS: f64 = 30.0;

/// They come on top of any that the rows were read with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs {
    /// The index and the transform of each input that has one, in rising order.
    pub inputs: Vec<(usize, Transform)>,
    /// The name of y, if its logarithm is taken.
    pub output: Option<String>,
}

impl Logs {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These inputs as the model sees them.
    pub fn seen_inputs(&self, inputs: &[Variable]) -> Vec<Variable> {
        let mut inputs = inputs.to_vec();
        for &(input, transform) in &self.inputs {
            inputs[input].transform = transform;
        }
        inputs
    }

    /// The transform of y as the model sees it.
    pub fn seen_output(&self, output: &Variable) -> Transform {
        match self.output {
            Some(_) => Transform::Log,
            None => output.transform,
        }
    }
}

impl Data {
    /// The same rows in the same order, under these logarithms. A column that has its logarithm already is left as it is.
    pub fn under(self: &Arc<Self>, logs: &Logs) -> Result<Arc<Self>> {
        let mut inputs = logs.seen_inputs(&self.inputs);
        let output = logs.seen_output(&self.output);
        if inputs == self.inputs && output == self.output.transform {
            return Ok(self.clone());
        }
        let mut rows = Self::clone(self);
        for (index, (given, seen)) in self.inputs.iter().zip(&mut inputs).enumerate() {
            if seen != given {
                let values = self.transformed(given, column(&self.x, index), seen.transform)?;
                seen.is_drawn_linear = is_narrow(&values);
                column_mut(&mut rows.x, index).copy_from_slice(&values);
            }
        }
        rows.inputs = inputs;
        if output != self.output.transform {
            rows.y = self.transformed(&self.output, &self.y, output)?;
            rows.output.transform = output;
            rows.output.is_drawn_linear = is_narrow(&rows.y);
            // To first order, an error bar σ on y is one of σ g′(y) on g(y).
            for (kind, &z) in rows.kinds.iter_mut().zip(&rows.y) {
                if let ObservationKind::ReadingWithError { sd }
                | ObservationKind::Limit { sd, .. } = kind
                {
                    *sd /= output.inverse_derivative(z);
                }
            }
        }
        Ok(Arc::new(rows.measured()))
    }

    fn transformed(&self, given: &Variable, values: &[f64], to: Transform) -> Result<Vec<f64>> {
        let transformed = |(row, &value): (usize, &f64)| {
            let natural = given.to_natural(value);
            let seen = to.forward(natural);
            if seen.is_finite() {
                return Ok(seen);
            }
            let name = printable(&given.name);
            let mut place = given.equals(natural);
            if given.name != self.inputs[0].name {
                place = format!("{place} at {}", self.locate(row));
            }
            let domain = to.domain();
            Err(Error::data(format!("{name} must be {domain}, but {place}")))
        };
        values.iter().enumerate().map(transformed).collect()
    }
}

fn is_narrow(logarithms: &[f64]) -> bool {
    let (least, greatest) = min_max(logarithms);
    greatest - least < LEAST_RATIO_FOR_LOG_AXIS.ln()
}
