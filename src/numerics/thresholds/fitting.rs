//! Making a fit, and testing it.

/// The optimiser's own steps grow as the cube of the number of learned values.
pub const MOST_LEARNED: usize = 600;

/// Up to this many rows, standard errors come from the observed information. Beyond, the expected one is as good.
pub const MOST_ROWS_FOR_HESSIAN: usize = 600;
/// The observed information costs one gradient for each parameter.
pub const MOST_PARAMETERS_FOR_HESSIAN: usize = 40;

/// Up to this many rows the hyperparameters are loose and members are cheap, so an integrated fit keeps more of them.
pub const MOST_ROWS_FOR_MANY_MEMBERS: usize = 200;

/// With fewer rows, no test of the residuals could fire at the verdict's rate of false alarms.
pub const FEWEST_ROWS_TO_TEST: usize = 10;
/// This many evenly spaced rows show any fault that matters, and bound the cost of sorting them.
pub const MOST_TESTED_ROWS: usize = 20_000;

/// Values learned from fewer rows are too loose to start a fit to more rows from.
pub const FEWEST_ROWS_TO_SETTLE: usize = 30;

/// A share of the variance, printed to three digits, is measured on this many rows.
pub const ROWS_FOR_SHARES: usize = 300;
/// The same for an input's relevance, which takes one prediction for each input.
pub const ROWS_FOR_RELEVANCE: usize = 150;
/// The same for the range of the scatter.
pub const ROWS_FOR_SCATTER: usize = 200;
