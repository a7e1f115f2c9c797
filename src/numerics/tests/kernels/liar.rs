//! A family that is another in all but one false claim, to show that each check of the suite can fail.

use super::claims;
use super::samples::lone;
use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, FiniteBasis, Smoothness, Term};
use crate::numerics::kernel::sde::{
    Dynamics, Form, Markov, Parameters, Process, Real, StateSpace, Step,
};
use crate::numerics::kernel::{self, Feature};
use crate::numerics::math::Jet;
use crate::numerics::term::{Declared, Signature};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lie {
    Lopsided,
    Negative,
    NoDerivatives,
    LargerJet,
    Stationary,
    Radial,
    Constant,
    Pinned,
    Smoothness(Smoothness),
    HalfBandwidth,
    HalfReach,
    LargerFeatures,
    OneMoreFeature,
    FeaturesWithoutDerivatives,
    AffineInvariant,
    /// The form of the family of this name.
    BorrowedForm(&'static str),
    FormWithoutDerivatives,
    NoProcessNoise,
    StationaryForm,
}

/// The family that is imitated, the lie, and the claim that must be found broken.
const LIES: &[(&str, Lie, &str)] = &[
    ("rbf", Lie::Lopsided, "symmetric"),
    ("rbf", Lie::Negative, "positive"),
    ("rbf", Lie::NoDerivatives, "derivatives"),
    ("rbf", Lie::LargerJet, "jet"),
    ("linear", Lie::Stationary, "stationary"),
    ("linear", Lie::Stationary, "diagonal"),
    ("periodic", Lie::Radial, "radial"),
    ("rbf", Lie::Constant, "constant"),
    ("rbf", Lie::Constant, "inputs"),
    ("poly", Lie::Pinned, "pinned"),
    (
        "matern12",
        Lie::Smoothness(Smoothness::Finite(1)),
        "smoothness",
    ),
    (
        "matern32",
        Lie::Smoothness(Smoothness::Finite(0)),
        "smoothness",
    ),
    (
        "matern52",
        Lie::Smoothness(Smoothness::Infinite),
        "smoothness",
    ),
    ("periodic", Lie::HalfBandwidth, "bandwidth"),
    ("matern32", Lie::HalfReach, "reach"),
    ("poly", Lie::LargerFeatures, "basis"),
    ("poly", Lie::OneMoreFeature, "basis size"),
    (
        "bumps",
        Lie::FeaturesWithoutDerivatives,
        "basis derivatives",
    ),
    ("bumps", Lie::AffineInvariant, "affine invariant"),
    ("rbf", Lie::BorrowedForm("matern52"), "state space"),
    (
        "brownian",
        Lie::FormWithoutDerivatives,
        "state-space derivatives",
    ),
    ("brownian", Lie::NoProcessNoise, "process noise"),
    ("brownian", Lie::StationaryForm, "dynamics"),
];

#[test]
fn every_check_catches_a_family_that_lies() {
    for &(name, lie, claim) in LIES {
        let honest = kernel::family(name).unwrap();
        let liar = Box::leak(Box::new(Liar { honest, lie }));
        let broken = claims::broken(&lone(liar, 1), 1);
        assert!(
            broken.contains(&claim),
            "{name} with {lie:?} broke only {broken:?}"
        );
    }
    for claim in claims::names() {
        assert!(
            LIES.iter().any(|lie| lie.2 == claim),
            "no lie about {claim}"
        );
    }
}

#[derive(Debug)]
struct Liar {
    honest: &'static dyn Family,
    lie: Lie,
}

impl Liar {
    /// `factor` if it tells this lie, and otherwise 1.
    fn factor(&self, lie: Lie, factor: f64) -> f64 {
        if self.lie == lie { factor } else { 1.0 }
    }

    fn honest_basis(&self) -> &dyn FiniteBasis {
        self.honest.basis().unwrap()
    }
}

impl Declared for Liar {
    fn signature(&self) -> &Signature {
        self.honest.signature()
    }
}

impl Family for Liar {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let mut term = term.clone();
        if self.lie == Lie::NoDerivatives {
            term.params[0].learned = false;
        }
        self.honest.covariance(&term, pairs, out, derivatives);
        for (k, (a, _)) in out.iter_mut().zip(pairs.along(0)) {
            match self.lie {
                Lie::Lopsided => *k += 1e-6 * a,
                Lie::Negative => *k -= 1.0,
                _ => {}
            }
        }
    }

    fn smoothness(&self) -> Smoothness {
        match self.lie {
            Lie::Smoothness(claimed) => claimed,
            _ => self.honest.smoothness(),
        }
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let mut jet = self.honest.jet(term, ends)?;
        jet.by_both *= self.factor(Lie::LargerJet, 1.01);
        Some(jet)
    }

    fn is_stationary(&self) -> bool {
        self.lie == Lie::Stationary
    }

    fn is_radial(&self) -> bool {
        self.lie == Lie::Radial
    }

    fn is_constant(&self) -> bool {
        self.lie == Lie::Constant
    }

    fn is_pinned(&self) -> bool {
        self.lie == Lie::Pinned
    }

    fn is_affine_invariant(&self) -> bool {
        self.lie == Lie::AffineInvariant
    }

    fn bandwidth(&self, term: &Term) -> f64 {
        self.honest.bandwidth(term) * self.factor(Lie::HalfBandwidth, 0.5)
    }

    fn reach(&self, term: &Term) -> f64 {
        self.honest.reach(term) * self.factor(Lie::HalfReach, 0.5)
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        self.honest.basis()?;
        Some(self)
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        match self.lie {
            Lie::BorrowedForm(name) => kernel::family(name)?.state_space(),
            Lie::FormWithoutDerivatives | Lie::NoProcessNoise | Lie::StationaryForm => Some(self),
            _ => None,
        }
    }
}

impl FiniteBasis for Liar {
    fn size(&self, term: &Term) -> f64 {
        self.honest_basis().size(term) + f64::from(self.lie == Lie::OneMoreFeature)
    }

    fn features(&self, term: &Term) -> Vec<Feature> {
        let mut features = self.honest_basis().features(term);
        for feature in &mut features {
            feature.scale *= self.factor(Lie::LargerFeatures, 1.001);
            if self.lie == Lie::FeaturesWithoutDerivatives {
                feature.dependences.pop();
            }
        }
        features
    }
}

impl<T: Real> Markov<T> for Liar {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        let sd = params.get("sd");
        match self.lie {
            Lie::NoProcessNoise => Form::of(Noiseless::<T, false>(sd)),
            Lie::StationaryForm => Form::of(Noiseless::<T, true>(sd)),
            _ => Form::of(Noiseless::<T, false>(T::from(sd.value()))),
        }
    }
}

/// A random walk from zero with this sd, whose steps add no variance.
struct Noiseless<T, const CLAIMS_STATIONARITY: bool>(T);

impl<T: Real, const CLAIMS_STATIONARITY: bool> Process<T, 1> for Noiseless<T, CLAIMS_STATIONARITY> {
    const DYNAMICS: Dynamics = if CLAIMS_STATIONARITY {
        Dynamics::Stationary
    } else {
        Dynamics::Nonstationary
    };

    fn observation(&self, _: f64) -> [T; 1] {
        [self.0]
    }

    fn covariance(&self, x: f64) -> [[T; 1]; 1] {
        [[T::from(x)]]
    }

    fn transition(&self, _: Step) -> [[T; 1]; 1] {
        [[T::ONE]]
    }

    fn process_noise(&self, _: Step) -> [[T; 1]; 1] {
        [[T::ZERO]]
    }
}
