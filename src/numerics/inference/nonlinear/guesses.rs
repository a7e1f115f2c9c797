//! Random guesses at a formula's parameter.
//!
//! Nothing says whether a name in a formula is a location, a rate or an exponent. So each guess first draws a kind
//! of quantity, and then a value that such a quantity could have in this data.

use crate::numerics::data::{Data, Extent};
use crate::numerics::inference::starts::{Heuristic, Heuristics, spectral_peaks};
use crate::numerics::math::random::Random;
use crate::numerics::math::stats::{self, argmax};
use rand::RngExt;
use std::f64::consts::TAU;

/// Rates, widths and exponents are mostly positive. This share of guesses is negative.
const NEGATIVE_SHARE: f64 = 0.25;
/// Distances run from the rows' spacing, or this share of the range if that is less,
const SHORTEST_DISTANCE: f64 = 0.01;
/// to this many ranges.
const LONGEST_DISTANCE: f64 = 5.0;
/// The factors that count as "of the order of".
const ORDER_OF_ONE: [f64; 2] = [0.1, 10.0];
/// The number of the periodogram's peaks that are guessed from.
const PEAKS: usize = 3;
/// The size of y is measured on this many rows.
const HEIGHT_ROWS: usize = 1000;

struct Kind {
    name: Heuristic,
    /// How often it is drawn, relative to the others.
    weight: usize,
    value: fn(&Draw) -> f64,
}

const KINDS: &[Kind] = &[
    // The midpoint of a sigmoid, as in 1 / (1 + exp(θ − x)).
    Kind {
        name: Heuristic::GuessLocation,
        weight: 1,
        value: |draw| draw.data.x[(index_below(draw.data.len(), draw.size), draw.input)],
    },
    // The centre of a peak or a dip, which may be too narrow to hit by chance.
    Kind {
        name: Heuristic::GuessExtremum,
        weight: 1,
        value: |draw| draw.one_of(&draw.landmarks.extrema),
    },
    // A width or a time constant, as in exp(−x / θ).
    Kind {
        name: Heuristic::GuessDistance,
        weight: 2,
        value: |draw| draw.sign * draw.distance(),
    },
    // As in exp(−θ x).
    Kind {
        name: Heuristic::GuessRate,
        weight: 2,
        value: |draw| draw.sign / draw.distance(),
    },
    // A period, a frequency or an angular frequency, whose minimum is as narrow as a periodogram's peak.
    Kind {
        name: Heuristic::GuessCycle,
        weight: 1,
        value: |draw| {
            let period = draw.period();
            draw.one_of(&[period, period.recip(), TAU / period])
        },
    },
    // The size of x or its inverse, where x lies far from zero, as in exp(−θ / x).
    Kind {
        name: Heuristic::GuessMagnitude,
        weight: 1,
        value: |draw| {
            let magnitude = draw.extent.max.abs().max(draw.extent.min.abs());
            draw.number() * magnitude.powf(draw.one_of(&[1.0, -1.0]))
        },
    },
    // A height that does not enter linearly, as in θ / (1 + (θ / y₀ − 1) exp(−x)).
    Kind {
        name: Heuristic::GuessHeight,
        weight: 1,
        value: |draw| draw.number() * draw.height,
    },
    // An exponent or a phase.
    Kind {
        name: Heuristic::GuessNumber,
        weight: 2,
        value: |draw| draw.number(),
    },
];

/// What stands out in y along one input.
struct Landmarks {
    /// The likeliest first.
    periods: Vec<f64>,
    /// Where y is highest, and where it is lowest.
    extrema: [f64; 2],
}

pub struct Guesses<'a> {
    data: &'a Data,
    /// Each kind, as many times as its weight.
    kinds: Vec<&'static Kind>,
    /// One for each continuous input.
    landmarks: Vec<Landmarks>,
    /// The root mean square of y.
    height: f64,
}

impl<'a> Guesses<'a> {
    pub fn new(data: &'a Data, heuristics: Heuristics) -> Self {
        let highest = argmax(data.y.iter().copied());
        let lowest = argmax(data.y.iter().map(|y| -y));
        let landmarks = |input: usize| {
            let peaks = spectral_peaks(data, input, &data.y);
            Landmarks {
                periods: peaks.iter().take(PEAKS).map(|peak| peak.period).collect(),
                extrema: [highest, lowest].map(|row| data.x[(row, input)]),
            }
        };
        let in_use = KINDS.iter().filter(|kind| heuristics.has(kind.name));
        let weighted = in_use.flat_map(|kind| std::iter::repeat_n(kind, kind.weight));
        Self {
            data,
            kinds: weighted.collect(),
            landmarks: data.continuous().map(landmarks).collect(),
            height: stats::rms_about(&data.y[..data.len().min(HEIGHT_ROWS)], 0.0),
        }
    }

    /// A guess within the bounds.
    pub fn draw(&self, (low, high): (f64, f64), random: &mut Random) -> f64 {
        let kind = self.kinds[index_below(self.kinds.len(), random.random())];
        let input = index_below(self.landmarks.len(), random.random());
        let size = random.random();
        let variant = random.random();
        let is_negative = random.random::<f64>() < NEGATIVE_SHARE;
        let value = (kind.value)(&Draw {
            data: self.data,
            input,
            extent: self.data.extents[input],
            landmarks: &self.landmarks[input],
            height: self.height,
            size,
            variant,
            sign: if is_negative { -1.0 } else { 1.0 },
        });
        if (low..=high).contains(&value) {
            value
        } else if (high - low).is_finite() {
            low + (high - low) * variant
        } else {
            value.abs().clamp(low, high)
        }
    }
}

/// One input's scales, and the random numbers of one guess.
struct Draw<'a> {
    data: &'a Data,
    input: usize,
    extent: Extent,
    landmarks: &'a Landmarks,
    height: f64,
    /// Uniform in [0, 1). It sets how large the guess is.
    size: f64,
    /// Uniform in [0, 1). It chooses among the forms of a kind.
    variant: f64,
    sign: f64,
}

impl Draw<'_> {
    fn log_uniform(&self, [low, high]: [f64; 2]) -> f64 {
        low * (high / low).powf(self.size)
    }

    fn one_of(&self, values: &[f64]) -> f64 {
        values[index_below(values.len(), self.variant)]
    }

    fn number(&self) -> f64 {
        self.sign * self.log_uniform(ORDER_OF_ONE)
    }

    fn distance(&self) -> f64 {
        let range = self.extent.range();
        let shortest = self.extent.gap.min(SHORTEST_DISTANCE * range);
        self.log_uniform([shortest, LONGEST_DISTANCE * range])
    }

    /// Squaring the uniform number favours the likeliest period.
    fn period(&self) -> f64 {
        let periods = &self.landmarks.periods;
        match periods.get(index_below(periods.len(), self.size * self.size)) {
            Some(&period) => period,
            None => self.distance(),
        }
    }
}

/// The index that a number in [0, 1) stands for.
fn index_below(count: usize, uniform: f64) -> usize {
    (uniform * count as f64) as usize
}
