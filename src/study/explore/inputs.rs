//! A fit of several inputs: its surface over two.

use crate::error::Result;
use crate::numerics::data::{Data, InputKind, Points, Slice, Variable};
use crate::numerics::fit::Fit;
use crate::numerics::predict::Spread;

/// Sides that differ by more than this ratio would make a map too thin to read.
const MOST_SIDE_RATIO: f64 = 4.0;

/// Whether two inputs could be the coordinates of one space: plain numbers in one unit, with ranges alike.
pub fn are_coordinates(data: &Data, pair: [usize; 2]) -> bool {
    let [first, second] = pair.map(|input| &data.inputs[input]);
    let is_plain = |input: &Variable| input.kind == InputKind::Real && input.transform.is_linear();
    let ratio = data.extents[pair[0]].range() / data.extents[pair[1]].range();
    is_plain(first)
        && is_plain(second)
        && first.unit == second.unit
        && ratio.max(ratio.recip()) <= MOST_SIDE_RATIO
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    #[default]
    Mean,
    /// Of the curve, not of a new reading.
    Sd,
}

/// A grid over two inputs: the slice's own and `second`. The rest stay where the slice holds them.
pub struct Plane {
    pub slice: Slice,
    pub second: usize,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
}

impl Plane {
    /// Row by row, with x moving fastest.
    pub fn values(&self, fit: &Fit, quantity: Quantity) -> Result<Vec<f64>> {
        let Spread { means, sds } = fit.predictor().spread_at(&self.points())?;
        Ok(match quantity {
            Quantity::Mean => means,
            Quantity::Sd => sds,
        })
    }

    fn points(&self) -> Points {
        let columns = self.xs.len();
        let coordinate = |point: usize, input: usize| match input {
            _ if input == self.slice.along => self.xs[point % columns],
            _ if input == self.second => self.ys[point / columns],
            _ => self.slice.held[input],
        };
        Points::from_fn(columns * self.ys.len(), self.slice.held.len(), coordinate)
    }
}
