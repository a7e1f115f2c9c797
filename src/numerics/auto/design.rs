//! How the rows were laid out, which says what kind of data they are likely to be before y is looked at.

use crate::numerics::data::{Data, even_step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// One reading after another: on dates, or at an even step.
    Series,
    /// One input, at values that were chosen, repeated or came by chance.
    Curve,
    /// Several inputs.
    Surface,
}

impl Design {
    pub fn of(data: &Data) -> Self {
        match data.axis() {
            None => Self::Surface,
            Some(axis) if data.inputs[axis].is_time() || even_step(data).is_some() => Self::Series,
            Some(_) => Self::Curve,
        }
    }
}
