//! Brownian motion away from an origin, in both directions. With s and t measured from there, k = sd² min(|s|, |t|) if
//! they are on one side of it, and otherwise 0.
//!
//! Rasmussen and Williams, section B.2.1.

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::family::{Family, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::sde::{
    Dynamics, Form, Markov, Parameters, Process, Real, StateSpace, Step,
};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::vector::vectorised;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Brownian;

pub const ORIGIN: Descriptor = Descriptor::one(
    "origin",
    Role::GivenPlace(|extent| extent.min),
    "The x at which this term is zero.",
);

static SIGNATURE: Signature = Signature {
    names: &["brownian"],
    summary: "random walk",
    about: "A random walk: it stays where it has got to, and never returns to a mean.",
    example: "brownian",
    params: &[
        Descriptor::one(
            "sd",
            Role::Scale,
            "How far the walk strays over one unit of x; over four, it strays twice as far.",
        ),
        ORIGIN,
    ],
};

impl Declared for Brownian {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }
}

const OFFERS: &[Offer] = &[
    Offer::new(Use::Addend, 52, "brownian").on_axis().once(),
    Offer::new(Use::Compare, 60, "brownian").on_axis(),
];

impl Family for Brownian {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        let origin = term.value("origin");
        vectorised! {
            for (k, (a, b)) in out.iter_mut().zip(pairs.along(term.inputs[0])) {
                let shared_after = a.min(b) - origin;
                let shared_before = origin - a.max(b);
                *k = variance * shared_after.max(shared_before).max(0.0);
            }
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Finite(0)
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
        format!("a random walk{}", words.inputs_of(term))
    }

    fn describe_as_factor(&self, _: &Term, _: &Words) -> Option<String> {
        Some("whose shape wanders like a random walk".into())
    }
}

impl<T: Real> Markov<T> for Brownian {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of(Walk {
            sd: params.get("sd"),
            origin: params.get("origin").value(),
        })
    }
}

/// The state is f/sd. Seen from before the origin, it is a Brownian bridge that ends there at zero.
struct Walk<T> {
    sd: T,
    origin: f64,
}

impl<T> Walk<T> {
    /// The share of the state that outlasts a step.
    #[inline(always)]
    fn kept(&self, step: Step) -> f64 {
        if step.from >= self.origin {
            return 1.0;
        }
        (self.origin - step.to).max(0.0) / (self.origin - step.from)
    }
}

impl<T: Real> Process<T, 1> for Walk<T> {
    const DYNAMICS: Dynamics = Dynamics::Nonstationary;

    fn observation(&self, _: f64) -> [T; 1] {
        [self.sd]
    }

    fn covariance(&self, x: f64) -> [[T; 1]; 1] {
        [[T::from((x - self.origin).abs())]]
    }

    #[inline(always)]
    fn transition(&self, step: Step) -> [[T; 1]; 1] {
        [[T::from(self.kept(step))]]
    }

    fn process_noise(&self, step: Step) -> [[T; 1]; 1] {
        if (step.from..=step.to).contains(&self.origin) {
            return self.covariance(step.to);
        }
        [[T::from(self.kept(step) * step.length())]]
    }
}
