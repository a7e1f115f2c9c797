//! Likelihoods p(y | f): how readings scatter about the curve. One file for each family.

mod sites;

mod family;

mod error_bars;
mod gaussian;
mod student;
mod uniform;
mod varying;

pub use family::{Conditioning, Departure, Family, Likelihood};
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
