//! The user's own mean function m(x; θ), with its derivatives in θ and in x.

mod functions;
mod grouping;
mod ready;

mod tape;

mod sweeps;

mod definition;
mod grammar;

mod addends;
mod scopes;
mod suspects;
mod times;

mod arguments;

mod parse;

pub use addends::{PEAK_SHAPES, Peak, PeakShape};
pub use arguments::{CATEGORY_KEYWORD, needs_groups};
pub use definition::{Formula, Units, formula_param};
pub use functions::{FUNCTIONS, Form, antilogarithm, constant, function};
pub use grammar::{Names, plain_word, read_expression};
pub use grouping::{Grouping, Scope, Symbol, subscripted};
pub use parse::{names_no_input, read_formula, read_left_side, read_unbracketed};
pub use ready::{BASELINE, READY_FORMULAS, is_same_name, ready_formula};
pub use suspects::is_misspelling;
pub use tape::{Source, Step, Tape};
