//! Statistics of columns, leaving out what is missing.

mod lattice;
mod reduce;
mod scale;

mod bins;

mod summary;

mod correlation;

mod levels;
mod shape;

mod association;

pub use association::{correlation_ratio, cramers_v};
pub use correlation::correlation;
pub use levels::{KeyMap, Level, Levels, Tally};
pub use reduce::Extremes;
pub use shape::{Binning, BoxPlot};
pub use summary::Summary;
