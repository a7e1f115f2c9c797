//! A change from kernel A to kernel B: k = (1 − s)(1 − s′) A + s s′ B, with s = 1/(1 + exp(−(x − at)/width)).
//!
//! Lloyd et al. (2014), "Automatic construction and natural-language description of nonparametric regression models".

use crate::numerics::kernel::block::{BLOCK, Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, Side, SideCovariance, Smoothness, Switch, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::{exp, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Changepoint;

static SIGNATURE: Signature = Signature {
    names: &["changepoint"],
    summary: "one term, then another",
    about: "One behaviour before a point and an unrelated one after it.",
    example: "changepoint(rbf, rbf)",
    params: &[
        Descriptor::one("at", Role::Place, "Where the change is half done."),
        Descriptor::one("width", Role::Width, "How gradual the change is."),
    ],
};

impl Declared for Changepoint {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }
}

const OFFERS: &[Offer] = &[Offer::new(Use::Addend, 60, "changepoint(const, const)").on_axis()];

impl Family for Changepoint {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        self.blend(term, pairs, &|_, side, _| side.fill(1.0), out, derivatives);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        Some(self.blend_jets(term, ends, 1.0.into(), 1.0.into()))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    /// The poles of s at ±iπ width make its power spectrum fall as exp(−2π frequency × width).
    fn bandwidth(&self, term: &Term) -> f64 {
        6.0 / term.value("width")
    }

    fn switch(&self) -> Option<&dyn Switch> {
        Some(self)
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        let location = words.location(term.inputs[0], term.value("at"));
        format!("a change at {location}")
    }
}

impl Switch for Changepoint {
    /// Each side has the gate g = σ(z) σ(z′), with z = ±(x − at)/width, and d log σ(z) = (1 − σ(z)) dz.
    fn blend(
        &self,
        term: &Term,
        pairs: &Pairs,
        sides: &SideCovariance,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let at = term.param("at");
        let at_rate = at.rate();
        let width = term.param("width");
        // The term's own derivatives come first in the order, but need both sides' values.
        let at_lane = derivatives.reserve(at);
        let width_lane = derivatives.reserve(width);
        let mut by_at = [0.0; BLOCK];
        let mut by_width = [0.0; BLOCK];
        let mut values = [0.0; BLOCK];
        let mut gates = [0.0; BLOCK];
        let count = out.len();
        out.fill(0.0);
        for (side, sign) in [(Side::Before, -1.0), (Side::After, 1.0)] {
            let first_of_side = derivatives.used();
            sides(side, &mut values[..count], derivatives);
            let rate = sign / width.value;
            vectorised! {
                let sums = out.iter_mut().zip(by_at.iter_mut().zip(&mut by_width));
                let of_side = gates.iter_mut().zip(&values).zip(pairs.along(term.inputs[0]));
                for ((k, (by_at, by_width)), ((gate, value), (a, b))) in sums.zip(of_side) {
                    let z_a = (a - at.value) * rate;
                    let z_b = (b - at.value) * rate;
                    let s_a = logistic(z_a);
                    let s_b = logistic(z_b);
                    *gate = s_a * s_b;
                    let gated = *gate * value;
                    *k += gated;
                    *by_at -= gated * (2.0 - s_a - s_b) * rate * at_rate;
                    *by_width -= gated * ((1.0 - s_a) * z_a + (1.0 - s_b) * z_b);
                }
            }
            derivatives.multiply(first_of_side..derivatives.used(), &gates);
        }
        for (lane, derivative) in [(at_lane, &by_at), (width_lane, &by_width)] {
            if let Some(lane) = lane {
                derivatives.lane(lane).copy_from_slice(&derivative[..count]);
            }
        }
    }

    /// σ′ = σ(z) σ(−z), and σ″ = σ′ (1 − 2σ).
    fn blend_jets(&self, term: &Term, ends: &Ends, before: Jet, after: Jet) -> Jet {
        let opening = |x: Jet, sign: f64| {
            let z = (x - term.value("at")) * (sign / term.value("width"));
            let value = logistic(z.value);
            let first = value * logistic(-z.value);
            z.through(value, first, first * (1.0 - 2.0 * value))
        };
        let input = term.inputs[0];
        let gate = |sign: f64| opening(ends.left(input), sign) * opening(ends.right(input), sign);
        gate(-1.0) * before + gate(1.0) * after
    }
}

/// σ(z) = 1/(1 + exp(−z)), in a form that cannot overflow.
#[inline(always)]
fn logistic(z: f64) -> f64 {
    let tail = exp(-z.abs());
    let numerator = if z < 0.0 { tail } else { 1.0 };
    numerator / (1.0 + tail)
}
