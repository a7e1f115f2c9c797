//! What each row says about y. A likelihood reads the kind, and nothing else needs to.

/// How a row's value is to be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObservationKind {
    /// A reading whose scatter is left to the likelihood.
    Reading,
    /// A reading with a known standard deviation, to which the likelihood's scatter adds.
    ReadingWithError { sd: f64 },
}

impl ObservationKind {
    pub fn error_bar(self) -> Option<f64> {
        match self {
            Self::Reading => None,
            Self::ReadingWithError { sd } => Some(sd),
        }
    }

    /// The part of the row's variance that is known before any fit.
    pub fn known_variance(self) -> f64 {
        self.error_bar().map_or(0.0, |sd| sd * sd)
    }
}

/// A value and a kind for each row, on the scale that the model sees.
#[derive(Clone, Debug)]
pub struct Observations {
    pub values: Vec<f64>,
    pub kinds: Vec<ObservationKind>,
}

impl Observations {
    /// Readings, each with its standard deviation if `error_bars` are given.
    pub fn readings(values: Vec<f64>, error_bars: Option<Vec<f64>>) -> Self {
        let with_error = |sd| ObservationKind::ReadingWithError { sd };
        let kinds = match error_bars {
            Some(sds) => sds.into_iter().map(with_error).collect(),
            None => vec![ObservationKind::Reading; values.len()],
        };
        Self { values, kinds }
    }
}
