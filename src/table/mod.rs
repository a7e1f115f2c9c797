//! Named, typed columns: reading them from files, and asking about them.

// Each module imports only from those in earlier groups.
pub(crate) mod examples;
mod notation;
mod statistics;
mod storage;

mod codes;
mod column;
mod options;

mod frame;
mod keys;

mod inspect;
mod query;
mod read;

pub(crate) mod follow;

#[cfg(test)]
mod tests;

pub use column::Column;
pub(crate) use column::{Kind, Recipe};
pub use frame::Table;
pub(crate) use inspect::{Census, Given, Inputs, Oddity, Suggestion, spread_rows};
pub(crate) use notation::parse_time;
pub use options::ReadOptions;
pub(crate) use options::{OVERRIDES, Override};
pub(crate) use query::MISSING_LABEL;
pub(crate) use read::{name_of, read_document, read_source};
pub(crate) use statistics::{Binning, BoxPlot, Levels, Summary, correlation_ratio, cramers_v};
pub(crate) use storage::{Censored, Limit};
