//! The choices that make one start: from its plan, or else from a point of a low-discrepancy sequence.

use super::plans::{PLANS, Plan};
use crate::numerics::math::random::low_discrepancy;

/// Coordinates are used again after this many, since each needs a prime of its own.
const DIMENSIONS: usize = 40;

/// An interval of positive numbers, which the starts fill evenly on a log scale.
pub type Span = [f64; 2];

/// Start number `index` is point `index` of the sequence, and each choice takes the point's next coordinate.
pub struct Sequence {
    pub index: usize,
    coordinates_used: usize,
}

impl Sequence {
    pub fn new(index: usize) -> Self {
        Self {
            index,
            coordinates_used: 0,
        }
    }

    pub fn plan(&self) -> Option<&'static Plan> {
        PLANS.get(self.index)
    }

    /// The next coordinate, in [0, 1).
    pub fn uniform(&mut self) -> f64 {
        self.coordinates_used += 1;
        low_discrepancy(self.index, self.coordinates_used % DIMENSIONS)
    }

    pub fn log_uniform(&mut self, [low, high]: Span) -> f64 {
        low * (high / low).powf(self.uniform())
    }

    /// What the plan says, or with no plan a value in the span.
    pub fn choose(&mut self, planned: impl Fn(&Plan) -> f64, span: Span) -> f64 {
        match self.plan() {
            Some(plan) => planned(plan),
            None => self.log_uniform(span),
        }
    }

    /// A factor on a value that all plans agree on: 1, or with no plan a value in the span.
    pub fn perturbation(&mut self, span: Span) -> f64 {
        self.choose(|_| 1.0, span)
    }
}
