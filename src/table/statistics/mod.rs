//! Statistics of columns, leaving out what is missing.

mod reduce;
mod scale;

mod bins;

mod summary;

mod correlation;

pub use correlation::correlation;
pub use reduce::Extremes;
pub use summary::Summary;
