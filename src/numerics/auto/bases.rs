//! The table of bases: the kinds of curve that the default model averages over, each with its priors.
//!
//! Every amplitude is a multiple of y's sd, and one wide factor multiplies them all (see `posterior`). So only their
//! ratios are really stated here. A spread of 1 means "within a factor of 7, 19 times in 20".

use super::design::Design;
use super::priors::{about, for_each_input};
use crate::numerics::data::Data;

pub struct Base {
    /// The text of its kernel's addends.
    pub addends: fn(&Data) -> Vec<String>,
    /// The rule for the noise's sd.
    pub noise: fn(&Data) -> String,
    /// The prior odds on a series, on a curve and on a surface. Zero leaves it out.
    odds: [f64; 3],
    /// It can follow detail that a sample of the rows does not show, so it is never dropped for losing on one.
    pub sees_detail: bool,
    /// With fewer rows it would only repeat another base.
    fewest_rows: usize,
}

impl Base {
    pub fn odds(&self, design: Design, rows: usize) -> f64 {
        let [series, curve, surface] = self.odds;
        match design {
            _ if rows < self.fewest_rows => 0.0,
            Design::Series => series,
            Design::Curve => curve,
            Design::Surface => surface,
        }
    }
}

pub static BASES: [&Base; 8] = [
    &LEVEL,
    &LINE,
    &SMOOTH,
    &FAIRLY_SMOOTH,
    &ROUGH,
    &ROUGH_SURFACE,
    &TWO_SCALES,
    &DRIFT,
];

/// No dependence on x at all.
pub static LEVEL: Base = Base {
    addends: |_| Vec::new(),
    noise: |data| about(data.y_sd, 1.0),
    odds: [0.05, 0.5, 1.0],
    sees_detail: false,
    fewest_rows: 0,
};

pub static LINE: Base = Base {
    addends: |data| {
        let slope = for_each_input(data, |extent| about(2.0 * data.y_sd / extent.range(), 1.2));
        vec![format!("linear(sd{slope})")]
    },
    odds: [0.05, 1.0, 1.0],
    ..SMOOTH
};

static SMOOTH: Base = Base {
    addends: |data| vec![stationary("rbf", data)],
    // From a precise instrument to scatter that hides the curve.
    noise: |data| about(0.15 * data.y_sd, 1.8),
    odds: [0.02, 1.0, 1.0],
    sees_detail: false,
    fewest_rows: 0,
};

pub static FAIRLY_SMOOTH: Base = Base {
    addends: |data| vec![stationary("matern52", data)],
    odds: [0.02, 1.0, 0.0],
    ..SMOOTH
};

static ROUGH: Base = Base {
    addends: |data| vec![stationary("matern32", data)],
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
        vec![stationary("matern52", data), detail]
    },
    odds: [0.02, 0.3, 0.0],
    sees_detail: true,
    fewest_rows: 100,
    ..SMOOTH
};

/// A structural time series (Harvey 1989): a lasting slope, a slope that fades, a level that wanders, and
/// disturbances that pass. It never returns to a mean, so its band keeps widening beyond the data.
pub static DRIFT: Base = Base {
    addends: |data| {
        let extent = data.extents[0];
        let range = extent.range();
        // Each amplitude is what the term adds over the whole range. A slope in logarithms is exponential growth, which
        // seldom lasts.
        let lasting = if data.output.transform.is_linear() {
            1.0
        } else {
            0.3
        };
        let slope = about(lasting * data.y_sd / range, 1.0);
        let fading_slope = about(1.25 * data.y_sd / range, 1.2);
        let memory = about(0.1 * range, 1.0);
        let walk = about(1.25 * data.y_sd / range.sqrt(), 1.0);
        let disturbance = about(0.075 * data.y_sd, 1.2);
        let passing = about(0.4 * (extent.gap * range).sqrt(), 1.0);
        vec![
            format!("linear(sd{slope})"),
            format!("trend(length{memory}, sd{fading_slope})"),
            format!("brownian(sd{walk})"),
            format!("matern12(length{passing}, sd{disturbance})"),
        ]
    },
    noise: |data| about(0.1 * data.y_sd, 1.5),
    odds: [1.0, 0.1, 0.0],
    sees_detail: true,
    fewest_rows: 0,
};

/// A curve with a few turns over the range. Distances between rows grow as the root of the number of inputs, so the
/// lengths do too (Hvarfner, Hellsten and Nardi 2024), and their spread lets an input be ignored.
fn stationary(family: &str, data: &Data) -> String {
    let inputs = data.continuous().len();
    let (share, spread) = match inputs {
        1 => (0.25, 1.1),
        _ => (0.5 * (inputs as f64).sqrt(), 1.5),
    };
    let length = for_each_input(data, |extent| about(share * extent.range(), spread));
    let sd = about(data.y_sd, 1.0);
    format!("{family}(length{length}, sd{sd})")
}
