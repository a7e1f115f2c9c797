//! Between values and fractions of an axis.

use crate::text::DAY;

/// The lowest and the highest value on an axis.
pub type Range = (f64, f64);

/// Stands for ln 0: far below any axis but finite, so that a band which crosses zero reaches the edge.
const LOG_OF_ZERO: f64 = -1e4;
/// A range narrower than this share of its values has too few distinct floats to draw.
const MIN_RELATIVE_WIDTH: f64 = 1e-13;
/// Values below this count as this large, which keeps ticks clear of subnormal numbers.
const MIN_MAGNITUDE: f64 = 1e-280;
/// Drawn when nothing else can be. It suits every scale.
const LAST_RESORT: Range = (1.0, 10.0);

/// How values are spaced and labelled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    Log,
    /// Of the value plus this shift, which gives a zero a place among values that span decades.
    ShiftedLog(f64),
    /// Seconds since 1970, labelled as dates.
    Time,
}

impl Scale {
    /// To the coordinate in which the axis is evenly spaced.
    fn forward(self, value: f64) -> f64 {
        match self {
            Self::Log if value <= 0.0 => LOG_OF_ZERO,
            Self::Log => value.ln(),
            Self::ShiftedLog(shift) => Self::Log.forward(value + shift),
            Self::Linear | Self::Time => value,
        }
    }

    fn inverse(self, coordinate: f64) -> f64 {
        match self {
            Self::Log => coordinate.exp(),
            Self::ShiftedLog(shift) => coordinate.exp() - shift,
            Self::Linear | Self::Time => coordinate,
        }
    }

    /// Every value that such an axis can show.
    pub(super) fn domain(self) -> Range {
        match self {
            Self::Log => (f64::MIN_POSITIVE, f64::MAX),
            Self::ShiftedLog(shift) => ((-shift).next_up(), f64::MAX),
            Self::Linear | Self::Time => (f64::MIN, f64::MAX),
        }
    }

    /// Whether such an axis can show `value`.
    pub fn holds(self, value: f64) -> bool {
        match self {
            Self::Log => value.is_finite() && value > 0.0,
            Self::ShiftedLog(shift) => Self::Log.holds(value + shift),
            Self::Linear | Self::Time => value.is_finite(),
        }
    }

    /// Where `value` lies: 0 at the range's start and 1 at its end.
    pub fn fraction(self, (from, to): Range, value: f64) -> f64 {
        let start = self.forward(from);
        (self.forward(value) - start) / (self.forward(to) - start)
    }

    /// The inverse of [`Self::fraction`].
    pub fn value(self, (from, to): Range, fraction: f64) -> f64 {
        let start = self.forward(from);
        self.inverse(start + fraction * (self.forward(to) - start))
    }

    /// The part of `range` between two fractions, which may lie outside it.
    pub fn part(self, range: Range, from: f64, to: f64) -> Range {
        (self.value(range, from), self.value(range, to))
    }

    /// `count` evenly spaced values from one end of `range` to the other.
    pub fn steps(self, range: Range, count: usize) -> Vec<f64> {
        let gaps = (count.max(2) - 1) as f64;
        (0..count)
            .map(|step| self.value(range, step as f64 / gaps))
            .collect()
    }

    /// Whether `range` is wide enough, and narrow enough, to be drawn.
    pub fn spans(self, (from, to): Range) -> bool {
        let width = to - from;
        let min_width = MIN_RELATIVE_WIDTH * from.abs().max(MIN_MAGNITUDE);
        self.holds(from) && self.holds(to) && width.is_finite() && width > min_width
    }

    /// `range` if it can be drawn, or else the nearest thing to it that can.
    pub fn drawable(self, range: Range) -> Range {
        [range, self.around(range.0)]
            .into_iter()
            .find(|range| self.spans(*range))
            .unwrap_or(LAST_RESORT)
    }

    /// A range in which to show a lone value.
    fn around(self, centre: f64) -> Range {
        match self {
            Self::Log => (centre / 2.0, centre * 2.0),
            Self::ShiftedLog(shift) => ((centre - shift) / 2.0, centre * 2.0 + shift),
            Self::Time => (centre - DAY, centre + DAY),
            Self::Linear if centre == 0.0 => (-1.0, 1.0),
            Self::Linear => (centre - centre.abs() / 10.0, centre + centre.abs() / 10.0),
        }
    }
}

/// The smallest range that holds all the finite `values`.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<Range> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(union)
}

/// The smallest range that holds both.
pub fn union(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Whether `value` lies in `range` or at one of its ends.
pub fn contains(range: Range, value: f64) -> bool {
    (range.0..=range.1).contains(&value)
}
