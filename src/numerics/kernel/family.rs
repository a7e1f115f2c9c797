//! The contract of a family of kernels.
//!
//! A family must give its covariance and its smoothness. All else has a default that claims nothing, so a family
//! that declares no more runs on the solvers that assume nothing. The conformance suite in `tests/kernels` checks
//! every claim against the covariance.

use super::block::{Derivatives, Pairs};
use super::ends::Ends;
use super::feature::Feature;
use super::offer::Offer;
use super::sde::StateSpace;
use super::words::Words;
use crate::numerics::data::Extent;
use crate::numerics::math::Jet;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::Declared;

/// One family in one model, with its inputs and its parameters' values.
pub type Term = crate::numerics::term::Term<dyn Family>;

/// The amplitude, which most families have.
pub const SD: Descriptor = Descriptor::one(
    "sd",
    Role::Scale,
    "How far this term typically strays from the mean.",
);

/// How many mean-square derivatives a draw has (Rasmussen and Williams, section 4.1.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothness {
    Finite(u32),
    Infinite,
}

impl Smoothness {
    pub fn has_slope(self) -> bool {
        self > Self::Finite(0)
    }
}

pub trait Family: Declared {
    /// Writes k(x, x′) for each pair into `out`, and offers each parameter to `derivatives` in the term's order.
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    );

    fn smoothness(&self) -> Smoothness;

    /// k(x, x′) with its derivatives in both ends, from which slopes follow. A family with a basis has it from that.
    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let product = |feature: Feature| {
            feature.jet(&|input| ends.left(input)) * feature.jet(&|input| ends.right(input))
        };
        Some(self.basis()?.features(term).into_iter().map(product).sum())
    }

    /// Whether k depends on x − x′ alone.
    fn is_stationary(&self) -> bool {
        self.is_radial() || self.is_constant()
    }

    /// Whether k depends on Σᵢ ((xᵢ − x′ᵢ)/lengthᵢ)² alone. The search exchanges such families for one another.
    fn is_radial(&self) -> bool {
        false
    }

    /// Whether k is the same for all pairs.
    fn is_constant(&self) -> bool {
        false
    }

    /// Whether a written `sd` is the scale of a product that it is in, so that no other factor learns one.
    fn scales_products(&self) -> bool {
        false
    }

    /// Whether every draw is zero at the term's `origin`, though it has no basis to show that.
    fn is_pinned(&self) -> bool {
        false
    }

    /// On one input, the angular frequency above which under 1e-13 of the variance lies; infinite if there is none.
    /// A term that is not stationary gives a frequency that resolves it as well over the range of the data.
    fn bandwidth(&self, _: &Term) -> f64 {
        f64::INFINITY
    }

    /// On one input, the distance beyond which the correlation is under 1e-17; infinite if it never dies away.
    fn reach(&self, _: &Term) -> f64 {
        f64::INFINITY
    }

    fn basis(&self) -> Option<&dyn FiniteBasis> {
        None
    }

    /// Whether the span of its basis is the same for all values of the parameters that the data gives.
    fn is_affine_invariant(&self) -> bool {
        false
    }

    /// Its form on one input. A family with a basis needs none: its weights serve as the state.
    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        None
    }

    fn switch(&self) -> Option<&dyn Switch> {
        None
    }

    /// Where the search and a comparison should try it.
    fn offers(&self) -> &'static [Offer] {
        &[]
    }

    /// Writes the values with which a new term should multiply one that has been fitted.
    fn prepare_factor(&self, _: &mut Term, _: &[Extent]) {}

    /// A fitted term as a noun phrase, such as "a cycle of 11.0 years".
    fn describe(&self, term: &Term, words: &Words) -> String {
        format!("{}{}", self.signature().summary, words.inputs_of(term))
    }

    /// What it does to the rest of a product, such as "whose amplitude grows with x", if it has words for that.
    fn describe_as_factor(&self, _: &Term, _: &Words) -> Option<String> {
        None
    }
}

/// A family with k(x, x′) = Σⱼ φⱼ(x) φⱼ(x′): the weight-space view of Rasmussen and Williams, section 2.1.
pub trait FiniteBasis {
    /// How many φⱼ there are, worked out without making them: the count may be far too large for that.
    fn size(&self, term: &Term) -> f64;

    fn features(&self, term: &Term) -> Vec<Feature>;
}

/// One of the two kernels that a [`Switch`] joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// Writes the covariance of one side, and offers its parameters.
pub type SideCovariance<'a> = dyn Fn(Side, &mut [f64], &mut Derivatives) + 'a;

/// A family that passes from one kernel to another. Its own covariance is that between two sides with k = 1.
pub trait Switch {
    /// As [`Family::covariance`]. The term's own parameters come first, then those of each side.
    fn blend(
        &self,
        term: &Term,
        pairs: &Pairs,
        sides: &SideCovariance,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    );

    /// As [`Family::jet`], given that of each side.
    fn blend_jets(&self, term: &Term, ends: &Ends, before: Jet, after: Jet) -> Jet;
}

impl Term {
    pub fn has_basis(&self) -> bool {
        self.family.basis().is_some()
    }

    pub fn basis_size(&self) -> Option<f64> {
        Some(self.family.basis()?.size(self))
    }
}
