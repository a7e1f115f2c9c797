//! Hard fits of peaks on a baseline, with no starts.

use super::case::Design::{Between, Even};
use super::case::Rows::Drawn;
use super::case::{CASE, Case};
use super::shapes::{bell, lorentzian};

pub const CASES: &[Case] = &[
    // Only three of them make a maximum. They must come out in order.
    Case {
        name: "five Gaussians",
        model: "mean(b + m*x + a1*exp(-(x - c1)^2/(2*w1^2)) + a2*exp(-(x - c2)^2/(2*w2^2)) + a3*exp(-(x - c3)^2/(2*w3^2)) + a4*exp(-(x - c4)^2/(2*w4^2)) + a5*exp(-(x - c5)^2/(2*w5^2)))",
        rows: Drawn(Even(150), |x, z| {
            0.5 * bell(x[0], 3.0, 0.35)
                + bell(x[0], 3.8, 0.4)
                + 0.3 * bell(x[0], 4.7, 0.3)
                + 0.7 * bell(x[0], 5.4, 0.35)
                + 0.4 * bell(x[0], 6.5, 0.5)
                + 1.0
                + 0.02 * x[0]
                + 0.01 * z
        }),
        truth: &[
            ("mean.b", 1.0),
            ("mean.m", 0.02),
            ("mean.a1", 0.5),
            ("mean.c1", 3.0),
            ("mean.w1", 0.35),
            ("mean.a2", 1.0),
            ("mean.c2", 3.8),
            ("mean.w2", 0.4),
            ("mean.a3", 0.3),
            ("mean.c3", 4.7),
            ("mean.w3", 0.3),
            ("mean.a4", 0.7),
            ("mean.c4", 5.4),
            ("mean.w4", 0.35),
            ("mean.a5", 0.4),
            ("mean.c5", 6.5),
            ("mean.w5", 0.5),
        ],
        identifies: Some("mean.c1"),
        best: 491.74,
        ..CASE
    },
    // Areas with bounds, and widths that appear twice.
    Case {
        name: "three Lorentzians",
        model: "mean(b + a1/pi*w1/((x - c1)^2 + w1^2) + a2/pi*w2/((x - c2)^2 + w2^2) + a3/pi*w3/((x - c3)^2 + w3^2), a1~0..inf, a2~0..inf, a3~0..inf)",
        rows: Drawn(Between(150, 1500.0, 1700.0), |x, z| {
            800.0 * lorentzian(x[0], 1580.0, 6.0)
                + 300.0 * lorentzian(x[0], 1594.0, 4.0)
                + 500.0 * lorentzian(x[0], 1612.0, 9.0)
                + 90.0
                + 10.0 * z
        }),
        truth: &[
            ("mean.b", 90.0),
            ("mean.a1", 15080.0),
            ("mean.c1", 1580.0),
            ("mean.w1", 6.0),
            ("mean.a2", 3770.0),
            ("mean.c2", 1594.0),
            ("mean.w2", 4.0),
            ("mean.a3", 14137.0),
            ("mean.c3", 1612.0),
            ("mean.w3", 9.0),
        ],
        best: -552.19,
        ..CASE
    },
    // The heights do not enter linearly.
    Case {
        name: "absorption lines",
        model: "mean(b*exp(-(a1*exp(-(x - c1)^2/(2*w1^2)) + a2*exp(-(x - c2)^2/(2*w2^2)) + a3*exp(-(x - c3)^2/(2*w3^2)))))",
        rows: Drawn(Even(120), |x, z| {
            50.0 * (-(0.9 * bell(x[0], 4.0, 0.4)
                + 0.4 * bell(x[0], 4.9, 0.3)
                + 0.6 * bell(x[0], 6.0, 0.5)))
            .exp()
                + 0.5 * z
        }),
        truth: &[
            ("mean.b", 50.0),
            ("mean.a1", 0.9),
            ("mean.c1", 4.0),
            ("mean.w1", 0.4),
            ("mean.a2", 0.4),
            ("mean.c2", 4.9),
            ("mean.w2", 0.3),
            ("mean.a3", 0.6),
            ("mean.c3", 6.0),
            ("mean.w3", 0.5),
        ],
        best: -81.02,
        ..CASE
    },
    // No one sign suits all the terms.
    Case {
        name: "peaks and a dip",
        model: "mean(b + a1*exp(-(x - c1)^2/(2*w1^2)) + a2*exp(-(x - c2)^2/(2*w2^2)) + a3*exp(-(x - c3)^2/(2*w3^2)))",
        rows: Drawn(Even(120), |x, z| {
            bell(x[0], 3.0, 0.3) - 0.6 * bell(x[0], 5.0, 0.4)
                + 0.4 * bell(x[0], 7.5, 0.2)
                + 2.0
                + 0.03 * z
        }),
        truth: &[
            ("mean.b", 2.0),
            ("mean.a1", 1.0),
            ("mean.c1", 3.0),
            ("mean.w1", 0.3),
            ("mean.a2", -0.6),
            ("mean.c2", 5.0),
            ("mean.w2", 0.4),
            ("mean.a3", 0.4),
            ("mean.c3", 7.5),
            ("mean.w3", 0.2),
        ],
        best: 258.53,
        ..CASE
    },
    // On a sample, the peak is no better than a chance bump.
    Case {
        name: "faint peak on many rows",
        model: "mean(a*exp(-(x - centre)^2/(2*width^2)) + c)",
        rows: Drawn(Even(1500), |x, z| bell(x[0], 7.3, 0.15) + z),
        truth: &[
            ("mean.a", 1.0),
            ("mean.centre", 7.3),
            ("mean.width", 0.15),
            ("mean.c", 0.01),
        ],
        best: -2107.68,
        ..CASE
    },
    // A sample of the rows holds none of the peak.
    Case {
        name: "narrow peak on many rows",
        model: "mean(a*exp(-(x - centre)^2/(2*width^2)) + c)",
        rows: Drawn(Even(8000), |x, z| bell(x[0], 3.71, 0.002) + 1.0 + 0.1 * z),
        truth: &[
            ("mean.a", 1.0),
            ("mean.centre", 3.71),
            ("mean.width", 0.002),
            ("mean.c", 1.0),
        ],
        best: 7078.93,
        ..CASE
    },
];
