//! What kernels and likelihoods share: how a family is written, and one use of it in a model.

use super::param::{Descriptor, Param};
use std::fmt::Debug;
use std::ops::Range;

/// How a family appears in the model language and in menus.
#[derive(Debug)]
pub struct Signature {
    /// Its name, then its aliases.
    pub names: &'static [&'static str],
    /// A few words for a menu.
    pub summary: &'static str,
    /// One plain sentence.
    pub about: &'static str,
    /// Text that uses it, for a menu to insert.
    pub example: &'static str,
    pub params: &'static [Descriptor],
}

impl Signature {
    pub fn is_named(&self, name: &str) -> bool {
        self.names
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// A family of kernels or of likelihoods.
pub trait Declared: Debug + Sync + 'static {
    fn signature(&self) -> &Signature;

    /// Whether it works along one input, the first unless another is named.
    fn is_along_one_input(&self) -> bool {
        true
    }
}

#[derive(Debug)]
pub struct Term<F: Declared + ?Sized> {
    pub family: &'static F,
    /// The inputs that it sees.
    pub inputs: Vec<usize>,
    /// One value serves all inputs where there could be one for each.
    pub shared: bool,
    /// In the family's order; a parameter with one value for each input appears once for each.
    pub params: Vec<Param>,
}

impl<F: Declared + ?Sized> Clone for Term<F> {
    fn clone(&self) -> Self {
        Self {
            family: self.family,
            inputs: self.inputs.clone(),
            shared: self.shared,
            params: self.params.clone(),
        }
    }
}

impl<F: Declared + ?Sized> Term<F> {
    pub fn name(&self) -> &'static str {
        self.family.signature().names[0]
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
