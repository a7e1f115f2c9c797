//! The user's own mean function m(x; θ), with its derivatives in θ.

mod functions;
mod ready;

mod tape;

mod definition;

mod parse;

pub use definition::{Formula, formula_param};
pub use parse::read_formula;
pub use ready::READY_FORMULAS;
