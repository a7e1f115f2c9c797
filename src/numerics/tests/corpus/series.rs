//! Hard fits with cycles and changepoints.

use super::case::Design::{Cube, Even, Random};
use super::case::Rows::{Drawn, Example};
use super::case::{CASE, Case};
use super::shapes::{step, wave};

pub const CASES: &[Case] = &[
    // Many overtones, under a trend.
    Case {
        name: "sawtooth",
        model: "periodic + linear",
        rows: Drawn(Random(70), |x, z| {
            (x[0] / 1.3).fract().powi(2) + 0.3 * x[0] + 0.1 * z
        }),
        truth: &[("periodic.period", 1.3)],
        best: 29.08,
        ..CASE
    },
    // The periodogram's peaks are the second and third harmonics.
    Case {
        name: "missing fundamental",
        model: "periodic",
        rows: Drawn(Random(60), |x, z| {
            wave(x[0], 0.85) + 0.7 * wave(x[0], 1.7 / 3.0) + 0.2 * z
        }),
        truth: &[("periodic.period", 1.7)],
        best: -17.21,
        ..CASE
    },
    // The power is spread evenly over many harmonics.
    Case {
        name: "pulses",
        model: "periodic",
        rows: Drawn(Even(80), |x, z| {
            (8.0 * (wave(x[0], 1.45) - 1.0)).exp() + 0.05 * z
        }),
        truth: &[("periodic.period", 1.45)],
        best: 96.88,
        ..CASE
    },
    // Two rows to a cycle, on average.
    Case {
        name: "fast cycle",
        model: "periodic",
        rows: Drawn(Random(50), |x, z| wave(x[0], 0.41) + 0.4 * z),
        truth: &[("periodic.period", 0.41)],
        best: -22.05,
        ..CASE
    },
    // Each term has to take a cycle of its own.
    Case {
        name: "two cycles",
        model: "periodic + periodic",
        rows: Drawn(Random(60), |x, z| {
            wave(x[0], 2.3) + 0.5 * wave(x[0], 0.73) + 0.15 * z
        }),
        truth: &[("periodic.period", 2.3), ("periodic_2.period", 0.73)],
        best: 10.60,
        ..CASE
    },
    // A cycle whose shape drifts.
    Case {
        name: "sunspots",
        model: "periodic * rbf",
        rows: Example(include_str!("../../../../data/sunspots.csv"), 80),
        truth: &[("periodic.period", 11.0)],
        best: -327.76,
        ..CASE
    },
    // A small, changing cycle beside a large trend.
    Case {
        name: "trend and season",
        model: "rbf + periodic * rbf",
        rows: Drawn(Even(70), |x, z| {
            4.0 * (0.6 * x[0]).sin() + (0.2 + 0.05 * x[0]) * wave(x[0], 0.9) + 0.1 * z
        }),
        truth: &[("periodic.period", 0.9)],
        best: 31.45,
        ..CASE
    },
    // The other input's effect is noise to the periodogram.
    Case {
        name: "cycle on one of two inputs",
        model: "periodic(on=x) + rbf(on=x2)",
        rows: Drawn(Cube(60, 2), |x, z| {
            wave(x[0], 1.9) + 1.5 * (0.8 * x[1]).sin() + 0.1 * z
        }),
        truth: &[("periodic.period", 1.9)],
        best: 25.81,
        ..CASE
    },
    // A change of level under much noise.
    Case {
        name: "nile",
        model: "changepoint(const, const)",
        rows: Example(include_str!("../../../../data/nile.csv"), 100),
        best: -630.37,
        ..CASE
    },
    // The step is small, and near one end.
    Case {
        name: "late step",
        model: "changepoint(const, const)",
        rows: Drawn(Random(100), |x, z| step(x[0], 9.1) + 0.6 * z),
        best: -95.77,
        ..CASE
    },
    // The curve's own swings are larger than its jump.
    Case {
        name: "jump in a curve",
        model: "changepoint(rbf, rbf)",
        rows: Drawn(Random(60), |x, z| {
            2.0 * x[0].sin() + 1.2 * step(x[0], 6.3) + 0.1 * z
        }),
        best: 18.95,
        ..CASE
    },
    // The level stays, and only the lengthscale changes.
    Case {
        name: "change of roughness",
        model: "changepoint(rbf, rbf)",
        rows: Drawn(Even(60), |x, z| {
            0.5 * (0.7 * x[0]).sin() + step(x[0], 3.7) * (7.0 * x[0]).sin() + 0.1 * z
        }),
        best: -4.15,
        ..CASE
    },
    // Each changepoint has to take a step of its own.
    Case {
        name: "two steps",
        model: "changepoint(const, changepoint(const, const))",
        rows: Drawn(Random(70), |x, z| {
            2.0 * step(x[0], 2.6) - 1.2 * step(x[0], 7.4) + 0.3 * z
        }),
        best: -23.62,
        ..CASE
    },
];
