//! What a family of terms declares, and one use of it in a model.

use super::block::{Pairs, Slopes};
use super::feature::Feature;
use super::noise::NoiseKind;
use crate::numerics::param::{Descriptor, Param, Role};
use std::ops::Range;

#[derive(Debug)]
pub struct Family {
    /// Its name, then its aliases.
    pub names: &'static [&'static str],
    /// A few words for a menu.
    pub summary: &'static str,
    /// One plain sentence.
    pub about: &'static str,
    /// Text that uses it, for a menu to insert.
    pub example: &'static str,
    pub params: &'static [Descriptor],
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Covariance(Covariance),
    Changepoint,
    Noise(NoiseKind),
}

#[derive(Debug)]
pub struct Covariance {
    /// Writes the covariance of each pair, and offers each parameter's derivative to `Slopes` in order.
    pub fill: fn(&Term, &Pairs, &mut [f64], &mut Slopes),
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
        fill: fn(&Term, &Pairs, &mut [f64], &mut Slopes),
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

#[derive(Clone, Debug)]
pub struct Term {
    pub family: &'static Family,
    /// The inputs that it sees.
    pub inputs: Vec<usize>,
    /// One value serves all inputs where there could be one for each.
    pub shared: bool,
    /// In the family's order; a parameter with one value for each input appears once for each.
    pub params: Vec<Param>,
}

impl Term {
    pub fn name(&self) -> &'static str {
        self.family.names[0]
    }

    pub fn covariance(&self) -> Option<&'static Covariance> {
        if let Form::Covariance(covariance) = &self.family.form {
            Some(covariance)
        } else {
            None
        }
    }

    /// Where the parameters of this name stand in `params`.
    pub fn places(&self, name: &str) -> Range<usize> {
        let first = self
            .params
            .iter()
            .position(|param| param.name == name)
            .unwrap_or(self.params.len());
        first
            ..first
                + self.params[first..]
                    .iter()
                    .take_while(|param| param.name == name)
                    .count()
    }

    pub fn all(&self, name: &str) -> &[Param] {
        &self.params[self.places(name)]
    }

    /// Where the parameter of this name for the term's `k`th input stands.
    pub fn place(&self, name: &str, k: usize) -> usize {
        let places = self.places(name);
        (places.start + k).min(places.end - 1)
    }

    /// The value of this name for the term's `k`th input.
    pub fn each(&self, name: &str, k: usize) -> f64 {
        self.params[self.place(name, k)].value
    }

    pub fn value(&self, name: &str) -> f64 {
        self.each(name, 0)
    }

    /// Each parameter of this name with the term's inputs (as positions in `inputs`) that it governs.
    pub fn governing(&self, name: &str) -> impl Iterator<Item = (&Param, Range<usize>)> {
        let params = self.all(name);
        params.iter().enumerate().map(move |(k, param)| {
            (
                param,
                if params.len() == 1 {
                    0..self.inputs.len()
                } else {
                    k..k + 1
                },
            )
        })
    }
}
