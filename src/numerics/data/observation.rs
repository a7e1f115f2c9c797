//! What each row says about y, and how well its x is known.

use serde::{Deserialize, Serialize};

/// How a row's value is to be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObservationKind {
    /// A reading whose scatter is left to the likelihood.
    Reading,
    /// A reading with a known standard deviation, to which the likelihood's scatter adds.
    ReadingWithError { sd: f64 },
    /// The reading lay on this side of the value. `sd` is its error bar, or 0.
    Limit { side: Side, sd: f64 },
    /// The value is the share of so many trials that succeeded.
    Share { trials: f64 },
    /// The row as a likelihood of counts sees it. The value only stands in for the count, on the scale of the link.
    Count(Count),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Below,
    Above,
}

impl Side {
    /// The direction from the limit to the reading.
    pub fn sign(self) -> f64 {
        match self {
            Self::Below => -1.0,
            Self::Above => 1.0,
        }
    }
}

/// So many events, or so many successes among trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub events: f64,
    /// Infinite where the count has no upper bound.
    pub trials: f64,
}

impl Count {
    /// What one event adds to a reading: 1 to a count, and less to a proportion.
    pub fn step(trials: f64) -> f64 {
        if trials.is_finite() {
            trials.recip()
        } else {
            1.0
        }
    }

    /// The count itself, or the proportion.
    pub fn reading(self) -> f64 {
        if self.trials.is_finite() {
            self.events / self.trials
        } else {
            self.events
        }
    }

    /// About the variance of its logarithm, or of its log odds (Gart and Zweifel 1967).
    pub fn link_variance(self) -> f64 {
        (self.events + 0.5).recip() + (self.trials - self.events + 0.5).recip()
    }
}

impl ObservationKind {
    pub fn error_bar(self) -> Option<f64> {
        match self {
            Self::ReadingWithError { sd } => Some(sd),
            Self::Limit { sd, .. } => (sd != 0.0).then_some(sd),
            Self::Reading | Self::Share { .. } | Self::Count(_) => None,
        }
    }

    /// The part of the value's variance that is known before any fit.
    pub fn known_variance(self) -> f64 {
        match self {
            Self::Count(count) => count.link_variance(),
            _ => self.error_bar().map_or(0.0, |sd| sd * sd),
        }
    }

    /// None unless it is a limit.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Limit { side, .. } => Some(side),
            _ => None,
        }
    }

    /// None unless it is a share, as given or as counted.
    pub fn trials(self) -> Option<f64> {
        match self {
            Self::Share { trials } | Self::Count(Count { trials, .. }) => {
                trials.is_finite().then_some(trials)
            }
            _ => None,
        }
    }
}

/// A value and a kind for each row, on the scale that the model sees.
#[derive(Clone, Debug)]
pub struct Observations {
    pub values: Vec<f64>,
    pub kinds: Vec<ObservationKind>,
    /// Each row's sd in the first input, in that column's own units. Empty if it is exact.
    pub x_sds: Vec<f64>,
}

impl Observations {
    /// Readings, each with its standard deviation if `error_bars` are given.
    pub fn readings(values: Vec<f64>, error_bars: Option<Vec<f64>>) -> Self {
        let with_error = |sd| ObservationKind::ReadingWithError { sd };
        let kinds = match error_bars {
            Some(sds) => sds.into_iter().map(with_error).collect(),
            None => vec![ObservationKind::Reading; values.len()],
        };
        Self {
            values,
            kinds,
            x_sds: Vec::new(),
        }
    }

    /// With the values of these rows taken as limits.
    pub fn with_limits(mut self, limits: impl IntoIterator<Item = (usize, Side)>) -> Self {
        for (row, side) in limits {
            if let Some(kind) = self.kinds.get_mut(row) {
                let sd = kind.error_bar().unwrap_or(0.0);
                *kind = ObservationKind::Limit { side, sd };
            }
        }
        self
    }

    /// With every value but a limit taken as a share of its trials, if there are any.
    pub fn with_trials(mut self, trials: Option<Vec<f64>>) -> Self {
        for (kind, trials) in self.kinds.iter_mut().zip(trials.unwrap_or_default()) {
            if kind.side().is_none() {
                *kind = ObservationKind::Share { trials };
            }
        }
        self
    }

    pub fn with_x_sds(self, x_sds: Option<Vec<f64>>) -> Self {
        Self {
            x_sds: x_sds.unwrap_or_default(),
            ..self
        }
    }
}

/// The curve near a row whose x has an error. It is in the columns' own units, to serve a model under any logarithms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tangent {
    /// At the likeliest true input.
    pub slope: f64,
    /// From x to that input.
    pub shift: f64,
}
