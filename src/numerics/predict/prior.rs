//! Curves that a model expects before it sees the data: f = m + A z, where AAᵀ = K and z is standard normal.

use super::member::draws_in_natural_units;
use crate::error::Result;
use crate::numerics::data::{Data, Points};
use crate::numerics::inference::shifted;
use crate::numerics::kernel::Basis;
use crate::numerics::math::random::normals;
use crate::numerics::math::{Matrix, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::afford;

/// One curve in each column. The model must have a value for every parameter.
pub fn prior_draws(
    model: &Model,
    data: &Data,
    points: &Points,
    count: usize,
    seed: u64,
    max_memory: u64,
) -> Result<Matrix> {
    let at = data.to_model(points)?;
    let basis = Basis::covers_all(&model.kernel).then(|| Basis::of(&model.kernel));
    let height = at.nrows() as f64;
    let width = basis.as_ref().map_or(at.nrows(), Basis::len) as f64;
    let numbers = 2.0 * height * width + (2.0 * height + width) * count as f64;
    afford("drawing from the prior", numbers, max_memory)?;

    let root = match basis {
        Some(basis) => basis.design(&at, None),
        None => linalg::covariance_root(&model.kernel.cross(&at, &at))?,
    };
    let draws = linalg::product(&root, &normals(root.ncols(), count, seed));
    draws_in_natural_units(shifted(draws, &model.mean_at(&at)), data.output.transform)
}
