//! A model as plain data, y ~ likelihood(f) with f ~ GP(mean, kernel), with its text and its edits.
//!
//! docs/model-language.md describes the text. Each file imports only from those listed before it.

mod limits;

mod calendar;
mod scanner;

mod literal;

mod argument;

mod formula;
mod logs;

mod draft;

mod terms;

mod definition;

mod ids;

mod computation;
mod expression;
mod telling;
mod trials;

mod parse;
mod print;
mod ranges;

mod named;

mod bare;
mod invariance;
mod meaning;

mod average;
mod path;

mod rebuild;

mod edit;

mod sharing;
mod words;

pub use average::{Average, Member, is_average, leaves_a_choice, named_models};
pub use computation::Computation;
pub use definition::{Model, Part, Piece};
pub use draft::Draft;
pub use expression::Expression;
pub use formula::{
    BASELINE, Form, Formula, Grouping, PEAK_SHAPES, Peak, PeakShape, READY_FORMULAS, Scope, Source,
    Symbol, Tape, Units, antilogarithm, is_same_name, needs_groups, ready_formula, subscripted,
};
pub use ids::{NamedParam, ParamId};
pub use named::{is_reserved, spelt_out, unknown_names};
pub use parse::{AUTO_MODEL, AVERAGE, counts_for_auto, is_auto, parse_kernel};
pub use path::Path;
pub use print::Style;
pub use ranges::expand_ranges;
pub use scanner::quote_name;
pub use telling::telling_names;
pub use terms::{default_term, recast_term};
pub use trials::{is_of_single_trials, of_trials, trials_named_in};
pub use words::{words_of_formulas, words_of_models};
