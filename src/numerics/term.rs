//! What kernels and likelihoods share: how a family is written, and one use of it in a model.

use super::param::{Descriptor, Param, Role};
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
        let mut names = self.names.iter();
        names.any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// A family of kernels or of likelihoods.
pub trait Declared: Debug + Sync + 'static {
    fn signature(&self) -> &Signature;

    /// Whether it works along one input, the first unless another is named.
    fn is_along_one_input(&self) -> bool {
        true
    }

    /// Whether its input is a category. The inputs of any other family have distances.
    fn reads_category(&self) -> bool {
        false
    }
}

/// Below, `k` is an index into `inputs`, and `name` must be that of a parameter in the family's signature.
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

    /// Whether it is a term of this family.
    pub fn is(&self, family: &F) -> bool {
        self.family.signature().names == family.signature().names
    }

    pub fn has_role(&self, wanted: impl Fn(Role) -> bool) -> bool {
        self.params.iter().any(|param| wanted(param.role))
    }

    /// The value of its whole-number parameter, if it has one.
    pub fn count(&self) -> Option<f64> {
        let mut params = self.params.iter();
        let count = params.find(|param| matches!(param.role, Role::Count { .. }))?;
        Some(count.value)
    }

    /// The indices in `params` of the parameters of this name; empty if there are none.
    pub fn indices(&self, name: &str) -> Range<usize> {
        let is_named = |param: &&Param| param.name == name;
        let before = self.params.iter().take_while(|param| !is_named(param));
        let first = before.count();
        let count = self.params[first..].iter().take_while(is_named).count();
        first..first + count
    }

    pub fn all(&self, name: &str) -> &[Param] {
        &self.params[self.indices(name)]
    }

    /// The index in `params` of the parameter of this name that governs input `k`.
    pub fn index(&self, name: &str, k: usize) -> usize {
        let indices = self.indices(name);
        let is_shared = indices.len() == 1;
        let index = indices.start + if is_shared { 0 } else { k };
        assert!(indices.contains(&index), "{} has no {name}", self.name());
        index
    }

    /// The only parameter of this name, or the first.
    pub fn param(&self, name: &str) -> &Param {
        &self.params[self.index(name, 0)]
    }

    pub fn value(&self, name: &str) -> f64 {
        self.param(name).value
    }

    /// The value of this name that governs input `k`.
    pub fn value_along(&self, name: &str, k: usize) -> f64 {
        self.params[self.index(name, k)].value
    }

    /// Each parameter of this name, with the range of `k` that it governs.
    pub fn governing(&self, name: &str) -> impl Iterator<Item = (&Param, Range<usize>)> {
        let params = self.all(name);
        let span = if params.len() == 1 {
            self.inputs.len()
        } else {
            1
        };
        let governed = (0..).map(move |k| k..k + span);
        params.iter().zip(governed)
    }
}
