//! The scatter of readings about the curve.

use super::term::{Family, Form, Term};
use crate::numerics::data::Points;
use crate::numerics::math::column;
use crate::numerics::param::{Arity, Descriptor, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoiseKind {
    Gaussian,
    Student,
    Varying,
    Uniform,
}

const SD: Descriptor = Descriptor::one(
    "sd",
    Role::Noise,
    "How far a reading typically falls from the curve.",
);

pub static GAUSSIAN: Family = Family {
    names: &["noise", "white"],
    summary: "Gaussian scatter",
    about: "Independent Gaussian scatter of one size; noise(0) makes the curve pass through every point.",
    example: "noise",
    params: &[SD],
    form: Form::Noise(NoiseKind::Gaussian),
};

pub static STUDENT: Family = Family {
    names: &["student"],
    summary: "scatter with outliers",
    about: "Scatter with heavy tails, so that outliers barely pull the curve.",
    example: "student",
    params: &[
        SD,
        Descriptor::one(
            "dof",
            Role::Dof,
            "Near 2 expects wild outliers; above 30 is nearly Gaussian.",
        ),
    ],
    form: Form::Noise(NoiseKind::Student),
};

pub static VARYING: Family = Family {
    names: &["varying"],
    summary: "scatter that changes with x",
    about: "Gaussian scatter whose size changes smoothly along one input.",
    example: "varying",
    params: &[
        Descriptor::one(
            "knots",
            Role::Count {
                default: 6,
                least: 2,
                most: 50,
            },
            "At how many places the size is set.",
        ),
        Descriptor {
            arity: Arity::PerKnot,
            about: "The size of the scatter around this knot.",
            ..SD
        },
        Descriptor::one(
            "from",
            Role::GivenPlace(|extent| extent.min),
            "The place of the first knot.",
        ),
        Descriptor::one(
            "to",
            Role::GivenPlace(|extent| extent.max),
            "The place of the last knot.",
        ),
    ],
    form: Form::Noise(NoiseKind::Varying),
};

pub static UNIFORM: Family = Family {
    names: &["uniform"],
    summary: "scatter within a hard limit",
    about: "Scatter spread evenly within a limit; curves drawn from the prior are kept if they pass every point.",
    example: "uniform(0.2)",
    params: &[Descriptor::one(
        "limit",
        Role::Noise,
        "No reading lies farther than this from the curve.",
    )],
    form: Form::Noise(NoiseKind::Uniform),
};

pub fn kind(term: &Term) -> Option<NoiseKind> {
    if let Form::Noise(kind) = term.family.form {
        Some(kind)
    } else {
        None
    }
}

/// The variance of a reading at each point.
pub fn variances(term: &Term, x: &Points) -> Vec<f64> {
    match kind(term) {
        Some(NoiseKind::Varying) => {
            let logs: Vec<f64> = term
                .all("sd")
                .iter()
                .map(|sd| sd.value.max(1e-150).ln())
                .collect();
            let at = |x: &f64| {
                (2.0 * knot_shares(term, *x)
                    .iter()
                    .map(|(knot, share)| share * logs[*knot])
                    .sum::<f64>())
                .exp()
            };
            column(x, term.inputs[0]).iter().map(at).collect()
        }
        Some(NoiseKind::Uniform) => vec![term.value("limit").powi(2) / 3.0; x.nrows()],
        _ => vec![term.value("sd").powi(2); x.nrows()],
    }
}

/// The derivatives of [`variances`] with respect to the log of each learned sd.
pub fn variance_slopes(term: &Term, x: &Points, variances: &[f64]) -> Vec<Vec<f64>> {
    let share = |knot: usize, x: f64| match kind(term) {
        Some(NoiseKind::Varying) => knot_shares(term, x)
            .iter()
            .filter(|near| near.0 == knot)
            .map(|near| near.1)
            .sum(),
        _ => 1.0,
    };
    let slope = |knot| {
        column(x, term.inputs[0])
            .iter()
            .zip(variances)
            .map(|(x, v)| 2.0 * v * share(knot, *x))
            .collect()
    };
    term.all("sd")
        .iter()
        .enumerate()
        .filter(|(_, sd)| sd.learned)
        .map(|(knot, _)| slope(knot))
        .collect()
}

/// log sd is a quadratic B-spline of the knots' logs, level beyond the ends.
fn knot_shares(term: &Term, x: f64) -> [(usize, f64); 3] {
    let (last, from, to) = (
        term.value("knots") - 1.0,
        term.value("from"),
        term.value("to"),
    );
    let place = if to == from {
        0.0
    } else {
        ((x - from) / (to - from) * last).clamp(-0.5, last + 0.5)
    };
    let (nearest, t) = (place.round(), place - place.round());
    let knot = |offset: f64| (nearest + offset).clamp(0.0, last) as usize;
    [
        (knot(-1.0), 0.5 * (0.5 - t).powi(2)),
        (knot(0.0), 0.75 - t * t),
        (knot(1.0), 0.5 * (0.5 + t).powi(2)),
    ]
}
