//! The contract of a likelihood of counts, p(k | f), where the curve f is a link of the rate or of the proportion.
//!
//! Each is log-concave in f, which expectation propagation and the search for a mode rely on.

use crate::numerics::data::{Count, Transform};
use crate::numerics::term::Declared;

/// A way in which scatter can differ from the plainest scatter of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    Outliers,
    ChangingScatter,
    Overdispersion,
}

/// A function of f, with its first two derivatives.
#[derive(Clone, Copy, Debug)]
pub struct LogMass {
    pub value: f64,
    pub slope: f64,
    /// Minus the second derivative.
    pub curvature: f64,
}

/// `dispersion` is the value of the family's parameter, and 0 if it has none.
pub trait Counting: Declared {
    /// From the rate or the proportion to f.
    fn link(&self) -> Transform;

    /// ln p(k | f), less [`Self::log_constant`].
    fn log_mass(&self, dispersion: f64, count: Count, f: f64) -> LogMass;

    /// The part of ln p(k | f) that does not depend on f.
    fn log_constant(&self, dispersion: f64, count: Count) -> f64;

    /// P(K ≤ k | f), for fewer events than trials.
    fn cdf(&self, dispersion: f64, count: Count, f: f64) -> f64;

    /// E\[Var\[y | μ\]\] for a rate or a proportion μ with these first two moments.
    fn scatter(&self, dispersion: f64, trials: f64, mean: f64, mean_square: f64) -> f64;

    /// One sentence on how readings scatter.
    fn sentence(&self, dispersion: f64) -> String;

    /// The departure that it expects, which is therefore no fault in its residuals.
    fn allows(&self) -> Option<Departure> {
        None
    }
}
