//! The Matérn kernels with ν = ½, 3/2 and 5/2: k = sd² p(s) exp(−s), with s = √(2ν) r and p = 1, 1 + s or 1 + s + s²/3.
//!
//! Rasmussen and Williams, eq. 4.17. The state-space forms are those of Hartikainen and Särkkä (2010).

use super::radial::{self, LENGTH, Profile};
use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::offer::{Offer, Use};
use crate::numerics::kernel::sde::{
    Dynamics, Form, Markov, Parameters, Process, Real, StateSpace, Step,
};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::math::vector::exp;
use crate::numerics::term::{Declared, Signature};

/// ν = ORDER − ½
#[derive(Debug)]
pub struct Matern<const ORDER: usize>;

/// What the three orders do not share.
struct Variant {
    signature: Signature,
    texture: &'static str,
    offers: &'static [Offer],
}

static VARIANTS: [Variant; 3] = [
    Variant {
        signature: Signature {
            names: &["matern12"],
            summary: "jagged, like a random walk",
            about: "A continuous curve that has no slope anywhere, like a random walk that returns to its mean.",
            example: "matern12",
            params: &[LENGTH, SD],
        },
        texture: "jagged",
        offers: &[
            Offer::new(Use::Addend, 50, "matern12").on_axis(),
            Offer::new(Use::Compare, 40, "matern12"),
        ],
    },
    Variant {
        signature: Signature {
            names: &["matern32"],
            summary: "somewhat rough",
            about: "A curve with a slope that can change abruptly.",
            example: "matern32",
            params: &[LENGTH, SD],
        },
        texture: "somewhat rough",
        offers: &[
            Offer::new(Use::Addend, 20, "matern32"),
            Offer::new(Use::Factor, 40, "matern32").on_axis(),
            Offer::new(Use::Compare, 30, "matern32"),
        ],
    },
    Variant {
        signature: Signature {
            names: &["matern52"],
            summary: "smooth",
            about: "A smooth curve that can still turn quickly; a safe choice for physical data.",
            example: "matern52",
            params: &[LENGTH, SD],
        },
        texture: "smooth",
        offers: &[Offer::new(Use::Compare, 20, "matern52")],
    },
];

impl<const ORDER: usize> Matern<ORDER> {
    const TWO_NU: f64 = (2 * ORDER - 1) as f64;

    fn variant(&self) -> &'static Variant {
        &VARIANTS[ORDER - 1]
    }

    #[inline(always)]
    fn profile(r_squared: f64) -> Profile {
        let s = (Self::TWO_NU * r_squared).sqrt();
        let exponential = exp(-s);
        let over_s = |value: f64| if s > 0.0 { value / s } else { 0.0 };
        match ORDER {
            1 => Profile {
                value: exponential,
                decay: over_s(exponential),
                bend: over_s(over_s(over_s((1.0 + s) * exponential))),
            },
            2 => Profile {
                value: (1.0 + s) * exponential,
                decay: 3.0 * exponential,
                bend: over_s(9.0 * exponential),
            },
            _ => Profile {
                value: (1.0 + s + s * s * (1.0 / 3.0)) * exponential,
                decay: 5.0 / 3.0 * (1.0 + s) * exponential,
                bend: 25.0 / 3.0 * exponential,
            },
        }
    }
}

impl<const ORDER: usize> Declared for Matern<ORDER> {
    fn signature(&self) -> &Signature {
        &self.variant().signature
    }

    fn is_along_one_input(&self) -> bool {
        false
    }
}

impl<const ORDER: usize> Family for Matern<ORDER> {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        radial::fill(term, pairs, out, derivatives, Self::profile);
        derivatives.of_scale(term.param("sd"), out);
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        Some(radial::jet(term, ends, &Self::profile))
    }

    fn smoothness(&self) -> Smoothness {
        Smoothness::Finite(ORDER as u32 - 1)
    }

    fn is_radial(&self) -> bool {
        true
    }

    /// At s = 46, even (1 + s + s²/3) exp(−s) is 8e-18.
    fn reach(&self, term: &Term) -> f64 {
        46.0 / Self::TWO_NU.sqrt() * term.value("length")
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }

    fn offers(&self) -> &'static [Offer] {
        self.variant().offers
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        radial::describe(term, words, self.variant().texture)
    }

    fn describe_as_factor(&self, term: &Term, words: &Words) -> Option<String> {
        Some(radial::describe_as_factor(term, words))
    }
}

impl<T: Real, const ORDER: usize> Markov<T> for Matern<ORDER> {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        let process = MaternProcess {
            sd: params.get("sd"),
            rate: params.get("length").recip() * Self::TWO_NU.sqrt(),
        };
        match ORDER {
            1 => Form::of::<1>(process),
            2 => Form::of::<2>(process),
            _ => Form::of::<3>(process),
        }
    }
}

/// The state is f/sd and its first ORDER − 1 derivatives by τ = rate × x, with rate = √(2ν)/length.
///
/// It solves dz/dτ = F z + noise, where F is the companion matrix of (s + 1)^ORDER. So N = F + I is nilpotent, and
/// A = exp(τF) = e^−τ (I + τN + τ²N²/2).
struct MaternProcess<T> {
    sd: T,
    rate: T,
}

impl<T: Real> MaternProcess<T> {
    /// e^−τ is zero long before this, and a power of a greater τ could overflow.
    const LONGEST_STEP: f64 = 1e3;

    /// e^−τ times 1, τ and τ²/2.
    #[inline(always)]
    fn series(&self, step: Step) -> [T; 3] {
        let tau = self.rate * step.length();
        if tau.value() < Self::LONGEST_STEP {
            let decay = (-tau).exp();
            [decay, decay * tau, decay * tau * tau * 0.5]
        } else {
            [T::ZERO; 3]
        }
    }
}

impl<T: Real> Process<T, 1> for MaternProcess<T> {
    const DYNAMICS: Dynamics = Dynamics::Stationary;

    fn observation(&self, _: f64) -> [T; 1] {
        [self.sd]
    }

    fn covariance(&self, _: f64) -> [[T; 1]; 1] {
        [[T::ONE]]
    }

    #[inline(always)]
    fn transition(&self, step: Step) -> [[T; 1]; 1] {
        let [a, _, _] = self.series(step);
        [[a]]
    }
}

impl<T: Real> Process<T, 2> for MaternProcess<T> {
    const DYNAMICS: Dynamics = Dynamics::Stationary;

    fn observation(&self, _: f64) -> [T; 2] {
        [self.sd, T::ZERO]
    }

    fn covariance(&self, _: f64) -> [[T; 2]; 2] {
        [[T::ONE, T::ZERO], [T::ZERO, T::ONE]]
    }

    #[inline(always)]
    fn transition(&self, step: Step) -> [[T; 2]; 2] {
        let [a, b, _] = self.series(step);
        [[a + b, b], [-b, a - b]]
    }
}

impl<T: Real> Process<T, 3> for MaternProcess<T> {
    const DYNAMICS: Dynamics = Dynamics::Stationary;

    fn observation(&self, _: f64) -> [T; 3] {
        [self.sd, T::ZERO, T::ZERO]
    }

    fn covariance(&self, _: f64) -> [[T; 3]; 3] {
        let third = T::from(1.0 / 3.0);
        [
            [T::ONE, T::ZERO, -third],
            [T::ZERO, third, T::ZERO],
            [-third, T::ZERO, T::ONE],
        ]
    }

    #[inline(always)]
    fn transition(&self, step: Step) -> [[T; 3]; 3] {
        let [a, b, c] = self.series(step);
        [
            [a + b + c, b + c * 2.0, c],
            [-c, a + b - c * 2.0, b - c],
            [c - b, c * 2.0 - b * 3.0, a - b * 2.0 + c],
        ]
    }
}
