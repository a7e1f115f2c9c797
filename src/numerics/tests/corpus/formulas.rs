//! Hard fits of formulas, most with no starts.

use super::case::Design::{Between, Even, Random};
use super::case::Rows::Drawn;
use super::case::{CASE, Case};
use super::shapes::{bell, step, wave};

pub const CASES: &[Case] = &[
    // The peak covers a fiftieth of the range, far from zero.
    Case {
        name: "narrow peak",
        model: "mean(a*exp(-(x - centre)^2/(2*width^2)) + c)",
        rows: Drawn(Between(100, 6500.0, 6600.0), |x, z| {
            5.0 * bell(x[0], 6563.0, 0.8) + 20.0 + 0.4 * z
        }),
        truth: &[
            ("mean.a", 5.0),
            ("mean.centre", 6563.0),
            ("mean.width", 0.8),
            ("mean.c", 20.0),
        ],
        best: -45.03,
        ..CASE
    },
    // A small peak on the shoulder of a large one.
    Case {
        name: "two peaks",
        model: "mean(a*exp(-(x - m)^2/v) + b*exp(-(x - n)^2/w))",
        rows: Drawn(Even(60), |x, z| {
            4.0 * bell(x[0], 4.0, 1.0) + 1.5 * bell(x[0], 6.2, 0.4) + 0.1 * z
        }),
        truth: &[
            ("mean.a", 4.0),
            ("mean.m", 4.0),
            ("mean.v", 2.0),
            ("mean.b", 1.5),
            ("mean.n", 6.2),
            ("mean.w", 0.32),
        ],
        best: 60.50,
        ..CASE
    },
    // Two rates a factor of five apart, in small units.
    Case {
        name: "two decays",
        model: "mean(a*exp(-k*x) + b*exp(-r*x) + c)",
        rows: Drawn(Between(50, 0.0, 1e-5), |x, z| {
            3.0 * (-2e6 * x[0]).exp() + 2.0 * (-4e5 * x[0]).exp() + 0.5 + 0.02 * z
        }),
        truth: &[
            ("mean.a", 3.0),
            ("mean.k", 2000000.0),
            ("mean.b", 2.0),
            ("mean.r", 400000.0),
            ("mean.c", 0.5),
        ],
        best: 129.46,
        ..CASE
    },
    // A steep sigmoid, far from zero and off centre.
    Case {
        name: "sigmoid",
        model: "mean(a/(1 + exp(-k*(x - centre))) + c)",
        rows: Drawn(Between(40, 1950.0, 2020.0), |x, z| {
            80.0 / (1.0 + (-0.6 * (x[0] - 2004.0)).exp()) + 5.0 + 3.0 * z
        }),
        truth: &[
            ("mean.a", 80.0),
            ("mean.k", 0.6),
            ("mean.centre", 2004.0),
            ("mean.c", 5.0),
        ],
        best: -92.04,
        ..CASE
    },
    // The ceiling is a large height that does not enter linearly.
    Case {
        name: "logistic growth",
        model: "mean(top/(1 + (top/first - 1)*exp(-r*x)))",
        rows: Drawn(Even(30), |x, z| {
            4e6 / (1.0 + 99.0 * (-0.9 * x[0]).exp()) + 5e4 * z
        }),
        truth: &[
            ("mean.top", 4000000.0),
            ("mean.first", 40000.0),
            ("mean.r", 0.9),
        ],
        best: -362.02,
        ..CASE
    },
    // Even rows give the sine aliases that fit exactly as well.
    Case {
        name: "damped sine",
        model: "mean(a*exp(-x/tau)*sin(w*x + phase))",
        rows: Drawn(Even(60), |x, z| {
            3.0 * (-x[0] / 4.0).exp() * (7.0 * x[0] + 1.0).sin() + 0.2 * z
        }),
        truth: &[
            ("mean.a", 3.0),
            ("mean.tau", 4.0),
            ("mean.w", 7.0),
            ("mean.phase", 1.0),
        ],
        identifies: Some("mean.w"),
        best: 14.50,
        ..CASE
    },
    // Two narrow minima have to be hit together.
    Case {
        name: "two sines",
        model: "mean(a*sin(2*pi*x/p + f) + b*sin(2*pi*x/q + g))",
        rows: Drawn(Random(60), |x, z| {
            wave(x[0] + 0.1, 0.62) + 0.6 * wave(x[0] + 0.3, 1.7) + 0.2 * z
        }),
        truth: &[
            ("mean.a", 1.0),
            ("mean.p", 0.62),
            ("mean.f", 1.01),
            ("mean.b", 0.6),
            ("mean.q", 1.7),
            ("mean.g", 1.11),
        ],
        best: 10.11,
        ..CASE
    },
    // The amplitude and the energy trade off over many decades.
    Case {
        name: "Arrhenius",
        model: "mean(a*exp(-energy/x))",
        rows: Drawn(Between(25, 300.0, 360.0), |x, z| {
            1e9 * (-6000.0 / x[0]).exp() + 0.5 * z
        }),
        truth: &[("mean.a", 1000000000.0), ("mean.energy", 6000.0)],
        best: -11.87,
        ..CASE
    },
    // Most guesses put a pole among the rows.
    Case {
        name: "rational",
        model: "mean((a + b*x + c*x^2)/(1 + d*x + e*x^2))",
        rows: Drawn(Between(50, 0.0, 1000.0), |x, z| {
            (1.0 + 0.01 * x[0] + 2e-5 * x[0] * x[0]) / (1.0 - 4e-3 * x[0] + 6e-6 * x[0] * x[0])
                + 0.3 * z
        }),
        truth: &[
            ("mean.a", 1.0),
            ("mean.b", 0.01),
            ("mean.c", 2e-05),
            ("mean.d", -0.004),
            ("mean.e", 6e-06),
        ],
        best: -5.40,
        ..CASE
    },
    // An exponent beside a concentration in small units.
    Case {
        name: "dose and response",
        model: "mean(c + a/(1 + (x/half)^hill))",
        rows: Drawn(Between(30, 1e-8, 1e-6), |x, z| {
            10.0 + 90.0 / (1.0 + (x[0] / 2e-7).powf(2.5)) + 3.0 * z
        }),
        truth: &[
            ("mean.c", 10.0),
            ("mean.a", 90.0),
            ("mean.half", 2e-07),
            ("mean.hill", 2.5),
        ],
        best: -69.25,
        ..CASE
    },
    // The starts are poor, but say which term is the fast one.
    Case {
        name: "written starts",
        model: "mean(a*exp(-k*x) + b*exp(-r*x), a~10, k~1, b~1, r~0.7)",
        rows: Drawn(Even(40), |x, z| {
            2.0 * (-3.0 * x[0]).exp() + 4.0 * (-0.3 * x[0]).exp() + 0.02 * z
        }),
        truth: &[
            ("mean.a", 2.0),
            ("mean.k", 3.0),
            ("mean.b", 4.0),
            ("mean.r", 0.3),
        ],
        identifies: Some("mean.k"),
        best: 106.34,
        ..CASE
    },
    // Least squares ignores the correlation that the kernel then models.
    Case {
        name: "formula and kernel",
        model: "mean(a*exp(-x/tau)) + rbf",
        rows: Drawn(Random(50), |x, z| {
            8.0 * (-x[0] / 1.5).exp() + 0.5 * (2.5 * x[0]).sin() + 0.1 * z
        }),
        truth: &[("mean.a", 8.0), ("mean.tau", 1.5)],
        best: 25.84,
        ..CASE
    },
    // The energy is in joules.
    Case {
        name: "tiny constant",
        model: "mean(a*exp(-energy/(1.380649e-23*x)))",
        rows: Drawn(Between(25, 280.0, 400.0), |x, z| {
            1e7 * (-8e-20 / (1.380649e-23 * x[0])).exp() + 0.05 * z
        }),
        truth: &[("mean.a", 10000000.0), ("mean.energy", 8e-20)],
        identifies: Some("mean.energy"),
        best: 44.87,
        ..CASE
    },
    // A mass and a speed, 39 decades apart, and neither enters linearly.
    Case {
        name: "tiny and huge constants",
        model: "mean(sqrt((mass*9e16)^2 + (c*x)^2)) + noise(sd~1e-16..1e-13)",
        rows: Drawn(Between(30, 0.0, 1e-21), |x, z| {
            (9.1e-31 * 9e16_f64).hypot(3e8 * x[0]) + 3e-15 * z
        }),
        truth: &[("mean.mass", 9.1e-31), ("mean.c", 300000000.0)],
        identifies: Some("mean.mass"),
        best: 966.49,
        ..CASE
    },
    // Every whole period gives the same curve, and only an epoch amid the rows has a small error.
    Case {
        name: "epoch",
        model: "mean(a*sin(2*pi*(x - t0)/period) + c)",
        rows: Drawn(Between(80, 2_459_000.0, 2_459_060.0), |x, z| {
            wave(x[0] - 2_459_031.0, 5.37) + 10.0 + 0.1 * z
        }),
        truth: &[
            ("mean.a", 1.0),
            ("mean.t0", 2459031.0),
            ("mean.period", 5.37),
            ("mean.c", 10.0),
        ],
        identifies: Some("mean.t0"),
        best: 74.61,
        ..CASE
    },
    // No gradient leads to a step.
    Case {
        name: "steps on a slope",
        model: "mean(a + m*x + b*step(x - first) + c*step(x - second))",
        rows: Drawn(Random(200), |x, z| {
            0.1 * x[0] + step(x[0], 3.1) - 0.6 * step(x[0], 7.5) + 0.2 * z
        }),
        truth: &[
            ("mean.a", 0.01),
            ("mean.m", 0.1),
            ("mean.b", 1.0),
            ("mean.first", 3.1),
            ("mean.c", -0.6),
            ("mean.second", 7.5),
        ],
        best: 80.10,
        ..CASE
    },
    // Each gap between the rows has a minimum of its own.
    Case {
        name: "two kinks",
        model: "mean(a + m*x + b*abs(x - first) + c*abs(x - second))",
        rows: Drawn(Even(31), |x, z| {
            (x[0] - 3.0).abs() - 0.7 * (x[0] - 6.0).abs() + 0.4 * z
        }),
        truth: &[
            ("mean.a", 0.01),
            ("mean.m", 0.01),
            ("mean.b", 1.0),
            ("mean.first", 3.0),
            ("mean.c", -0.7),
            ("mean.second", 6.0),
        ],
        best: -7.62,
        ..CASE
    },
];
