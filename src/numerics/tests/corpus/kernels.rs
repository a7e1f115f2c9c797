//! Hard fits in the lengthscales, the noise and the inputs.

use super::case::Design::{Between, Cube, Even, Random, Replicated};
use super::case::Rows::{Drawn, Example};
use super::case::{CASE, Case};
use super::shapes::friedman;

pub const CASES: &[Case] = &[
    // Three rows to a bend: the signal is easily taken for noise.
    Case {
        name: "short lengthscale",
        model: "rbf",
        rows: Drawn(Random(80), |x, z| (9.0 * x[0]).sin() + 0.3 * z),
        best: -60.56,
        ..CASE
    },
    // A weak trend, which is easily taken for nothing.
    Case {
        name: "long lengthscale",
        model: "rbf",
        rows: Drawn(Random(60), |x, z| 0.02 * (x[0] - 3.0).powi(2) + 0.5 * z),
        best: -50.04,
        ..CASE
    },
    // One optimum is all signal, and the other all noise.
    Case {
        name: "two optima",
        model: "rbf",
        rows: Example(include_str!("../../../../data/two-optima.csv"), 20),
        best: -21.70,
        ..CASE
    },
    // One lengthscale has to choose between a swell and a ripple.
    Case {
        name: "ripple on a swell",
        model: "rbf",
        rows: Drawn(Even(80), |x, z| {
            x[0].sin() + 0.25 * (11.0 * x[0]).sin() + 0.1 * z
        }),
        best: 4.73,
        ..CASE
    },
    // Two terms that look alike have to share the scales out.
    Case {
        name: "two scales",
        model: "rbf + rbf",
        rows: Drawn(Random(80), |x, z| {
            3.0 * (0.5 * x[0]).sin() + 0.3 * (7.0 * x[0]).sin() + 0.1 * z
        }),
        best: 16.41,
        ..CASE
    },
    // Twelve rows barely tell five values apart.
    Case {
        name: "few rows",
        model: "matern52 + linear",
        rows: Drawn(Random(12), |x, z| (1.5 * x[0]).sin() + 0.3 * x[0] + 0.2 * z),
        best: -3.49,
        ..CASE
    },
    // The repeats fix the noise, and the gaps between them hide the lengthscale.
    Case {
        name: "replicated rows",
        model: "rq",
        rows: Drawn(Replicated(8, 6), |x, z| (1.1 * x[0]).sin() + 0.3 * z),
        best: -22.63,
        ..CASE
    },
    // Seconds since 1970 against nanounits, far from zero.
    Case {
        name: "badly scaled units",
        model: "matern32 + linear",
        rows: Drawn(Between(60, 1.7e9, 1.7e9 + 3600.0), |x, z| {
            1e-9 * (500.0 + (x[0] / 200.0).sin() + x[0] / 1e3 % 1e5 + 0.2 * z)
        }),
        best: 1233.91,
        ..CASE
    },
    // The optimum lies where the covariance is nearly singular.
    Case {
        name: "almost no noise",
        model: "rbf",
        rows: Drawn(Random(40), |x, z| x[0].sin() + 1e-4 * z),
        best: 231.08,
        ..CASE
    },
    // Narrow bumps and wide, cancelling ones both fit.
    Case {
        name: "width of a basis",
        model: "bumps(12)",
        rows: Drawn(Random(60), |x, z| {
            (1.7 * x[0]).sin() * (-0.2 * x[0]).exp() + 0.05 * z
        }),
        best: 57.25,
        ..CASE
    },
    // The prior points to a basin that the data alone would not suggest.
    Case {
        name: "informative prior",
        model: "rbf(length~lognormal(0.15, 0.3))",
        rows: Drawn(Random(50), |x, z| {
            x[0].sin() + 0.3 * (12.0 * x[0]).sin() + 0.1 * z
        }),
        best: -11.92,
        ..CASE
    },
    // The spread grows with the distance from an unknown origin.
    Case {
        name: "growing amplitude",
        model: "linear(origin~) * rbf",
        rows: Drawn(Random(60), |x, z| {
            (x[0] - 7.0) * (2.0 * x[0]).sin() + 0.3 * z
        }),
        best: -43.96,
        shortfall: 1.17,
        ..CASE
    },
    // Wild rows invite a short lengthscale.
    Case {
        name: "outliers",
        model: "rbf + student",
        rows: Example(include_str!("../../../../data/outliers.csv"), 60),
        best: 46.68,
        ..CASE
    },
    // A calm end shows detail that the noisy end hides.
    Case {
        name: "varying noise",
        model: "rbf + varying(3)",
        rows: Drawn(Random(70), |x, z| {
            (3.0 * x[0]).sin() + 0.03 * (0.45 * x[0]).exp() * z
        }),
        best: -3.29,
        ..CASE
    },
    // Most knots lie where there are almost no rows.
    Case {
        name: "skewed inputs",
        model: "poly(1) + varying(4)",
        rows: Example(include_str!("../../../../data/engel.csv"), 235),
        best: -1363.29,
        ..CASE
    },
    // Four of six inputs do nothing.
    Case {
        name: "irrelevant inputs",
        model: "rbf",
        rows: Drawn(Cube(50, 6), |x, z| {
            x[1].sin() + (0.6 * x[4]).cos() + 0.1 * z
        }),
        best: 4.12,
        ..CASE
    },
    // The function of Friedman (1991): two inputs interact, one bends, two are straight.
    Case {
        name: "weak inputs",
        model: "rbf",
        rows: Drawn(Cube(70, 6), |x, z| friedman(x) + z),
        best: -145.84,
        ..CASE
    },
    // 21 rows on three correlated inputs.
    Case {
        name: "correlated inputs",
        model: "matern52",
        rows: Example(include_str!("../../../../data/stackloss.csv"), 21),
        best: -59.30,
        ..CASE
    },
];
