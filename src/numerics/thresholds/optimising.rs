//! The numbers that tune the search for an optimum. Margins and gains are in nats of log evidence.
//!
//! `docs/optimiser.md` describes the stages that they belong to.

// Which rows the starts are tried on.

/// Up to `all_up_to` rows the starts are tried on all of them, and beyond that on `sample` rows.
#[derive(Clone, Copy, Debug)]
pub struct ExploredRows {
    pub all_up_to: usize,
    pub sample: usize,
}

/// Where an evaluation costs O(n), thousands of rows are as cheap as hundreds are otherwise.
pub const EXPLORED_AT_LINEAR_COST: ExploredRows = ExploredRows {
    all_up_to: 6000,
    sample: 4000,
};

/// Where an evaluation costs O(n³), a sample of 200 is four times cheaper than 320 rows, which pays for the
/// second round of runs that it needs.
pub const EXPLORED_ON_AN_AXIS: ExploredRows = ExploredRows {
    all_up_to: 320,
    sample: 200,
};

/// Several inputs have more lengthscales to settle, and take a larger sample.
pub const EXPLORED_ON_SEVERAL_INPUTS: ExploredRows = ExploredRows {
    all_up_to: 320,
    sample: 260,
};

/// Up to this many rows, twice as many starts are tried: few rows leave the most optima, and make a start cheap.
pub const MOST_ROWS_FOR_EXTRA_STARTS: usize = 70;

/// Up to this many rows, a sample's optima are all rated on the whole, however far behind they were on the sample.
/// Beyond, one evaluation is too dear to spend on an outsider.
pub const MOST_ROWS_TO_RATE_OUTSIDERS: usize = 20_000;

/// Data this many times the size of its sample is reached through a second sample, on which the long moves are made.
pub const SECOND_SAMPLE_ABOVE_RATIO: usize = 64;

/// The second sample has one row in this many, so that a whole run on it costs about one step on all the rows.
pub const SECOND_SAMPLE_STRIDE: usize = 16;

// Which optima go on to the next stage.

/// The most optima that one stage hands to the next.
pub const MOST_CANDIDATES: usize = 4;

/// A rough optimum this far behind the best is dropped: finishing its run would not close the gap.
pub const CANDIDATE_MARGIN: f64 = 10.0;

/// Up to this many rows a run is cheap, so every candidate gets one unless it is far behind.
pub const MOST_ROWS_TO_REFINE_WIDELY: usize = 700;

/// The margin then grows by this for each row, since a sample's optimum is off by a little on every row.
pub const REFINING_MARGIN_PER_ROW: f64 = 0.1;

/// On more rows only this many candidates are refined,
pub const MOST_REFINED_ON_MANY_ROWS: usize = 2;

/// and only if they start within this of the best.
pub const REFINING_MARGIN_ON_MANY_ROWS: f64 = 15.0;

/// Up to this many rows on one input, candidates are refined on separate threads. Each takes a solver's memory.
pub const MOST_ROWS_TO_REFINE_SIDE_BY_SIDE: usize = 3000;

/// Optima this close in value count as one: no decision rests on a Bayes factor of 1.03.
pub const SAME_OPTIMUM_VALUE: f64 = 0.03;

/// So do optima this close in every unconstrained parameter, which is 10% of a positive value.
pub const SAME_OPTIMUM_DISTANCE: f64 = 0.1;

// When a run stops.

/// After a sample, the last runs stop at a gain of this much for each row, as rounding in the evidence grows with n,
pub const LEAST_GAIN_PER_ROW: f64 = 1e-8;

/// and at no less than this, as each step is dear. It leaves an error of 0.014 standard errors.
pub const LEAST_GAIN_AFTER_A_SAMPLE: f64 = 1e-4;

/// A parameter is drifting to a bound if its derivative is below this,
pub const DRIFT_GRADIENT: f64 = 0.01;

/// and its curvature is below this share of its derivative, so that a Newton step would be longer than 3.
pub const DRIFT_CURVATURE: f64 = 0.3;

/// The loss that is put down to rounding when a drifting parameter is moved to its bound.
pub const DRIFT_TOLERANCE: f64 = 1e-6;

// Escapes from a poor optimum.

/// An escape on all the rows gets this many evaluations to show its worth, so that a failure costs little,
pub const ESCAPE_TRIAL_EVALUATIONS: usize = 5;

/// and is followed up if it is then this far ahead.
pub const ESCAPE_LEAST_GAIN: f64 = 0.1;

/// The longest lengthscale, in ranges of its input, that is carried over from a sample. The evidence is still
/// curved there, so a run can move either way.
pub const LONGEST_CARRIED_LENGTH: f64 = 3.0;

/// Lengthscales in this interval, in ranges of their input, make a gentle curve: neither a wiggle nor a line.
pub const GENTLE_LENGTHS: std::ops::Range<f64> = 1.5..30.0;

/// To make a line of a gentle curve, its lengthscale is multiplied by this,
pub const LINEAR_LENGTH_FACTOR: f64 = 12.0;

/// each amplitude by this, which keeps some of the slope, sd / lengthscale,
pub const LINEAR_AMPLITUDE_FACTOR: f64 = 5.0;

/// and each short lengthscale by this, which offsets the larger amplitude.
pub const LINEAR_SHORT_LENGTH_FACTOR: f64 = 1.5;

// Formulas.

/// A formula's scan uses this many rows: enough to show its shape, and few enough for thousands of trials.
pub const SCANNED_ROWS: usize = 300;

/// The number of independent scans. If one succeeds a fifth of the time, all fail once in 200.
pub const FORMULA_SCANS: usize = 24;

/// A scan begins with this many guesses at all its parameters together.
pub const JOINT_GUESSES: usize = 60;

/// It then passes this many times over the parameters, so that each is guessed again once the others are near,
pub const SCAN_SWEEPS: usize = 2;

/// with this many guesses at each.
pub const GUESSES_PER_SWEEP: usize = 15;

/// The Levenberg–Marquardt steps that end a scan. They need only show which basin it found.
pub const STEPS_AFTER_A_SCAN: usize = 60;

/// A scan rarely hits more terms than this together,
pub const MOST_TERMS_FOR_SCANS: usize = 2;

/// so with more, only this many are made, to settle what belongs to no term.
pub const SCANS_BEFORE_A_PURSUIT: usize = 4;

/// A term-by-term search averages neighbouring rows down to this many, and so loses no faint feature.
pub const PURSUED_ROWS: usize = 600;

/// Each term is added at the best of this many guesses,
pub const GUESSES_PER_TERM: usize = 200;

/// after a descent of this many steps.
pub const STEPS_AFTER_A_TERM: usize = 20;

/// Terms are taken out and put back until that has failed this many times in a row, for each term.
pub const FAILURES_PER_TERM: usize = 2;

/// The steps of a final descent. Sums of exponentials have long curved valleys, which take hundreds.
pub const MOST_DESCENT_STEPS: usize = 2000;

/// Two curves fit alike if their χ² differ by less than this, which is 3 nats.
pub const ALIAS_CHI_SQUARE: f64 = 6.0;

/// Of two curves that fit alike, one is an alias if it is this many times rougher between the rows.
pub const ALIAS_ROUGHNESS: f64 = 3.0;

/// A period's alias is kept only if it is better by this much: odds of 150, "very strong" (Kass and Raftery 1995).
pub const ALIAS_MARGIN: f64 = 5.0;
/// Rows meet the same phases again if they drift from them by less than this share of a cycle over the whole range.
pub const ALIAS_PHASE_DRIFT: f64 = 0.1;
/// Enough for every alias of a day in hourly rows, the shortest of which has 11 cycles in the 24 steps.
pub const MOST_CYCLES_IN_AN_ALIAS: u32 = 12;
/// With less of its variance beyond the Nyquist limit, a cycle strays between the rows by under a tenth of its size.
pub const LEAST_FOLDED_SHARE: f64 = 0.01;
