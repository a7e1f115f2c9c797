//! One forecast from the past, beside what then happened. Values are in the columns' own units.

use crate::numerics::math::distribution::CRITICAL_VALUE;
use crate::numerics::math::stats::mean;

#[derive(Clone, Debug)]
pub struct Trial {
    /// The last x that the forecast saw.
    pub origin: f64,
    pub rows_fitted: usize,
    /// At least one, in order of x.
    pub outcomes: Vec<Outcome>,
}

/// A row that was held back, and its forecasts.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub x: f64,
    pub y: f64,
    /// Of a new reading. No other value has a smaller expected absolute error.
    pub median: f64,
    pub lower: f64,
    pub upper: f64,
    pub naive: f64,
    /// How far y is from the median, on a scale that puts the band's end on that side at 1.96.
    pub z: f64,
}

impl Outcome {
    pub fn is_in_band(&self) -> bool {
        self.z <= CRITICAL_VALUE
    }
}

/// Means over the rows of a trial, or over trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// The mean absolute error.
    pub error: f64,
    pub naive_error: f64,
    /// The share of the rows within the band.
    pub coverage: f64,
    pub squared_z: f64,
}

impl Scores {
    /// Each trial counts alike, however many rows it has.
    pub fn of_all(trials: &[Trial]) -> Self {
        Self::mean_of(&Vec::from_iter(trials.iter().map(Trial::scores)))
    }

    fn mean_of(parts: &[Self]) -> Self {
        let mean_of = |field: fn(&Self) -> f64| mean(&Vec::from_iter(parts.iter().map(field)));
        Self {
            error: mean_of(|part| part.error),
            naive_error: mean_of(|part| part.naive_error),
            coverage: mean_of(|part| part.coverage),
            squared_z: mean_of(|part| part.squared_z),
        }
    }
}

impl Trial {
    pub fn scores(&self) -> Scores {
        let of_row = |outcome: &Outcome| Scores {
            error: (outcome.y - outcome.median).abs(),
            naive_error: (outcome.y - outcome.naive).abs(),
            coverage: f64::from(outcome.is_in_band()),
            squared_z: outcome.z.powi(2),
        };
        Scores::mean_of(&Vec::from_iter(self.outcomes.iter().map(of_row)))
    }
}
