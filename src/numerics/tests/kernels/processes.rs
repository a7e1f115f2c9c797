//! Two families that the program does not have, written as any new one would be. No other file knows of them.

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::sde::{
    Dynamics, Form, Markov, Parameters, Process, Real, StateSpace, Step,
};
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};
use std::f64::consts::TAU;

/// Brownian motion away from an origin, in both directions: k = sd² min(|s|, |t|) if s and t are on one side of it.
#[derive(Debug)]
pub struct Brownian;

static BROWNIAN: Signature = Signature {
    names: &["brownian"],
    summary: "a random walk",
    about: "A random walk that never returns to a mean.",
    example: "brownian",
    params: &[
        SD,
        Descriptor::one("origin", Role::Origin, "The x at which the walk is zero."),
    ],
};

impl Declared for Brownian {
    fn signature(&self) -> &Signature {
        &BROWNIAN
    }
}

impl Family for Brownian {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let origin = term.param("origin");
        let offsets = || {
            pairs
                .along(term.inputs[0])
                .map(|(a, b)| (a - origin.value, b - origin.value))
        };
        for (k, (s, t)) in out.iter_mut().zip(offsets()) {
            *k = variance * 0.5 * (s.abs() + t.abs() - (s - t).abs());
        }
        derivatives.of_scale(term.param("sd"), out);
        if let Some(derivative) = derivatives.of(origin) {
            for (entry, (s, t)) in derivative.iter_mut().zip(offsets()) {
                *entry = -variance * 0.5 * (s.signum() + t.signum()) * origin.rate();
            }
        }
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Finite(0)
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }
}

impl<T: Real> Markov<T> for Brownian {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of(Walk::new(params))
    }
}

/// Before the origin it is a bridge that ends there at zero.
pub struct Walk<T> {
    sd: T,
    origin: T,
}

impl<T: Real> Walk<T> {
    pub fn new(params: &Parameters<T>) -> Self {
        Self {
            sd: params.get("sd"),
            origin: params.get("origin"),
        }
    }

    fn offset(&self, x: f64) -> T {
        T::from(x) - self.origin
    }
}

impl<T: Real> Process<T, 1> for Walk<T> {
    const DYNAMICS: Dynamics = Dynamics::Nonstationary;

    fn observation(&self, _: f64) -> [T; 1] {
        [self.sd]
    }

    fn covariance(&self, x: f64) -> [[T; 1]; 1] {
        let t = self.offset(x);
        [[t * t.value().signum()]]
    }

    fn transition(&self, step: Step) -> [[T; 1]; 1] {
        let origin = self.origin.value();
        if step.from >= origin {
            [[T::ONE]]
        } else if step.to >= origin {
            [[T::ZERO]]
        } else {
            [[self.offset(step.to) * self.offset(step.from).recip()]]
        }
    }

    fn process_noise(&self, step: Step) -> [[T; 1]; 1] {
        if (step.from..=step.to).contains(&self.origin.value()) {
            return self.covariance(step.to);
        }
        let [[a]] = self.transition(step);
        [[a * step.length()]]
    }
}

/// A pure tone: k = sd² cos(2π (x − x′)/period).
#[derive(Debug)]
pub struct Cosine;

static COSINE: Signature = Signature {
    names: &["cosine"],
    summary: "a pure tone",
    about: "A sine wave of unknown size and phase.",
    example: "cosine",
    params: &[
        Descriptor::one("period", Role::Period, "The length of one cycle."),
        SD,
    ],
};

impl Declared for Cosine {
    fn signature(&self) -> &Signature {
        &COSINE
    }
}

impl Family for Cosine {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let frequency = TAU / term.value("period");
        let angles = || {
            pairs
                .along(term.inputs[0])
                .map(|(a, b)| frequency * (a - b))
        };
        for (k, angle) in out.iter_mut().zip(angles()) {
            *k = variance * angle.cos();
        }
        if let Some(derivative) = derivatives.of(term.param("period")) {
            for (entry, angle) in derivative.iter_mut().zip(angles()) {
                *entry = variance * angle * angle.sin();
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn is_stationary(&self) -> bool {
        true
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }
}

impl<T: Real> Markov<T> for Cosine {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of(Rotation {
            sd: params.get("sd"),
            frequency: params.get("period").recip() * TAU,
        })
    }
}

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
        let angle = self.frequency * step.length();
        let (sin, cos) = angle.value().sin_cos();
        let sine = angle.chain(sin, cos);
        let cosine = angle.chain(cos, -sin);
        [[cosine, -sine], [sine, cosine]]
    }
}
