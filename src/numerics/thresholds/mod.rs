//! Every row count at which krige changes how it works, each with its reason.

mod averaging;
mod fitting;
mod forecasting;
mod optimising;
mod searching;
mod solving;

pub use averaging::*;
pub use fitting::*;
pub use forecasting::*;
pub use optimising::*;
pub use searching::*;
pub use solving::*;
