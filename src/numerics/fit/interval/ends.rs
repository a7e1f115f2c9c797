//! An interval, either end of which may be missing.

use serde::Serialize;

/// In JSON, a number or null.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum End {
    At(f64),
    /// The data rules out nothing on this side.
    Open,
    /// It was not found.
    Unknown,
}

impl End {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::At(value) => Some(value),
            Self::Open | Self::Unknown => None,
        }
    }

    /// Open if the value has overflowed.
    pub fn at(value: f64) -> Self {
        if value.is_finite() {
            Self::At(value)
        } else {
            Self::Open
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub lower: End,
    pub upper: End,
}

impl Interval {
    pub const UNKNOWN: Self = Self {
        lower: End::Unknown,
        upper: End::Unknown,
    };

    pub const OPEN: Self = Self {
        lower: End::Open,
        upper: End::Open,
    };

    pub fn between(lower: f64, upper: f64) -> Self {
        Self {
            lower: End::at(lower),
            upper: End::at(upper),
        }
    }

    pub fn about(centre: f64, half_width: f64) -> Self {
        Self::between(centre - half_width, centre + half_width)
    }

    /// Whether the value lies beyond an end that is known.
    pub fn excludes(self, value: f64) -> bool {
        self.lower.value().is_some_and(|lower| value < lower)
            || self.upper.value().is_some_and(|upper| value > upper)
    }

    pub fn has(self, end: End) -> bool {
        self.lower == end || self.upper == end
    }
}
