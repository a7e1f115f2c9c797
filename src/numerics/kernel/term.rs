//! What a family of terms declares, and one use of it in a model.

use super::block::{Derivatives, Pairs};
use super::feature::Feature;
use crate::numerics::param::{Descriptor, Role};
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Family {
    pub signature: Signature,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Covariance(Covariance),
    Changepoint,
}

#[derive(Debug)]
pub struct Covariance {
    /// Writes the covariance of each pair, and offers each parameter's derivative to `Derivatives` in order.
    pub fill: fn(&Term, &Pairs, &mut [f64], &mut Derivatives),
    /// On one input, the angular frequency above which under 1e-14 of the variance lies; infinite if rough.
    pub bandwidth: fn(&Term) -> f64,
    /// On one input, the distance beyond which the correlation is under 1e-17; infinite if it never dies away.
    pub reach: fn(&Term) -> f64,
    /// Functions φ with k(x, x′) = Σ φ(x) φ(x′), if a finite set exists.
    pub features: Option<fn(&Term) -> Vec<Feature>>,
    /// On one input, the order of the differential equation whose solution has this covariance.
    pub markov_order: Option<usize>,
}

impl Covariance {
    pub const fn new(
        fill: fn(&Term, &Pairs, &mut [f64], &mut Derivatives),
        bandwidth: fn(&Term) -> f64,
    ) -> Self {
        Self {
            fill,
            bandwidth,
            reach: |_| f64::INFINITY,
            features: None,
            markov_order: None,
        }
    }

    pub const fn with_reach(self, reach: fn(&Term) -> f64) -> Self {
        Self { reach, ..self }
    }

    pub const fn with_features(self, features: fn(&Term) -> Vec<Feature>) -> Self {
        Self {
            features: Some(features),
            ..self
        }
    }
}

pub const SD: Descriptor = Descriptor::one(
    "sd",
    Role::Scale,
    "How far this term typically strays from the mean.",
);

pub type Term = crate::numerics::term::Term<Family>;

impl Term {
    pub fn covariance(&self) -> Option<&'static Covariance> {
        if let Form::Covariance(covariance) = &self.family.form {
            Some(covariance)
        } else {
            None
        }
    }
}

impl Declared for Family {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn is_along_one_input(&self) -> bool {
        matches!(self.form, Form::Changepoint)
    }
}
