//! A slope that persists, then fades: the integral from an origin of a `matern12` process, which is the integrated
//! Ornstein–Uhlenbeck process. With s, t ≥ 0 measured from the origin, and L the length:
//!
//! ```text
//! k = sd² L² (2 min(s, t)/L + e^(−s/L) + e^(−t/L) − e^(−|s − t|/L) − 1)
//! ```
//!
//! That form cancels where L is long. In terms of the [`Integral`] over a distance, it is a sum of positive terms:
//!
//! ```text
//! k/sd² = V(min(|s|, |t|)) + c(min(|s|, |t|)) c(|s − t|)   on one side of the origin
//! k/sd² = −c(|s|) c(|t|)                                   on opposite sides, which share the slope at the origin
//! ```

mod integral;
mod process;

use super::brownian::ORIGIN;
use crate::numerics::kernel::block::{BLOCK, Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::sde::{Form, Markov, Parameters, Real, StateSpace};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::vectorised;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};
use integral::Integral;
use process::TrendProcess;

#[derive(Debug)]
pub struct Trend;

static SIGNATURE: Signature = Signature {
    names: &["trend"],
    summary: "a slope that persists",
    about: "A curve whose slope persists, then fades; it never returns to a mean.",
    example: "trend",
    params: &[
        Descriptor::one(
            "length",
            Role::Length,
            "How far x must move before the slope can change much.",
        ),
        Descriptor::one("sd", Role::Scale, "The typical size of the slope."),
        ORIGIN,
    ],
};

impl Declared for Trend {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 25, "trend").on_axis().once(),
    Offer::new(Use::Compare, 70, "trend").on_axis(),
];

impl Family for Trend {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let rate = term.value("length").recip();
        let origin = term.value("origin");
        let mut by_length = [0.0; BLOCK];
        vectorised! {
            let entries = out.iter_mut().zip(&mut by_length);
            for ((k, by_length), (a, b)) in entries.zip(pairs.along(term.inputs[0])) {
                let unit = UnitCovariance::between(a, b, origin, rate);
                *k = variance * unit.value;
                *by_length = variance * unit.by_log_length;
            }
        }
        if let Some(derivative) = derivatives.of(term.param("length")) {
            derivative.copy_from_slice(&by_length[..out.len()]);
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    /// With c taken as an odd function, the slope at s and the curve at t have the covariance c(s) − c(s − t).
    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let rate = term.value("length").recip();
        let origin = term.value("origin");
        let left = ends.left(term.inputs[0]);
        let right = ends.right(term.inputs[0]);
        let carry = |offset: f64| Integral::over(offset.abs(), rate).carry.copysign(offset);
        let gap = left.value - right.value;
        let unit = Jet {
            value: UnitCovariance::between(left.value, right.value, origin, rate).value,
            by_a: left.by_a * (carry(left.value - origin) - carry(gap)),
            by_b: right.by_b * (carry(right.value - origin) + carry(gap)),
            by_both: left.by_a * right.by_b * Integral::over(gap.abs(), rate).decay,
        };
        Some(unit * term.value("sd").powi(2))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Finite(1)
    }

    fn is_pinned(&self) -> bool {
        true
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        let inputs = words.inputs_of(term);
        let length = words.distance(term.inputs[0], term.value("length"));
        format!("a trend{inputs} whose slope persists for {length}")
    }
}

/// k where sd = 1.
struct UnitCovariance {
    value: f64,
    by_log_length: f64,
}

impl UnitCovariance {
    /// The origin and the two ends cut out two adjoining stretches. With both ends on one side, the first stretch is
    /// part of both integrals. Otherwise each integral has one, and they run in opposite directions.
    #[inline(always)]
    fn between(a: f64, b: f64, origin: f64, rate: f64) -> Self {
        let s = a - origin;
        let t = b - origin;
        let is_one_side = (s < 0.0) == (t < 0.0);
        let farther = s.abs().max(t.abs());
        let first = Integral::over(s.abs().min(t.abs()), rate);
        let second = Integral::over(if is_one_side { (a - b).abs() } else { farther }, rate);
        let shared = if is_one_side { 1.0 } else { 0.0 };
        let sign = if is_one_side { 1.0 } else { -1.0 };
        let crossed_by_log_length =
            first.carry_by_log_length() * second.carry + first.carry * second.carry_by_log_length();
        Self {
            value: shared * first.variance + sign * first.carry * second.carry,
            by_log_length: shared * first.variance_by_log_length() + sign * crossed_by_log_length,
        }
    }
}

impl<T: Real> Markov<T> for Trend {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of(TrendProcess {
            sd: params.get("sd"),
            rate: params.get("length").recip(),
            origin: params.get("origin").value(),
        })
    }
}
