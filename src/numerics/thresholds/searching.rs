//! The row counts and the shares of time at which the structure search changes how it works.

/// The search compares structures on a sample of at most this many rows. It scouts hundreds of models, most of them
/// products that only the dense solver takes.
pub const MOST_SEARCH_ROWS: usize = 700;

/// The share of its budget that the search spends exploring when it sees all the rows. The rest is for tuning the
/// leaders fully, which is quick from where they stand.
pub const EXPLORING_SHARE: f64 = 0.92;

/// The same when it sees a sample. The leaders must then be fitted to all the rows, which takes much longer.
pub const EXPLORING_SHARE_ON_SAMPLE: f64 = 0.6;

/// How many leaders are shown and, when the search sees all the rows, fitted at the end: a screenful.
pub const SEARCH_FINALISTS: usize = 10;

/// How many are fitted to all the rows after a search on a sample. Each costs a full fit of a large file.
pub const SEARCH_FINALISTS_ON_SAMPLE: usize = 4;

/// A model with less of an average's weight moves no 95% band noticeably, and is not worth its predictions.
pub const LEAST_AVERAGED_WEIGHT: f64 = 0.005;

/// How many of the default model's structures the search starts from: enough for both scales of y, and one rival.
pub const SEARCH_SEEDS: usize = 3;

/// How many of its leaders the search averages. They mostly differ by one move and predict alike, and a back-test fits
/// each of them again at every origin.
pub const MOST_POOLED_LEADERS: usize = 3;

/// The default model's share of a search's average. At a half, the average's log score on any new rows is within ln 2
/// of the better of the two parts', whichever that turns out to be, and no other share promises as much.
pub const DEFAULT_MODEL_SHARE: f64 = 0.5;

/// The longest period that the search may learn, as a share of the input's range. Any one bump fits a period as long as
/// the data, so the data must show a cycle nearly twice.
pub const LONGEST_SEARCHED_PERIOD: f64 = 0.6;

/// A structure needs this many rows for each value that it learns,
pub const ROWS_PER_SEARCHED_VALUE: usize = 3;
/// unless it has no more values than the plainest curve: a length, an amplitude and the noise.
pub const VALUES_ALWAYS_SEARCHED: usize = 3;
