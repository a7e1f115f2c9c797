//! The rows that a model is fitted to: inputs and observations, each with a kind, on the scale that the model sees.

mod extent;
mod observation;
mod provenance;
mod transform;

mod variable;

mod rows;
mod ties;

mod counts;
mod logs;
mod slice;
mod spacing;
mod tangent;
mod thinning;

pub use extent::Extent;
pub use logs::Logs;
pub use observation::{Count, ObservationKind, Observations, Side, Tangent};
pub use provenance::{Provenance, Trials};
pub use rows::Data;
pub use slice::Slice;
pub use spacing::even_step;
pub use tangent::Shifted;
pub use ties::{Ties, count_locations};
pub use transform::Transform;
pub use variable::{
    InputKind, Points, ROW_NUMBER, Variable, categories, continuous, rows_by_group, to_model,
};
