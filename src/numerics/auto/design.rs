//! How the rows were laid out, which says what kind of data they are likely to be before y is looked at.

use crate::numerics::data::{Data, even_step};
use crate::numerics::data::{ROW_NUMBER, categories, rows_by_group};
use crate::numerics::math::column;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// One reading after another: on dates, or at an even step.
    Series,
    /// One input, at values that were chosen, repeated or came by chance.
    Curve,
    /// Several inputs.
    Surface,
    /// One group after another, with no input but the row number. A trend in that would take the groups' differences
    /// for its own.
    Blocks,
}

impl Design {
    pub fn of(data: &Data) -> Self {
        match data.axis() {
            None => Self::Surface,
            Some(axis) if data.inputs[axis].name == ROW_NUMBER && comes_in_blocks(data) => {
                Self::Blocks
            }
            Some(axis) if data.inputs[axis].is_time() || even_step(data).is_some() => Self::Series,
            Some(_) => Self::Curve,
        }
    }
}

/// Whether some category has several groups, and all the rows of each are neighbours.
fn comes_in_blocks(data: &Data) -> bool {
    categories(&data.inputs).any(|category| {
        let groups = rows_by_group(&data.x, category).len();
        groups > 1 && column(&data.x, category).chunk_by(f64::eq).count() == groups
    })
}
