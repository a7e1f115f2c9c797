//! One number of a model: what it means, what the user wrote about it, and how the optimiser sees it.

mod descriptor;
mod parameter;
mod role;
mod written;

pub use descriptor::{Arity, Descriptor};
pub use parameter::Param;
pub use role::Role;
pub use written::{Prior, Written};
