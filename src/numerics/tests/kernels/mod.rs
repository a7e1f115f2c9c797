//! The conformance suite that every family must pass, and the tests of what is built from families.

mod claims;
mod conformance;
mod filtering;
mod form_claims;
mod formulas;
pub mod gradients;
mod liar;
mod samples;
