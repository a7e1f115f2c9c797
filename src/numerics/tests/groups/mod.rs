//! Several groups in one fit, and separate fits that agree on their parameters' roles.

mod departures;
mod each;
mod nested;
mod parts;
mod population;

use crate::numerics::data::Points;
use crate::numerics::fit::{Estimate, Fit};

fn estimate<'a>(fit: &'a Fit, name: &str) -> &'a Estimate {
    let mut estimates = fit.parameters().iter();
    estimates.find(|it| it.name == name).unwrap()
}

fn point(x: f64, group: usize) -> Points {
    Points::from_row_slice(1, 2, &[x, group as f64])
}
