//! Hard fits with so many rows that the starts are tried on a sample.

use super::case::Design::{Cube, Random};
use super::case::Rows::Drawn;
use super::case::{CASE, Case};
use super::shapes::friedman;

pub const CASES: &[Case] = &[
    // A sample shows too little of the ripple to prefer it.
    Case {
        name: "ripple on many rows",
        model: "rbf",
        rows: Drawn(Random(400), |x, z| {
            x[0].sin() + 0.25 * (25.0 * x[0]).sin() + 0.3 * z
        }),
        best: -174.20,
        ..CASE
    },
    // The second input's effect is lost in a sample's noise.
    Case {
        name: "faint input on many rows",
        model: "rbf",
        rows: Drawn(Cube(600, 3), |x, z| {
            x[0].sin() + 0.16 * (0.9 * x[1]).sin() + 0.5 * z
        }),
        best: -454.84,
        ..CASE
    },
    // Straight inputs beside curved ones, with rows enough to tell them apart.
    Case {
        name: "weak inputs on many rows",
        model: "rbf",
        rows: Drawn(Cube(400, 6), |x, z| friedman(x) + z),
        best: -633.86,
        ..CASE
    },
    // The user knows of a ripple that a sample cannot show.
    Case {
        name: "written start on many rows",
        model: "rbf(length~0.03)",
        rows: Drawn(Random(500), |x, z| {
            0.3 * x[0].sin() + 0.5 * (60.0 * x[0]).sin() + 0.3 * z
        }),
        best: -312.10,
        ..CASE
    },
    // A hundred cycles, with two rows of a sample in each.
    Case {
        name: "cycle on many rows",
        model: "periodic",
        rows: Drawn(Random(500), |x, z| (x[0] / 0.097).fract() + 0.2 * z),
        truth: &[("periodic.period", 0.097)],
        best: 27.71,
        ..CASE
    },
];
