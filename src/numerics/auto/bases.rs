//! The table of bases: the kinds of curve that the default model averages over, each with its priors.
//!
//! Every amplitude is a multiple of y's sd, and one wide factor multiplies them all (see `posterior`). So only their
//! ratios are really stated here. A spread of 1 means "within a factor of 7, 19 times in 20".

use super::cycle::Shape;
use super::design::Design;
use super::priors::{about, for_each_input};
use crate::numerics::data::Data;

/// A group's departure from the common curve is expected to be this share of that curve.
const DEPARTURE: f64 = 0.3;

pub struct Base {
    /// The text of its kernel's addends.
    pub addends: fn(&Data) -> Vec<String>,
    /// The text of the terms by which one group departs from the common curve, beside its offset.
    pub departures: fn(&Data) -> Vec<String>,
    /// The rule for the noise's sd.
    pub noise: fn(&Data) -> String,
    /// The prior odds on a series, on a curve and on a surface. Zero leaves it out.
    odds: [f64; 3],
    /// Factors on those odds, for y as it is and for its logarithm.
    odds_by_output: [f64; 2],
    /// Of the cycles that are added to it.
    pub shape: Shape,
    /// It can follow detail that a sample of the rows does not show, so it is never dropped for losing on one.
    pub sees_detail: bool,
    /// With fewer rows it would only repeat another base.
    fewest_rows: usize,
}

impl Base {
    pub fn odds(&self, design: Design, rows: &Data) -> f64 {
        let [series, curve, surface] = self.odds;
        let by_design = match design {
            _ if rows.len() < self.fewest_rows => 0.0,
            Design::Series => series,
            Design::Curve => curve,
            Design::Surface => surface,
            Design::Blocks => f64::from(std::ptr::eq(self, &LEVEL)),
        };
        let [plain, in_logs] = self.odds_by_output;
        let is_plain = rows.output.transform.is_linear();
        by_design * if is_plain { plain } else { in_logs }
    }

    /// Whether it is a time series, on which cycles are sought.
    pub fn wanders(&self) -> bool {
        self.shape == Shape::Drifting
    }
}

pub static BASES: [&Base; 9] = [
    &LEVEL,
    &LINE,
    &SMOOTH,
    &FAIRLY_SMOOTH,
    &ROUGH,
    &ROUGH_SURFACE,
    &TWO_SCALES,
    &DRIFT,
    &WANDER,
];

/// No dependence on x at all.
pub static LEVEL: Base = Base {
    addends: |_| Vec::new(),
    departures: |_| Vec::new(),
    noise: |data| about(data.y_sd, 1.0),
    odds: [0.05, 0.5, 1.0],
    ..SMOOTH
};

pub static LINE: Base = Base {
    addends: |data| vec![line(data, 1.0)],
    departures: |data| vec![line(data, DEPARTURE)],
    odds: [0.05, 1.0, 1.0],
    ..SMOOTH
};

static SMOOTH: Base = Base {
    addends: |data| vec![stationary("rbf", data, 1.0)],
    departures: |data| vec![stationary("rbf", data, DEPARTURE)],
    // From a precise instrument to scatter that hides the curve.
    noise: |data| about(0.15 * data.y_sd, 1.8),
    odds: [0.02, 1.0, 1.0],
    odds_by_output: [1.0, 1.0],
    shape: Shape::Steady,
    sees_detail: false,
    fewest_rows: 0,
};

pub static FAIRLY_SMOOTH: Base = Base {
    addends: |data| vec![stationary("matern52", data, 1.0)],
    departures: |data| vec![stationary("matern52", data, DEPARTURE)],
    odds: [0.02, 1.0, 0.0],
    ..SMOOTH
};

static ROUGH: Base = Base {
    addends: |data| vec![stationary("matern32", data, 1.0)],
    departures: |data| vec![stationary("matern32", data, DEPARTURE)],
    odds: [0.02, 0.5, 0.0],
    ..SMOOTH
};

/// No base on several inputs follows finer detail than this one.
static ROUGH_SURFACE: Base = Base {
    odds: [0.0, 0.0, 1.0],
    sees_detail: true,
    ..ROUGH
};

/// A smooth base with narrow features on it, such as the lines of a spectrum.
static TWO_SCALES: Base = Base {
    addends: |data| {
        let length = about(3.0 * data.extents[0].gap, 1.5);
        let sd = about(0.15 * data.y_sd, 1.5);
        let detail = format!("matern32(length{length}, sd{sd})");
        vec![stationary("matern52", data, 1.0), detail]
    },
    departures: FAIRLY_SMOOTH.departures,
    odds: [0.02, 0.3, 0.0],
    sees_detail: true,
    fewest_rows: 100,
    ..SMOOTH
};

/// A structural time series (Harvey 1989): a lasting slope, and all that [`wandering`] has. It never returns to a mean,
/// so its band keeps widening beyond the data.
static DRIFT: Base = Base {
    addends: |data| {
        let slope = about(2.0 * data.y_sd / data.extents[0].range(), 0.7);
        [vec![format!("linear(sd{slope})")], wandering(data)].concat()
    },
    departures: |data| {
        let walk = about(DEPARTURE * data.y_sd / data.extents[0].range().sqrt(), 1.5);
        vec![line(data, DEPARTURE), format!("brownian(sd{walk})")]
    },
    noise: |data| about(0.1 * data.y_sd, 1.5),
    odds: [1.0, 0.1, 0.0],
    odds_by_output: [LASTING_SLOPE, LASTING_GROWTH],
    shape: Shape::Drifting,
    sees_detail: true,
    fewest_rows: 0,
};

/// The share of series that have a lasting slope,
const LASTING_SLOPE: f64 = 0.7;
/// and of those in logarithms, where it is exponential growth.
const LASTING_GROWTH: f64 = 0.05;

/// The others. One base with a prior between the two would have two modes, of which Laplace's method finds one.
static WANDER: Base = Base {
    addends: wandering,
    odds_by_output: [1.0 - LASTING_SLOPE, 1.0 - LASTING_GROWTH],
    sees_detail: false,
    ..DRIFT
};

/// A slope that fades, a level that wanders, and disturbances that pass. Each amplitude is what its term adds over the
/// whole range.
fn wandering(data: &Data) -> Vec<String> {
    let extent = data.extents[0];
    let range = extent.range();
    let slope = about(1.25 * data.y_sd / range, 1.2);
    let memory = about(0.1 * range, 1.0);
    let walk = about(1.25 * data.y_sd / range.sqrt(), 1.0);
    let disturbance = about(0.075 * data.y_sd, 1.2);
    let passing = about(0.4 * (extent.gap * range).sqrt(), 1.0);
    vec![
        format!("trend(length{memory}, sd{slope})"),
        format!("brownian(sd{walk})"),
        format!("matern12(length{passing}, sd{disturbance})"),
    ]
}

/// `size` is a share of the whole curve's, here and below.
fn line(data: &Data, size: f64) -> String {
    let rise = 2.0 * size * data.y_sd;
    let slope = for_each_input(data, |extent| about(rise / extent.range(), 1.2));
    format!("linear(sd{slope})")
}

/// A curve with a few turns over the range. Distances between rows grow as the root of the number of inputs, so the
/// lengths do too (Hvarfner, Hellsten and Nardi 2024), and their spread lets an input be ignored.
fn stationary(family: &str, data: &Data, size: f64) -> String {
    let inputs = data.continuous().len();
    let (share, spread) = match inputs {
        1 => (0.25, 1.1),
        _ => (0.5 * (inputs as f64).sqrt(), 1.5),
    };
    let length = for_each_input(data, |extent| about(share * extent.range(), spread));
    let sd = about(size * data.y_sd, 1.0);
    format!("{family}(length{length}, sd{sd})")
}
