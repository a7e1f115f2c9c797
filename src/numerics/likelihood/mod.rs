//! Likelihoods p(y | f): how readings scatter about the curve. One file for each family.

mod counting;
mod sites;
mod tilted;

mod law;

mod new_counts;

mod family;

mod propagation;

mod binomial;
mod error_bars;
mod gaussian;
mod negative_binomial;
mod poisson;
mod student;
mod uniform;
mod varying;

#[cfg(test)]
mod tests;

use crate::error::Remedy;
use crate::numerics::data::Data;

pub use counting::Departure;
pub use family::{Conditioning, Family, Likelihood, Scatter};
pub use propagation::{Settled, Settling, propagate};
pub use sites::{Cavities, Normaliser, Sites};
pub use tilted::{Normal, Tilted};

/// The likelihood of a model whose text names none.
pub static GAUSSIAN: &dyn Family = &gaussian::Gaussian;
/// The same, where the rows have error bars.
pub static ERROR_BARS: &dyn Family = &error_bars::ErrorBars;

/// The same, where y is one of two words.
pub static BINOMIAL: &dyn Family = &binomial::Binomial;
/// What is offered for counts that were taken as Gaussian.
pub static POISSON: &dyn Family = &poisson::Poisson;

/// Every likelihood of the model language, in the order of the menus.
pub static LIKELIHOODS: &[&dyn Family] = &[
    &gaussian::Gaussian,
    &student::Student,
    &varying::Varying,
    &uniform::Uniform,
    &poisson::Poisson,
    &negative_binomial::NegativeBinomial,
    &binomial::Binomial,
];

pub fn family(name: &str) -> Option<&'static dyn Family> {
    let mut families = LIKELIHOODS.iter().copied();
    families.find(|family| family.signature().is_named(name))
}

/// The first likelihood that expects this departure, and could take the place of `own` on these rows.
pub fn remedy_for(departure: Departure, own: &Likelihood, data: &Data) -> Option<Remedy> {
    let mut families = LIKELIHOODS.iter();
    let family = families.find(|family| family.expects() == Some(departure))?;
    let has_same_link = family.counting().map(|counting| counting.link()) == own.link();
    let takes_rows = !data.has_limits() || family.takes_limits();
    let name = family.signature().names[0];
    let remedy = if own.link().is_some() {
        Remedy::UseCounts
    } else {
        Remedy::UseLikelihood
    };
    (has_same_link && takes_rows).then(|| remedy(name.into()))
}
