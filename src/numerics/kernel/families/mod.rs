//! The families of kernels, a file for each, and the table that the parser, the search, the menus and the tests walk.

mod brownian;
mod bumps;
mod changepoint;
mod constant;
mod cosine;
mod dot;
mod group;
mod linear;
mod matern;
mod periodic;
mod poly;
mod radial;
mod rbf;
mod rq;
mod trend;

use super::family::Family;
use super::offer::Use;

/// Those on inputs that have distances, in the order of the menus.
pub const FAMILIES: &[&dyn Family] = &[
    &rbf::SquaredExponential,
    &matern::Matern::<3>,
    &matern::Matern::<2>,
    &matern::Matern::<1>,
    &rq::RationalQuadratic,
    &periodic::Periodic,
    POLYNOMIAL,
    LINE,
    CONSTANT,
    &bumps::Bumps,
    &dot::DotProduct,
    &changepoint::Changepoint,
    &brownian::Brownian,
    &trend::Trend,
    &cosine::Cosine,
];

/// The limit of a radial term as its length grows: an intercept.
pub const CONSTANT: &dyn Family = &constant::Constant;
/// The next term of that limit: a straight line.
pub const LINE: &dyn Family = &linear::Linear;
/// Curves of rising complexity that least squares can fit, by their degree.
pub const POLYNOMIAL: &dyn Family = &poly::Polynomial;

/// The one family that reads a category.
pub const GROUP: &dyn Family = &group::Group;

pub fn all_families() -> impl Iterator<Item = &'static dyn Family> {
    FAMILIES.iter().copied().chain([GROUP])
}

pub fn family(name: &str) -> Option<&'static dyn Family> {
    all_families().find(|family| family.signature().is_named(name))
}

/// The families that are finite sums of basis functions, as a list for a message.
pub fn names_with_basis() -> String {
    let with_basis = FAMILIES.iter().filter(|family| family.basis().is_some());
    let names: Vec<&str> = with_basis
        .map(|family| family.signature().names[0])
        .collect();
    names.join(", ")
}

/// The family that assumes least, of those whose draws have a derivative.
pub fn roughest_with_slope() -> &'static dyn Family {
    let families = FAMILIES.iter().copied();
    let with_slope = families.filter(|family| family.smoothness().has_slope());
    let roughest = with_slope.min_by_key(|family| family.smoothness());
    roughest.unwrap_or(LINE)
}

/// An [`super::offer::Offer`], with the family that makes it.
#[derive(Clone, Copy, Debug)]
pub struct Offered {
    pub family: &'static dyn Family,
    pub text: &'static str,
    pub per_input: bool,
    pub unique: bool,
}

/// What all families offer for this use, in the order of their ranks.
pub fn offers(usage: Use, has_axis: bool) -> Vec<Offered> {
    let mut found = Vec::new();
    for &family in FAMILIES {
        let offers = family.offers().iter();
        let applying = offers.filter(|offer| offer.applies(usage, has_axis));
        found.extend(applying.map(|offer| (family, offer)));
    }
    found.sort_by_key(|(_, offer)| offer.rank);
    found
        .into_iter()
        .map(|(family, offer)| Offered {
            family,
            text: offer.text,
            per_input: offer.per_input,
            unique: offer.unique,
        })
        .collect()
}
