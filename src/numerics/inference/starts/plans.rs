//! The planned starts: one for each way in which a kernel commonly explains data.
//!
//! The log evidence often has one optimum with a short lengthscale and little noise, and another with a long one
//! and much noise (Rasmussen and Williams, 2006, section 5.4.1). The plans span that range.

use super::heuristic::Heuristic;
use super::scales::ResidualScales;
use crate::numerics::data::Extent;

pub struct Plan {
    pub name: Heuristic,
    /// The lengthscale of a term on one input.
    pub length: fn(&Extent) -> f64,
    /// Each lengthscale of a term on d inputs, over √d times its input's range.
    pub ard_length: f64,
    /// The noise's sd.
    pub noise: fn(&ResidualScales) -> f64,
    /// The width of each of a row of basis functions, over their spacing.
    pub basis_width: f64,
    /// The width of a change.
    pub change_width: fn(&Extent) -> f64,
    /// A learned origin's distance from its input's mean, in ranges.
    pub origin: f64,
    /// The variance of each later addend, over that of the first.
    pub addend_share: f64,
}

/// A quick search takes only the first two.
pub const PLANS: &[Plan] = &[
    // A few bends across the range, and the noise that neighbouring rows show. These are the typical values.
    Plan {
        name: Heuristic::TypicalPlan,
        length: |extent| 0.12 * extent.range(),
        ard_length: 0.25,
        noise: |scales| scales.noise,
        basis_width: 1.0,
        change_width: |extent| 0.01 * extent.range(),
        origin: -0.8,
        addend_share: 0.1,
    },
    // Detail midway, on a log scale, between the range and the rows' spacing. It takes up some of the noise.
    Plan {
        name: Heuristic::DetailedPlan,
        length: |extent| 0.4 * (extent.range() * extent.gap).sqrt(),
        ard_length: 0.1,
        noise: |scales| 0.5 * scales.noise,
        basis_width: 0.5,
        change_width: |extent| 0.3 * extent.gap,
        origin: 0.8,
        addend_share: 0.02,
    },
    // A slow trend, with most of the variation put down to noise.
    Plan {
        name: Heuristic::SmoothPlan,
        length: |extent| 0.6 * extent.range(),
        ard_length: 0.7,
        noise: |scales| 0.6 * scales.sd,
        basis_width: 2.0,
        change_width: |extent| 0.05 * extent.range(),
        origin: 0.0,
        addend_share: 0.5,
    },
    // The finest detail that the rows can resolve, with almost no noise.
    Plan {
        name: Heuristic::FinestPlan,
        length: |extent| 1.5 * finest_length(extent),
        ard_length: 0.04,
        noise: |scales| 0.1 * scales.sd,
        basis_width: 4.0,
        change_width: |extent| extent.gap,
        origin: -2.0,
        addend_share: 0.1,
    },
];

/// The shortest lengthscale to start from: the rows' spacing, unless they are very few.
pub fn finest_length(extent: &Extent) -> f64 {
    extent.gap.min(0.1 * extent.range())
}
