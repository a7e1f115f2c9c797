//! y ~ N(f, s(x)²), with log s(x) = Σₖ Bₖ(x) log sdₖ.
//!
//! The Bₖ are uniform quadratic B-splines, one centred on each of the evenly spaced knots. Beyond the end knots s
//! levels off.

use super::counting::Departure;
use super::family::{Family, Likelihood, SD, Scatter};
use crate::numerics::data::Points;
use crate::numerics::math::column;
use crate::numerics::param::{Arity, Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Varying;

/// An sd of 0 counts as this, so that it has a logarithm.
const SMALLEST_SD: f64 = 1e-150;

const PARAMS: &[Descriptor] = &[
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
];

impl Declared for Varying {
    fn signature(&self) -> &Signature {
        &Signature {
            names: &["varying"],
            summary: "scatter that changes with x",
            about: "Gaussian scatter whose size changes smoothly along one input.",
            example: "varying",
            params: PARAMS,
        }
    }
}

impl Family for Varying {
    fn variances(&self, likelihood: &Likelihood, x: &Points) -> Vec<f64> {
        let spline = Spline::of(likelihood);
        let sds = likelihood.noise_sizes();
        let log_sds: Vec<f64> = sds.map(|sd| sd.value.max(SMALLEST_SD).ln()).collect();
        let variance = |&x: &f64| {
            let basis = spline.basis(x);
            let log_sd: f64 = basis.iter().map(|b| b.value * log_sds[b.knot]).sum();
            (2.0 * log_sd).exp()
        };
        let axis = column(x, likelihood.inputs[0]);
        axis.iter().map(variance).collect()
    }

    /// ∂s²/∂ log sdₖ = 2 s² Bₖ(x)
    fn variance_derivatives(&self, likelihood: &Likelihood, x: &Points) -> Vec<Vec<f64>> {
        let spline = Spline::of(likelihood);
        let variances = self.variances(likelihood, x);
        let mut by_knot = vec![vec![0.0; x.nrows()]; likelihood.noise_sizes().count()];
        for (row, &x) in column(x, likelihood.inputs[0]).iter().enumerate() {
            for basis in spline.basis(x) {
                by_knot[basis.knot][row] += 2.0 * variances[row] * basis.value;
            }
        }
        let knots = by_knot.into_iter().zip(likelihood.noise_sizes());
        let learned = knots.filter(|(_, sd)| sd.learned);
        learned.map(|(derivative, _)| derivative).collect()
    }

    fn describe(&self, _: &Likelihood, scatter: &Scatter) -> String {
        format!(
            "Readings scatter about the curve by {} to {}, depending on the place.",
            scatter.narrowest(),
            scatter.widest()
        )
    }

    fn expects(&self) -> Option<Departure> {
        Some(Departure::ChangingScatter)
    }
}

struct Spline {
    last_knot: f64,
    from: f64,
    to: f64,
}

/// Bₖ(x) for one knot k.
struct BasisValue {
    knot: usize,
    value: f64,
}

impl Spline {
    fn of(likelihood: &Likelihood) -> Self {
        Self {
            last_knot: likelihood.value("knots") - 1.0,
            from: likelihood.value("from"),
            to: likelihood.value("to"),
        }
    }

    /// The three B-splines that are not zero at x. One whose knot lies past an end counts for the end knot.
    fn basis(&self, x: f64) -> [BasisValue; 3] {
        let position = self.position(x);
        let nearest = position.round();
        let t = position - nearest;
        let at = |offset: f64, value: f64| BasisValue {
            knot: (nearest + offset).clamp(0.0, self.last_knot) as usize,
            value,
        };
        [
            at(-1.0, 0.5 * (0.5 - t).powi(2)),
            at(0.0, 0.75 - t * t),
            at(1.0, 0.5 * (0.5 + t).powi(2)),
        ]
    }

    /// x, counted in knots.
    fn position(&self, x: f64) -> f64 {
        if self.to == self.from {
            return 0.0;
        }
        let position = (x - self.from) / (self.to - self.from) * self.last_knot;
        position.clamp(-0.5, self.last_knot + 0.5)
    }
}
