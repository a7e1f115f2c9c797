//! Nonlinear least squares for a formula.

mod curve;

mod scan;

pub use scan::fit_formula;
