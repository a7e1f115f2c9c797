//! Conditions a model with known values on its rows. There is no search for an optimum here, and no chance.

mod conditioned;
mod edges;
mod mean;
mod weights;

mod left_out;

mod by_sample;
mod by_solver;

pub use by_sample::on_sample;
pub use by_solver::{by_solver, curve_alone};
pub use conditioned::ConditionedModel;
pub use weights::has_coefficients;
