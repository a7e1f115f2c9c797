//! The curve's value and its slope at one point, from the kernel's exact derivatives (Rasmussen and Williams, eq. 9.1).

use super::contract::Functionals;
use crate::error::{Cause, Error, Result};
use crate::numerics::data::{Extent, Points};
use crate::numerics::kernel::basis::Basis;
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::tree::Kernel;
use crate::numerics::math::{Jet, Matrix};

/// The step of a central difference, as a share of the gap between close rows.
const DIFFERENCE_STEP: f64 = 1e-3;

/// L₁f = f(x), and L₂f = ∂f/∂x along one input.
pub struct Tangent {
    /// One point.
    pub at: Points,
    pub input: usize,
}

impl Tangent {
    fn paired_with<'a>(&'a self, other: &'a [f64]) -> Ends<'a> {
        Ends {
            left: self.at.as_slice(),
            right: other,
            input: self.input,
        }
    }

    fn jet(&self, addend: &Kernel, other: &[f64]) -> Result<Jet> {
        let jet = addend.jet(&self.paired_with(other));
        jet.ok_or_else(|| Error::new(Cause::NoResult, "this model gives no slope"))
    }
}

impl Functionals for Tangent {
    fn points(&self) -> &Points {
        &self.at
    }

    fn of_basis(&self, basis: &Basis) -> Matrix {
        let ends = self.paired_with(self.at.as_slice());
        let of_feature = basis.features.iter().flat_map(|feature| {
            let jet = feature.jet(&|input| ends.left(input));
            [jet.value, jet.by_a]
        });
        Matrix::from_iterator(2, basis.len(), of_feature)
    }

    fn of_smooth_functions(
        &self,
        tabulate: &dyn Fn(&Points) -> Matrix,
        extents: &[Extent],
    ) -> Matrix {
        let step = DIFFERENCE_STEP * extents[self.input].small_gap;
        let mut points = self.at.select_rows(&[0, 0, 0]);
        points[(1, self.input)] += step;
        points[(2, self.input)] -= step;
        let width = points[(1, self.input)] - points[(2, self.input)];
        let values = tabulate(&points);
        Matrix::from_rows(&[
            values.row(0).into(),
            (values.row(1) - values.row(2)) / width,
        ])
    }

    fn of_one_end(&self, addend: &Kernel, x: &Points) -> Result<Matrix> {
        let mut cross = Matrix::zeros(x.nrows(), 2);
        for (row, point) in x.transpose().as_slice().chunks(x.ncols()).enumerate() {
            let jet = self.jet(addend, point)?;
            cross[(row, 0)] = jet.value;
            cross[(row, 1)] = jet.by_a;
        }
        Ok(cross)
    }

    fn of_both_ends(&self, addend: &Kernel) -> Result<Matrix> {
        let jet = self.jet(addend, self.at.as_slice())?;
        let entries = vec![jet.value, jet.by_a, jet.by_b, jet.by_both];
        Ok(Matrix::from_vec(2, 2, entries))
    }
}
