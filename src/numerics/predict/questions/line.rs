//! One member's curve along a slice. Its positions u are on that member's own scale, as members may differ in that.

use crate::error::Result;
use crate::numerics::data::{Data, Points, Slice, Variable};
use crate::numerics::model::Formula;
use crate::numerics::predict::member::Member;

pub struct Line<'a> {
    pub member: &'a Member,
    /// On the member's scale.
    slice: Slice,
    /// The first and the last row.
    pub span: (f64, f64),
}

impl<'a> Line<'a> {
    pub fn new(member: &'a Member, data: &Data, slice: &Slice) -> Result<Self> {
        let (first, last) = data.span(slice.along);
        let ends = member.to_model(&slice.points(&[first, last]))?;
        Ok(Self {
            member,
            slice: Slice {
                along: slice.along,
                held: ends.row(0).iter().copied().collect(),
            },
            span: (ends[(0, slice.along)], ends[(1, slice.along)]),
        })
    }

    pub fn along(&self) -> usize {
        self.slice.along
    }

    pub fn input(&self) -> &Variable {
        &self.member.curve.model.inputs[self.along()]
    }

    pub fn points(&self, positions: &[f64]) -> Points {
        self.slice.points(positions)
    }

    /// From the first row to the last; 1 if they are at one place.
    pub fn range(&self) -> f64 {
        let (first, last) = self.span;
        if last > first { last - first } else { 1.0 }
    }

    /// dx/du, where x is in the column's own units.
    pub fn stretch(&self, position: f64) -> f64 {
        self.input().transform.inverse_derivative(position)
    }

    /// The member's formula, unless it is a constant.
    pub fn formula(&self) -> Option<&Formula> {
        let mean = self.member.curve.model.mean.as_ref();
        mean.filter(|formula| formula.uses_inputs())
    }
}
