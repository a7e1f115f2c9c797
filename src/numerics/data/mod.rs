//! The rows that a model is fitted to: inputs and observations, each with a kind, on the scale that the model sees.

mod extent;
mod observation;
mod provenance;
mod transform;

mod variable;

mod rows;
mod ties;

mod logs;
mod slice;
mod spacing;
mod thinning;

pub use extent::Extent;
pub use logs::Logs;
pub use observation::Observations;
pub use provenance::Provenance;
pub use rows::Data;
pub use slice::Slice;
pub use spacing::even_step;
pub use ties::{Ties, count_locations};
pub use transform::Transform;
pub use variable::{InputKind, Points, Variable, categories, continuous, rows_by_group, to_model};
