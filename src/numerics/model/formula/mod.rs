//! The user's own mean function m(x; θ), with its derivatives in θ and in x.

mod functions;
mod ready;

mod tape;

mod definition;
mod grammar;

mod parse;

pub use definition::{Formula, formula_param};
pub use functions::constant;
pub use grammar::{Names, plain_word, read_expression};
pub use parse::read_formula;
pub use ready::READY_FORMULAS;
pub use tape::{Source, Step, Tape};
