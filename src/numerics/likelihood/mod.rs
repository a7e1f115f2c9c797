//! Likelihoods p(y | f): how readings scatter about the curve. One file for each family.

mod sites;

mod family;

mod error_bars;
mod gaussian;
mod student;
mod uniform;
mod varying;

#[cfg(test)]
mod tests;

use crate::error::Remedy;

pub use family::{Conditioning, Departure, Family, Likelihood, Scatter};
pub use sites::{Cavities, Normaliser, Sites};

/// The likelihood of a model whose text names none.
pub static GAUSSIAN: &dyn Family = &gaussian::Gaussian;
/// The same, where the rows have error bars.
pub static ERROR_BARS: &dyn Family = &error_bars::ErrorBars;

/// Every likelihood of the model language, in the order of the menus.
pub static LIKELIHOODS: &[&dyn Family] = &[
    &gaussian::Gaussian,
    &student::Student,
    &varying::Varying,
    &uniform::Uniform,
];

pub fn family(name: &str) -> Option<&'static dyn Family> {
    let mut families = LIKELIHOODS.iter().copied();
    families.find(|family| family.signature().is_named(name))
}

/// The first likelihood that expects this departure, and so would mend it.
pub fn remedy_for(departure: Departure) -> Option<Remedy> {
    let mut families = LIKELIHOODS.iter();
    let family = families.find(|family| family.expects() == Some(departure))?;
    Some(Remedy::UseLikelihood(family.signature().names[0].into()))
}
