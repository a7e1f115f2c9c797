//! Where the choice of solver turns. Operations are in the units of `solver::Cost`: the dense solver takes rows³.

/// A final answer this cheap (dense on 1,000 rows, some 30 ms) is not worth approximating, however smooth the model.
pub const NEGLIGIBLE_OPERATIONS_ONCE: f64 = 1e9;

/// The same for an evaluation that the optimiser repeats hundreds of times (dense on 300 rows, about 2 ms).
pub const NEGLIGIBLE_OPERATIONS_REPEATED: f64 = 2.7e7;

/// An evaluation dearer than this takes several seconds, and a fit many minutes. An approximation is then taken
/// even if its error is not known.
pub const MOST_OPERATIONS: f64 = 1e11;

/// Up to this cost for each row (40 weights, or a state of 7), every start can be tried on thousands of rows.
pub const CHEAP_OPERATIONS_PER_ROW: f64 = 1600.0;

/// Beyond this many rows the dense solver's two matrices pass 250 MB, which no fit should take unasked.
pub const MOST_DENSE_ROWS: usize = 4000;

/// Up to this many weights the weights solver is taken even if there are fewer rows: it is still quick, it needs no
/// jitter, and it alone gives the weights themselves.
pub const FEW_WEIGHTS: usize = 300;

/// A Kalman filter takes one row at a time, where a Cholesky factorisation vectorises. With a state of size s it
/// pays above this many rows for each entry of its s × s covariance.
pub const FILTER_ROWS_PER_COVARIANCE_ENTRY: usize = 8;

/// `auto` filters a state of up to this size. The cost for each row grows as its cube, and a larger one is seldom
/// quicker than the banded or the low-rank solver.
pub const LARGEST_STATE: usize = 12;

/// The banded solver's blocks have at least this many rows: smaller ones cost more in calls than in arithmetic.
pub const FEWEST_BLOCK_ROWS: usize = 32;

/// Fewer rows than this, which is four panels' worth of nodes, are solved faster than they are condensed.
pub const FEWEST_ROWS_TO_CONDENSE: usize = 128;

/// A panel is condensed by one thread, in passes over 32 vectors as long as itself. This many rows keep those
/// within the cache, and leave panels for the other threads.
pub const MOST_PANEL_ROWS: usize = 1 << 15;
