//! Where the choice of solver turns. Operations are in the units of `solver::Cost`: the dense solver takes rows³.

/// A final answer this cheap (dense on 1,000 rows, some 30 ms) is not worth approximating, however smooth the model.
pub const NEGLIGIBLE_OPERATIONS_ONCE: f64 = 1e9;

/// The same for an evaluation that the optimiser repeats hundreds of times (dense on 300 rows, about 2 ms).
pub const NEGLIGIBLE_OPERATIONS_REPEATED: f64 = 2.7e7;

/// The same for a model with group terms (dense on 100 rows), where most of the dense solver's work is on zeros.
pub const NEGLIGIBLE_OPERATIONS_IN_GROUPS: f64 = 1e6;
/// An evaluation dearer than this takes several seconds, and a fit many minutes. An approximation is then taken
/// even if its error has no bound.
pub const MOST_OPERATIONS: f64 = 1e11;

/// Unless it costs no more than this for each row (a state of 200), and is dear only because the rows are so many.
pub const MOST_OPERATIONS_PER_ROW: f64 = 1e6;

/// Up to this cost for each row (40 weights, or a state of 7), every start can be tried on thousands of rows.
pub const CHEAP_OPERATIONS_PER_ROW: f64 = 1600.0;

/// Beyond this many rows the dense solver's two matrices pass 250 MB, which no fit should take unasked.
pub const MOST_DENSE_ROWS: usize = 4000;

/// Up to this many weights the weights solver is taken even if there are fewer rows: it is still quick, it needs no
/// jitter, and it alone gives the weights themselves.
pub const FEW_WEIGHTS: usize = 300;

/// Filling the dense solver's matrices for a gradient takes as long as this many operations, for each entry and term.
pub const DENSE_OPERATIONS_PER_PAIR_AND_TERM: f64 = 190.0;

/// What one row of a gradient takes in a Kalman filter, as the operations of a factorisation that take as long. The
/// figures are fitted to timings, of states of up to 287 numbers where it takes chunks.
pub struct FilterOperations {
    fixed: f64,
    per_term: f64,
    per_number: f64,
    /// For each entry of the state's covariance.
    per_pair: f64,
    /// For each entry of A off its diagonal,
    per_coupling: f64,
    /// and for each of those and each number of the state.
    per_number_and_coupling: f64,
}

impl FilterOperations {
    pub fn per_row(&self, terms: f64, size: f64, couplings: f64) -> f64 {
        let of_size = size * (self.per_number + self.per_pair * size);
        let of_couplings = couplings * (self.per_coupling + self.per_number_and_coupling * size);
        self.fixed + self.per_term * terms + of_size + of_couplings
    }
}

/// One filter in dual numbers, a row at a time, which serves four parameters.
pub const OPERATIONS_BY_ROWS: FilterOperations = FilterOperations {
    fixed: 1250.0,
    per_term: 0.0,
    per_number: 0.0,
    per_pair: 225.0,
    per_coupling: 0.0,
    per_number_and_coupling: 50.0,
};

/// One pass each way through chunks of rows, which serves them all.
pub const OPERATIONS_BY_CHUNKS: FilterOperations = FilterOperations {
    fixed: 0.0,
    per_term: 17_000.0,
    per_number: 720.0,
    per_pair: 16.0,
    per_coupling: 1700.0,
    per_number_and_coupling: 0.0,
};

/// Up to a state of this size, `auto` takes the filter without looking further, and it takes a row at a time. A larger
/// one is quicker in chunks, and can be slower than the banded or the low-rank solver.
pub const LARGEST_SMALL_STATE: usize = 12;

/// A wide filter keeps this much of its work (128 MiB) for the gradient, which is three years of hours with three
/// cycles. Beyond that it filters the earlier rows again for each later pass.
pub const NUMBERS_IN_A_STRETCH: f64 = (1 << 24) as f64;

/// The smoother's checkpoints lie further apart, and each prediction is slower, once they hold this much (128 MiB).
pub const NUMBERS_IN_CHECKPOINTS: f64 = (1 << 24) as f64;

/// The state-space form of `periodic` leaves out harmonics with at most this share of its variance. That is what
/// rounding costs a Cholesky factorisation of 1,000 rows, so no choice between the two solvers shows in a result.
pub const OMITTED_VARIANCE: f64 = 1e-12;

/// The banded solver's blocks have at least this many rows: smaller ones cost more in calls than in arithmetic.
pub const FEWEST_BLOCK_ROWS: usize = 32;

/// Fewer rows than this, which is four panels' worth of nodes, are solved faster than they are condensed.
pub const FEWEST_ROWS_TO_CONDENSE: usize = 128;

/// A panel is condensed by one thread, in passes over 32 vectors as long as itself. This many rows keep those
/// within the cache, and leave panels for the other threads.
pub const MOST_PANEL_ROWS: usize = 1 << 15;

/// A rough curve that many groups share is known only at some landmarks: as many as these operations pay for,
pub const OPERATIONS_FOR_LANDMARKS: f64 = 4e9;
/// and no fewer than this, which follow a curve with twenty turns.
pub const FEWEST_LANDMARKS: usize = 64;
/// With fewer groups, too few rows lie about each landmark for what is left out to be small beside their noise.
pub const FEWEST_GROUPS_FOR_LANDMARKS: usize = 8;
/// On more inputs, so few landmarks lie too far apart.
pub const MOST_INPUTS_FOR_LANDMARKS: usize = 2;

/// Up to this many points, draws come from a root of their covariance, which takes a tenth of a second. Such draws move
/// smoothly as the model's values do.
pub const MOST_POINTS_FOR_JOINT_DRAWS: usize = 2000;

/// An addend is solved as a band only if the input is this many of its reaches long. The band then costs a fifth of
/// what the dense solver does.
pub const FEWEST_REACHES_FOR_A_BAND: f64 = 8.0;

/// On fewer rows, a low rank is found as quickly a column at a time as in blocks,
pub const FEWEST_ROWS_FOR_BLOCKS_OF_PIVOTS: usize = 1500;

/// and as quickly anew as from the skeleton of an earlier one.
pub const FEWEST_ROWS_FOR_A_SKELETON: usize = 1500;

/// A rough curve is taken at a few nodes only on this many rows or more,
pub const FEWEST_ROWS_TO_COARSEN: usize = 10_000;

/// and only if the exact answer would cost more than this, which is about a second,
pub const OPERATIONS_TO_COARSEN_ONCE: f64 = 2e10;

/// or each of the optimiser's evaluations a tenth of that.
pub const OPERATIONS_TO_COARSEN_REPEATED: f64 = 2e9;

/// A longer series is solved in time that is linear in the rows, and soon in less than merging takes. Its ties are
/// merged only if that saves a tenth of the rows.
pub const MOST_ROWS_TO_MERGE_ANY_TIES: usize = 20_000;

/// On several inputs and more rows than this, a dense gradient takes a tenth of a second. A low rank or the nearest
/// neighbours then do most of the tuning.
pub const MOST_ROWS_TO_TUNE_DENSELY: usize = 1600;
