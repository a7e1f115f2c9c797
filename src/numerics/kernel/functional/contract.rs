//! What a solver needs to know of some functionals.

use crate::error::Result;
use crate::numerics::data::{Extent, Points};
use crate::numerics::kernel::basis::Basis;
use crate::numerics::kernel::tree::Kernel;
use crate::numerics::math::{Matrix, linalg};

/// L₁ … Lₘ
pub trait Functionals {
    /// Where they read the curve.
    fn points(&self) -> &Points;

    /// Lᵢφⱼ, with a row for each functional.
    fn of_basis(&self, basis: &Basis) -> Matrix;

    /// The same for any smooth functions, of which `tabulate` gives a row of values for each point. `extents` has the scale
    /// of each input, for a functional that must take a difference.
    fn of_smooth_functions(
        &self,
        tabulate: &dyn Fn(&Points) -> Matrix,
        extents: &[Extent],
    ) -> Matrix;

    /// Lⱼ k(·, xᵢ), with a row for each point of `x`.
    fn of_one_end(&self, addend: &Kernel, x: &Points) -> Result<Matrix>;

    /// LᵢLⱼ k
    fn of_both_ends(&self, addend: &Kernel) -> Result<Matrix>;

    /// Cov\[f(xᵢ), Lⱼf\] under the prior. Addends with a basis go through it, which costs less.
    fn cross(&self, kernel: &Kernel, x: &Points) -> Result<Matrix> {
        let basis = Basis::of(kernel);
        let mut cross = linalg::outer(&basis.design(x, None), &self.of_basis(&basis));
        for addend in without_basis(kernel) {
            cross += self.of_one_end(addend, x)?;
        }
        Ok(cross)
    }

    /// Cov\[Lᵢf, Lⱼf\] under the prior.
    fn prior(&self, kernel: &Kernel) -> Result<Matrix> {
        let of_basis = self.of_basis(&Basis::of(kernel));
        let mut prior = linalg::outer(&of_basis, &of_basis);
        for addend in without_basis(kernel) {
            prior += self.of_both_ends(addend)?;
        }
        Ok(prior)
    }
}

fn without_basis(kernel: &Kernel) -> impl Iterator<Item = &Kernel> {
    let addends = kernel.addends().iter();
    addends.filter(|addend| !Basis::covers(addend))
}
