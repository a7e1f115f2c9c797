//! The built-in examples, opened as `@NAME`.

use crate::error::{Error, Result};
use crate::text::nearest;

#[derive(Debug)]
pub struct Example {
    pub name: &'static str,
    /// One line.
    pub about: &'static str,
    pub credit: &'static str,
    pub csv: &'static str,
    pub preset: Preset,
}

/// What an example opens with, where the user gives nothing else.
#[derive(Debug)]
pub struct Preset {
    pub x: &'static [&'static str],
    pub y: Option<&'static str>,
    pub error_bars: Option<&'static str>,
    pub group: Option<&'static str>,
    pub model: Option<&'static str>,
    pub method: Option<Method>,
    /// The models to compare.
    pub compare: &'static [&'static str],
    /// Models for the head of the menu, each after its name there.
    pub offers: &'static [(&'static str, &'static str)],
}

/// A way of fitting that an example may ask for, in place of the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    LeastSquares,
}

const DEFAULTS: Preset = Preset {
    x: &[],
    y: None,
    error_bars: None,
    group: None,
    model: None,
    method: None,
    compare: &[],
    offers: &[],
};
const SYNTHETIC: &str = "Synthetic, made for krige";

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "wave",
        about: "A noisy wave with a gap, where the bands widen",
        credit: SYNTHETIC,
        csv: include_str!("../../data/wave.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "co2",
        about: "Weekly carbon dioxide at Mauna Loa, 1958–2001: a trend and a yearly cycle",
        credit: "Keeling and Whorf (2004), Scripps Institution of Oceanography; public domain",
        csv: include_str!("../../data/co2.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "nile",
        about: "The Nile's yearly flow at Aswan, 1871–1970, which drops near 1898",
        credit: "Cobb (1978); public domain",
        csv: include_str!("../../data/nile.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "sunspots",
        about: "Yearly sunspot numbers, 1700–2008: a cycle that never quite repeats",
        credit: "NOAA National Geophysical Data Center; public domain",
        csv: include_str!("../../data/sunspots.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "engel",
        about: "Food spending against income in 235 Belgian households: scatter that grows",
        credit: "Koenker and Bassett (1982); public domain",
        csv: include_str!("../../data/engel.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "stackloss",
        about: "Ammonia lost by a chemical plant: three inputs and a few outliers",
        credit: "Brownlee (1965); public domain",
        csv: include_str!("../../data/stackloss.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "seventeen",
        about: "Seventeen points and polynomials of degree 0 to 17: watch overfitting set in",
        credit: SYNTHETIC,
        csv: include_str!("../../data/seventeen.csv"),
        preset: Preset {
            model: Some("poly(3)"),
            method: Some(Method::LeastSquares),
            compare: &["poly(0..17)"],
            offers: &[("unit weights", "mean(0) + poly(17, sd=1, origin=0, unit=1)")],
            ..DEFAULTS
        },
    },
    Example {
        name: "three-points",
        about: "Three points, uniform noise and three models: Bayes' rule by counting",
        credit: SYNTHETIC,
        csv: include_str!("../../data/three-points.csv"),
        preset: Preset {
            model: Some("mean(0) + poly(1, sd=1, origin=0, unit=1) + uniform(0.2)"),
            compare: &["mean(0) + poly(0..2, sd=1, origin=0, unit=1) + uniform(0.2)"],
            ..DEFAULTS
        },
    },
    Example {
        name: "ten-points",
        about: "Ten exact points, for draws from each kernel before and after the data",
        credit: SYNTHETIC,
        csv: include_str!("../../data/ten-points.csv"),
        preset: Preset {
            model: Some("mean(0) + rbf + noise(0)"),
            compare: &[
                "mean(0) + rbf + noise(0)",
                "mean(0) + matern52 + noise(0)",
                "mean(0) + matern32 + noise(0)",
                "mean(0) + matern12 + noise(0)",
            ],
            ..DEFAULTS
        },
    },
    Example {
        name: "two-optima",
        about: "Signal or noise? The evidence has a peak for each",
        credit: SYNTHETIC,
        csv: include_str!("../../data/two-optima.csv"),
        preset: Preset {
            model: Some("mean(0) + rbf"),
            ..DEFAULTS
        },
    },
    Example {
        name: "decay",
        about: "Counts with error bars, and a formula for their decay",
        credit: SYNTHETIC,
        csv: include_str!("../../data/decay.csv"),
        preset: Preset {
            x: &["t_s"],
            y: Some("counts"),
            error_bars: Some("err"),
            model: Some("mean(a*exp(-t_s/tau) + c)"),
            ..DEFAULTS
        },
    },
    Example {
        name: "calibration",
        about: "A calibration curve, to read a concentration back from a signal",
        credit: SYNTHETIC,
        csv: include_str!("../../data/calibration.csv"),
        preset: Preset {
            model: Some("poly(2)"),
            method: Some(Method::LeastSquares),
            ..DEFAULTS
        },
    },
    Example {
        name: "outliers",
        about: "A smooth curve with a few wild readings, for heavy-tailed noise",
        credit: SYNTHETIC,
        csv: include_str!("../../data/outliers.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "step",
        about: "A curve with a sudden jump, for a changepoint",
        credit: SYNTHETIC,
        csv: include_str!("../../data/step.csv"),
        preset: DEFAULTS,
    },
    Example {
        name: "photons",
        about: "A glow that fades to a few counts: what is its lifetime?",
        credit: SYNTHETIC,
        csv: include_str!("../../data/photons.csv"),
        preset: Preset {
            model: Some("curve(a*exp(-x/tau) + c) + poisson"),
            compare: &[
                "curve(a*exp(-x/tau)) + poisson",
                "curve(a*exp(-x/tau) + c) + poisson",
                "curve(a*exp(-x/tau) + c) + negbin",
            ],
            ..DEFAULTS
        },
    },
    Example {
        name: "larvae",
        about: "Deaths among larvae at each dose: which dose kills half?",
        credit: SYNTHETIC,
        csv: include_str!("../../data/larvae.csv"),
        preset: Preset {
            x: &["dose"],
            y: Some("dead"),
            model: Some("mean(slope*ln(x/ld50), ld50~1..1000) + binomial(of=total)"),
            ..DEFAULTS
        },
    },
    Example {
        name: "enzyme",
        about: "An enzyme in two states: do they share a Km?",
        credit: SYNTHETIC,
        csv: include_str!("../../data/enzyme.csv"),
        preset: Preset {
            x: &["conc"],
            y: Some("rate"),
            group: Some("state"),
            model: Some("curve(vmax*x/(km + x), each=[vmax])"),
            compare: &[
                "curve(vmax*x/(km + x))",
                "curve(vmax*x/(km + x), each=[vmax])",
                "curve(vmax*x/(km + x), each=[vmax, km])",
            ],
            ..DEFAULTS
        },
    },
    Example {
        name: "plate",
        about: "Growth in 24 wells, one to a column: fit them together or each by itself",
        credit: SYNTHETIC,
        csv: include_str!("../../data/plate.csv"),
        preset: Preset {
            x: &["hours"],
            y: Some("A1..D6"),
            group: Some("column"),
            model: Some("curve(top/(1 + exp(-rate*(x - lag))), vary=[top, rate, lag])"),
            ..DEFAULTS
        },
    },
];

/// The example with this name, written with or without its `@`.
pub fn find(name: &str) -> Option<&'static Example> {
    let name = name.strip_prefix('@').unwrap_or(name).replace('_', "-");
    EXAMPLES
        .iter()
        .find(|example| example.name.eq_ignore_ascii_case(&name))
}

pub(super) fn require(name: &str) -> Result<&'static Example> {
    if let Some(example) = find(name) {
        return Ok(example);
    }
    let names: Vec<&str> = EXAMPLES.iter().map(|example| example.name).collect();
    let hint = match nearest(name, names.iter().copied()) {
        Some(near) => format!(" Did you mean @{near}?"),
        None => String::new(),
    };
    Err(Error::usage(format!(
        "there is no example @{name}.{hint} The examples are @{}",
        names.join(", @")
    )))
}
