//! The periodic kernel: k = sd² exp(−2 S/length²), with S = Σᵢ sin²(π (xᵢ − x′ᵢ)/periodᵢ).
//!
//! Rasmussen and Williams, eq. 4.31, after MacKay.

mod harmonics;

use crate::numerics::kernel::block::{BLOCK, Derivatives, Lane, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::sde::{Form, Markov, Parameters, Real, StateSpace};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::{exp, folded_cos_pi, folded_sin_pi, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};
use harmonics::Harmonics;
use std::f64::consts::{PI, TAU};

#[derive(Debug)]
pub struct Periodic;

static SIGNATURE: Signature = Signature {
    names: &["periodic"],
    summary: "repeats exactly",
    about: "A shape that repeats exactly; multiply it by rbf to let the shape drift.",
    example: "periodic",
    params: &[
        Descriptor::per_input(
            "period",
            Role::Period,
            "The distance after which the shape repeats.",
        ),
        Descriptor::one(
            "length",
            Role::Shape {
                start: 1.0,
                low: 0.05,
                high: 30.0,
            },
            "Small values allow sharp detail within a cycle; large ones give a plain sine.",
        ),
        SD,
    ],
};

impl Declared for Periodic {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 30, "periodic").on_axis(),
    Offer::new(Use::Addend, 31, "periodic * matern12").on_axis(),
    Offer::new(Use::Addend, 32, "periodic * rbf").on_axis(),
    Offer::new(Use::Addend, 35, "periodic").on_each_input(),
    Offer::new(Use::Factor, 20, "periodic").on_axis(),
    Offer::new(Use::Compare, 50, "periodic"),
];

impl Family for Periodic {
    /// With sharpness = 2/length²: ∂k/∂ log length = 2 sharpness S k.
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let sharpness = 2.0 / term.value("length").powi(2);
        vectorised! {
            let sums = squared_sines(term, pairs);
            for (k, sum) in out.iter_mut().zip(&sums) {
                *k = variance * exp(-sharpness * sum);
            }
            period_derivatives(term, pairs, sharpness, out, derivatives);
            if let Some(derivative) = derivatives.of(term.param("length")) {
                for ((entry, k), sum) in derivative.iter_mut().zip(&*out).zip(&sums) {
                    *entry = 2.0 * sharpness * sum * k;
                }
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let squared_sine = |(k, &input): (usize, &usize)| {
            let angle = ends.difference(input) * (PI / term.value_along("period", k));
            angle.sin().pow(2)
        };
        let sum: Jet = term.inputs.iter().enumerate().map(squared_sine).sum();
        let sharpness = 2.0 / term.value("length").powi(2);
        Some((sum * -sharpness).exp() * term.value("sd").powi(2))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_stationary(&self) -> bool {
        true
    }

    /// The variances of the harmonics fall like a Gaussian of sd 1/length in their number, if that is large.
    /// Four harmonics more cover a long length.
    fn bandwidth(&self, term: &Term) -> f64 {
        TAU * (8.0 / term.value("length") + 4.0) / term.value("period")
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }

    fn offers(&self) -> &'static [Offer] {
        OFFERS
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        let input = term.inputs[0];
        let period = term.value("period");
        match words.recurring(input, period) {
            Some(recurring) => format!("{recurring} cycle"),
            None => format!("a cycle of {}", words.distance(input, period)),
        }
    }
}

impl<T: Real> Markov<T> for Periodic {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        let [period, length, sd] = ["period", "length", "sd"].map(|name| params.get(name));
        Form::of_block(Harmonics::new(period, length, sd, params.support.anchor))
    }
}

/// S for each pair.
#[inline(always)]
fn squared_sines(term: &Term, pairs: &Pairs) -> Lane {
    let mut sums = [0.0; BLOCK];
    for (period, governed) in term.governing("period") {
        let frequency = period.value.recip();
        for &input in &term.inputs[governed] {
            for (sum, (a, b)) in sums.iter_mut().zip(pairs.along(input)) {
                let sine = folded_sin_pi((a - b) * frequency);
                *sum += sine * sine;
            }
        }
    }
    sums
}

/// With c = (x − x′)/period: ∂k/∂ log period = 2π sharpness k c sin(πc) cos(πc).
#[inline(always)]
fn period_derivatives(
    term: &Term,
    pairs: &Pairs,
    sharpness: f64,
    covariances: &[f64],
    derivatives: &mut Derivatives,
) {
    for (period, governed) in term.governing("period") {
        let Some(derivative) = derivatives.of(period) else {
            continue;
        };
        let frequency = period.value.recip();
        for &input in &term.inputs[governed] {
            let entries = derivative.iter_mut().zip(covariances);
            for ((entry, k), (a, b)) in entries.zip(pairs.along(input)) {
                let cycles = (a - b) * frequency;
                let sine = folded_sin_pi(cycles);
                let cosine = folded_cos_pi(cycles);
                *entry += k * (TAU * sharpness) * cycles * sine * cosine;
            }
        }
    }
}
