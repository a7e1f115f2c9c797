//! One member's curve along a slice. Its positions u are on that member's own scale, as members may differ in that.

use crate::error::Result;
use crate::numerics::data::{Data, Points, Slice, Variable};
use crate::numerics::model::Formula;
use crate::numerics::predict::member::Member;

/// A change is all but complete this many of its details from its middle.
const EDGE_IN_DETAILS: f64 = 3.0;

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

    /// Whether x, in the column's own units, is at a change whose place the kernel learned. The posterior holds that
    /// place as certain, so it says nothing of how well x is known.
    pub fn is_at_learned_edge(&self, x: f64) -> bool {
        let position = self.input().to_model(x);
        let edges = self.member.curve.model.kernel.edges(self.along());
        let mut learned = edges.into_iter().filter(|edge| edge.is_learned);
        learned.any(|edge| (position - edge.place).abs() < EDGE_IN_DETAILS * edge.detail)
    }

    /// The member's formula, unless it is a constant.
    pub fn formula(&self) -> Option<&Formula> {
        let mean = self.member.curve.model.mean.as_ref();
        mean.filter(|formula| formula.uses_inputs())
    }
}
