//! A pair of points (x, x′) that move along one input, at which a covariance is differentiated.

use crate::numerics::math::Jet;

/// x moves with a, and x′ with b.
pub struct Ends<'a> {
    pub left: &'a [f64],
    pub right: &'a [f64],
    /// The input along which they move.
    pub input: usize,
}

impl Ends<'_> {
    /// x along one input.
    pub fn left(&self, input: usize) -> Jet {
        Jet {
            by_a: f64::from(input == self.input),
            ..self.left[input].into()
        }
    }

    /// x′ along one input.
    pub fn right(&self, input: usize) -> Jet {
        Jet {
            by_b: f64::from(input == self.input),
            ..self.right[input].into()
        }
    }

    /// x − x′ along one input.
    pub fn difference(&self, input: usize) -> Jet {
        self.left(input) - self.right(input)
    }
}
