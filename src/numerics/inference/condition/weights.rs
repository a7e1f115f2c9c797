//! The weights w ~ N(0, I) of basis functions Φ that are added to a Gaussian process.
//!
//! E\[w\] = ΦᵀC⁻¹r and Cov\[w\] = I − ΦᵀC⁻¹Φ, so any solver gives them, as its Gram matrix of the targets \[r J Φ\].

use crate::error::Result;
use crate::numerics::inference::jitter::Noise;
use crate::numerics::inference::objective::{Evaluated, Objective};
use crate::numerics::kernel::Basis;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::{Want, Weights};

/// Each basis function is one more target to solve for.
const MOST_WEIGHTS: usize = 200;

pub fn beside_a_process(
    model: &Model,
    sites: &Evaluated,
    objective: &mut Objective,
) -> Result<Option<Weights>> {
    let basis = Basis::of(&model.kernel);
    if !has_coefficients(model) || basis.len() > MOST_WEIGHTS {
        return Ok(None);
    }
    let own = objective.targets_at(model, &sites.site_means, true)?;
    let first = own.ncols();
    let design = basis.design(&objective.data.x, None);
    let entries = [own.as_slice(), design.as_slice()].concat();
    let targets = Matrix::from_vec(own.nrows(), first + basis.len(), entries);

    let noise = Noise::without_derivatives(sites.noise.clone());
    let evaluated = objective
        .afresh()
        .solve(model, &targets, noise, Want::Evidence)?;
    let gram = evaluated.solution.gram;
    let covariance = Matrix::identity(basis.len(), basis.len()) - gram.view_range(first.., first..);
    let means = gram.view_range(first.., ..first).into_owned();
    let root = linalg::covariance_root(&covariance).ok();
    Ok(root.map(|root| Weights { means, root }))
}

/// Whether the model has weights worth reporting: more than a constant offset.
pub fn has_coefficients(model: &Model) -> bool {
    let mut addends = model.kernel.addends().iter();
    addends.any(|addend| Basis::covers(addend) && !addend.terms()[0].family.is_constant())
}
