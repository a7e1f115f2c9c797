//! Making a fit, and testing it.

/// The optimiser's own steps grow as the cube of the number of learned values.
pub const MOST_LEARNED: usize = 600;

/// Up to this many rows, standard errors come from the observed information. Beyond, the expected one is as good.
pub const MOST_ROWS_FOR_HESSIAN: usize = 600;
/// The observed information costs one gradient for each parameter.
pub const MOST_PARAMETERS_FOR_HESSIAN: usize = 40;

/// Up to this many rows the hyperparameters are loose and members are cheap, so an integrated fit keeps more of them.
pub const MOST_ROWS_FOR_MANY_MEMBERS: usize = 200;

/// For each hyperparameter. With fewer, a 95% band that plugs them in holds under about 92% (docs/intervals.md).
pub const FEWEST_ROWS_TO_PLUG_IN: usize = 8;

/// With fewer rows, no test of the residuals could fire at the verdict's rate of false alarms.
pub const FEWEST_ROWS_TO_TEST: usize = 10;
/// This many evenly spaced rows show any fault that matters, and bound the cost of sorting them.
pub const MOST_TESTED_ROWS: usize = 20_000;
/// This many rows show the step of coarse readings, and the noise beneath it to a few percent.
pub const ROWS_FOR_ROUNDING: usize = 2000;

/// Values learned from fewer rows are too loose to start a fit to more rows from.
pub const FEWEST_ROWS_TO_SETTLE: usize = 30;

/// A share of the variance, printed to three digits, is measured on this many rows.
pub const ROWS_FOR_SHARES: usize = 300;
/// The same for the inputs' effects, which take one mean for each input and pair.
pub const ROWS_FOR_EFFECTS: usize = 300;
/// With many inputs the rows are fewer, so that rows × inputs stays within this,
pub const MOVES_FOR_EFFECTS: usize = 3600;
/// down to this many, which give a share to about a fifth of itself.
pub const FEWEST_ROWS_FOR_EFFECTS: usize = 80;
/// The same for the range of the scatter.
pub const ROWS_FOR_SCATTER: usize = 200;

/// Up to this many rows, a nonlinear formula is fitted again without each row that pulls it far. With more, none does.
pub const MOST_ROWS_TO_REFIT: usize = 200;
/// The same beside a Gaussian process, where each step of a refit costs a factorisation.
pub const MOST_ROWS_TO_REFIT_A_PROCESS: usize = 60;

/// Profiles of a formula's parameters may take this many operations: about a second.
pub const OPERATIONS_FOR_FORMULA_PROFILES: f64 = 1e10;
/// Those of other values may take a twentieth of that, since with more rows their curvature is guide enough.
pub const OPERATIONS_FOR_HYPERPARAMETER_PROFILES: f64 = 5e8;
/// Values that have no curvature are then moved one at a time, within this many.
pub const OPERATIONS_FOR_SLICES: f64 = 5e9;
/// How far a formula is from linear in its parameters is measured on this many rows.
pub const ROWS_FOR_LINEARITY: usize = 20_000;

/// Filling one entry of K, with its exponential, takes as long as this many operations of a factorisation.
pub const OPERATIONS_PER_PAIR: f64 = 300.0;

/// Noise under this share of y's sd is rounding, which leaves the top of the likelihood rough.
pub const NEGLIGIBLE_NOISE: f64 = 1e-6;
