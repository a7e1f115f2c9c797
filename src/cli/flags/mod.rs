//! The groups of flags that several commands share.

mod figure;
mod machine;
mod model;

mod output;

mod reading;

mod data;
mod points;

pub use data::DataFlags;
pub use machine::MachineFlags;
pub use model::{InferenceFlags, ModelFlags};
pub use output::{CallFiles, FitFiles, OutputFlags, output_name};
pub use points::PointFlags;
pub use reading::ReadFlags;
