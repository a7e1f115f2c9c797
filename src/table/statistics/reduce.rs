//! Sums and extremes of long columns, in which NaN is a missing value.

/// Independent running results, which the compiler turns into vector instructions.
const LANES: usize = 8;
/// Values are summed in blocks of this many, which keeps rounding small.
const SUM_BLOCK: usize = 1024;
/// This many values stay in the cache between the search for the least and for the greatest.
const EXTREMES_BLOCK: usize = 2048;

/// The least and the greatest of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    pub min: f64,
    pub max: f64,
}

impl Extremes {
    /// Nothing if no value is present.
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        for value in values {
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
        }
        (min <= max).then_some(Self { min, max })
    }

    /// The same as [`of`](Self::of), but quicker.
    pub fn of_slice(values: &[f64]) -> Option<Self> {
        // A comparison with NaN is false, so each of these is one instruction that passes over it.
        let lesser = |min: f64, value: f64| if value < min { value } else { min };
        let greater = |max: f64, value: f64| if value > max { value } else { max };
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        for block in values.chunks(EXTREMES_BLOCK) {
            min = fold_lanes(block, min, lesser).into_iter().fold(min, lesser);
            max = fold_lanes(block, max, greater)
                .into_iter()
                .fold(max, greater);
        }
        (min <= max).then_some(Self { min, max })
    }

    pub fn width(self) -> f64 {
        self.max - self.min
    }
}

/// The sum of `term` over the values that are present.
pub fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let add = |total: f64, value: f64| total + if value.is_nan() { 0.0 } else { term(value) };
    values
        .chunks(SUM_BLOCK)
        .flat_map(|block| fold_lanes(block, 0.0, add))
        .sum()
}

fn fold_lanes(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    let (rows, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for row in rows {
        lanes = std::array::from_fn(|lane| step(lanes[lane], row[lane]));
    }
    for &value in rest {
        lanes[0] = step(lanes[0], value);
    }
    lanes
}
