//! Statistics of columns, leaving out what is missing.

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
pub use shape::{BoxPlot, RoundBins};
pub use summary::Summary;
