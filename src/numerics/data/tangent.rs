//! What an error in x does to y, to first order.
//!
//! Near a row the curve is its tangent, of slope s at the row's likeliest true input x + δ. An error of sd σₓ in x is
//! then one of sd s σₓ in y (McHutchon and Rasmussen 2011), about the height f(x + δ) − s δ (Britt and Luecke 1973).

use super::observation::Tangent;
use super::rows::Data;
use super::variable::Points;
use std::sync::Arc;

/// The rows at their likeliest true inputs, on the model's scale.
pub struct Shifted {
    /// x + δ, which need not be sorted.
    pub x: Points,
    /// s δ
    pub rises: Vec<f64>,
}

impl Data {
    pub fn has_x_errors(&self) -> bool {
        !self.x_sds.is_empty()
    }

    /// The same rows, with a tangent for each or with none.
    pub fn with_tangents(self: &Arc<Self>, tangents: &[Tangent]) -> Arc<Self> {
        if self.tangents == tangents {
            return self.clone();
        }
        Arc::new(Self {
            tangents: tangents.to_vec(),
            ..Self::clone(self)
        })
    }

    /// The variance that a row has before the likelihood adds any: from its error bars in y and in x.
    pub fn known_variance(&self, row: usize) -> f64 {
        let through_x = self
            .tangents
            .get(row)
            .map_or(0.0, |_| self.slope(row) * self.x_sds[row]);
        self.kinds[row].known_variance() + through_x * through_x
    }

    /// None if no row is shifted.
    pub fn shifted(&self) -> Option<Shifted> {
        self.tangents.iter().find(|tangent| tangent.shift != 0.0)?;
        let input = &self.inputs[0];
        let mut shifted = Shifted {
            x: self.x.clone(),
            rises: Vec::new(),
        };
        for (row, tangent) in self.tangents.iter().enumerate() {
            let natural = input.to_natural(self.x[(row, 0)]);
            shifted.x[(row, 0)] = input.to_model(natural + tangent.shift);
            shifted.rises.push(self.slope(row) * tangent.shift);
        }
        Some(shifted)
    }

    /// Of y on the model's scale, against x in its own units.
    fn slope(&self, row: usize) -> f64 {
        self.tangents[row].slope / self.output.transform.inverse_derivative(self.y[row])
    }
}
