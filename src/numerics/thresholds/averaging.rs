//! What the default model may spend. Operations are in the units of `solver::Cost`, of which 10⁹ take about 40 ms.

/// Every structure is first fitted to this many rows, on which the dense solver takes about a millisecond,
pub const LOWEST_RUNG: usize = 200;
/// and the survivors to this many times more, again and again. Each rung then starts within a few steps of its mode.
pub const RUNG_RATIO: usize = 4;

/// A cycle, or an input that was overlooked, is first fitted to the highest rung within this many rows: all of a shorter
/// file, and 800 of a longer one. The rung below would not show its shape beside a trend.
pub const ROWS_TO_START_ON_DETAIL: usize = 1400;
/// Beyond this many rows, a period is fitted only if the periodogram makes it more likely than not.
pub const MOST_ROWS_TO_TRY_DOUBTFUL_CYCLES: usize = 10_000;

/// Cycles are sought in at most this many rows, which show one that is a fiftieth of the noise.
pub const MOST_ROWS_FOR_CYCLES: usize = 90_000;

/// Beyond this many rows a structure's values are settled to a percent or so, and the race takes fewer chances.
pub const ROWS_THAT_SETTLE_A_RACE: usize = 90_000;

/// For tuning one structure on one rung. A gradient costs several times what is counted, so this is under a second.
pub const OPERATIONS_FOR_A_CANDIDATE: f64 = 4e9;
/// The cost of one input's share in the covariances among a row's nearest neighbours.
pub const OPERATIONS_PER_NEIGHBOURHOOD_AND_INPUT: f64 = 15_000.0;

/// A filter takes one row at a time, so even that of a small state takes as long as this many operations.
pub const FEWEST_OPERATIONS_PER_FILTERED_ROW: f64 = 1e4;

/// Rivals of the leader go on to the next rung while one evaluation of them all costs no more than this.
pub const OPERATIONS_FOR_RIVALS: f64 = 3e9;
/// For all the proposals of importance sampling,
pub const OPERATIONS_FOR_PROPOSALS: f64 = 8e9;
/// of which more than this many would be no better once they are thinned to the members.
pub const MOST_PROPOSALS: f64 = 400.0;

/// Every prediction costs one for each member. This many put a band's ends within a few percent of the exact ones.
pub const MOST_MEMBERS: usize = 48;
/// Members times rows. More rows settle the values better, so that fewer members are needed.
pub const ROWS_OF_ALL_MEMBERS: usize = 8000;

/// The dense solver's cost for each entry of a term's covariance, which on few rows outweighs the factorisation.
pub const OPERATIONS_PER_PAIR_AND_TERM: f64 = 50.0;
/// An approximate solver's cost shows only as it works. This is about the most for each row: on one input,
/// and on several or in a few groups.
pub const UNSTATED_OPERATIONS_PER_ROW: [f64; 2] = [2e5, 1e7];

/// Twice the values of the simplest curve: a level, a slope and the noise. On fewer rows the priors decide the bands.
pub const FEWEST_ROWS_TO_AVERAGE: usize = 6;

/// A 95% band that holds this share of a back-test's rows does little harm, however sure the shortfall is.
pub const LEAST_COVERAGE: f64 = 0.85;
