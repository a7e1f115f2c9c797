//! What a forecast's back-test may spend. Each origin costs one fit.

/// With fewer distinct x, the earliest origin would have under five of them to learn from.
pub const FEWEST_ROWS_TO_BACKTEST: usize = 10;

/// More origins would mostly repeat each other's errors.
pub const MOST_ORIGINS: usize = 8;
/// The origins times the data's rows are kept within this, so that longer series get fewer,
pub const ROWS_AT_ALL_ORIGINS: usize = 4000;
/// but never fewer than this, which could not show how much the errors vary.
pub const FEWEST_ORIGINS: usize = 4;

/// An origin fits no more rows than this, so that a test of any series costs about as much as one fit to 20,000.
pub const MOST_ROWS_AT_ORIGIN: usize = 3000;
/// It scores no more than this. The errors of one forecast are so alike that more would add nothing.
pub const MOST_ROWS_SCORED: usize = 500;
