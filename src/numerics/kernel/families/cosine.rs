//! A pure tone of unknown size and phase: k = sd² cos(2π (x − x′)/period).
//!
//! Times `matern12` it is a damped oscillation, and times `rbf` a line of the spectral mixture of Wilson and Adams (2013).

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::sde::{
    Dynamics, Form, Markov, Parameters, Process, Real, StateSpace, Step,
};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::{sin_cos_turns, vectorised};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};
use std::f64::consts::TAU;

#[derive(Debug)]
pub struct Cosine;

static SIGNATURE: Signature = Signature {
    names: &["cosine"],
    summary: "a pure tone",
    about: "A sine wave of unknown size and phase; multiply it by matern12 for a damped oscillation.",
    example: "cosine",
    params: &[
        Descriptor::one("period", Role::Period, "The length of one cycle."),
        SD,
    ],
};

impl Declared for Cosine {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 38, "cosine * matern12").on_axis(),
    Offer::new(Use::Compare, 80, "cosine * matern12").on_axis(),
];

impl Family for Cosine {
    /// With c = (x − x′)/period: ∂k/∂ log period = 2π sd² c sin(2πc).
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let frequency = term.value("period").recip();
        let input = term.inputs[0];
        vectorised! {
            for (k, (a, b)) in out.iter_mut().zip(pairs.along(input)) {
                let (_, cosine) = sin_cos_turns((a - b) * frequency);
                *k = variance * cosine;
            }
            if let Some(derivative) = derivatives.of(term.param("period")) {
                for (entry, (a, b)) in derivative.iter_mut().zip(pairs.along(input)) {
                    let cycles = (a - b) * frequency;
                    let (sine, _) = sin_cos_turns(cycles);
                    *entry = TAU * variance * cycles * sine;
                }
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let angle = ends.difference(term.inputs[0]) * (TAU / term.value("period"));
        let (sine, cosine) = angle.value.sin_cos();
        Some(angle.through(cosine, -sine, -cosine) * term.value("sd").powi(2))
    }

    /// The other factors only damp the tone.
    fn scales_products(&self) -> bool {
        true
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_stationary(&self) -> bool {
        true
    }

    /// Twice its frequency: interpolation that just resolves a bandwidth fails for a variance that lies all at its edge.
    fn bandwidth(&self, term: &Term) -> f64 {
        2.0 * TAU / term.value("period")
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
            Some(recurring) => format!("{recurring} sine wave"),
            None => format!("a sine wave of period {}", words.distance(input, period)),
        }
    }
}

impl<T: Real> Markov<T> for Cosine {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of(Rotation {
            sd: params.get("sd"),
            frequency: params.get("period").recip(),
        })
    }
}

/// The state is a point that turns about zero, once in each period.
struct Rotation<T> {
    sd: T,
    frequency: T,
}

impl<T: Real> Process<T, 2> for Rotation<T> {
    const DYNAMICS: Dynamics = Dynamics::Stationary;

    fn observation(&self, _: f64) -> [T; 2] {
        [self.sd, T::ZERO]
    }

    fn covariance(&self, _: f64) -> [[T; 2]; 2] {
        [[T::ONE, T::ZERO], [T::ZERO, T::ONE]]
    }

    fn transition(&self, step: Step) -> [[T; 2]; 2] {
        let cycles = self.frequency * step.length();
        let (sin, cos) = sin_cos_turns(cycles.value());
        let sine = cycles.chain(sin, TAU * cos);
        let cosine = cycles.chain(cos, -TAU * sin);
        [[cosine, -sine], [sine, cosine]]
    }
}
