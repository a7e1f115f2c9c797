//! A kernel as a list of independent blocks of state. Sums join the lists, and products multiply them out, so that
//! A, Q and Π stay block diagonal.

use super::block::{Block, Single};
use super::kronecker::Kronecker;
use super::process::Process;
use super::real::{Dual, Real};
use super::weight::Weight;
use crate::numerics::kernel::feature::Feature;
use crate::numerics::param::Param;
use std::sync::Arc;

/// A family that has a state-space form on one input. Implement it for every `T: Real`.
pub trait Markov<T> {
    fn form(&self, params: &Parameters<T>) -> Form<T>;
}

/// [`Markov`] in both kinds of number.
pub trait StateSpace: Markov<f64> + Markov<Dual> {}

impl<F: Markov<f64> + Markov<Dual>> StateSpace for F {}

/// A term's parameters as numbers that carry their derivatives.
pub struct Parameters<'a, T> {
    pub params: &'a [Param],
    /// For each, zero with the derivatives of its unconstrained value.
    pub seeds: Vec<T>,
    pub support: Support,
}

/// What a form must know of the rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// An x among them. A phase that is measured from it loses no digits, however far the rows are from zero.
    pub anchor: f64,
    /// Every row's label is below this.
    pub groups: usize,
}

impl<T: Real> Parameters<'_, T> {
    /// NaN for a name that the family does not have.
    pub fn get(&self, name: &str) -> T {
        let mut seeded = self.params.iter().zip(&self.seeds);
        match seeded.find(|(param, _)| param.name == name) {
            Some((param, seed)) => seed.chain(param.value, param.rate()),
            None => T::from(f64::NAN),
        }
    }
}

#[derive(Clone)]
pub struct Form<T> {
    pub blocks: Vec<Arc<dyn Block<T>>>,
}

impl<T: Real> Form<T> {
    pub fn of<const N: usize>(process: impl Process<T, N>) -> Self {
        Self::of_block(Single::<_, N>(process))
    }

    pub fn of_block(block: impl Block<T> + 'static) -> Self {
        Self {
            blocks: vec![Arc::new(block)],
        }
    }

    /// One weight for each basis function.
    pub fn of_features(features: Vec<Feature>, params: &Parameters<T>) -> Self {
        Self::sum(features.into_iter().map(|feature| {
            let dependences = feature.dependences.iter();
            let seeds = dependences.map(|on| params.seeds[on.param]).collect();
            Self::of(Weight { feature, seeds })
        }))
    }

    pub fn sum(addends: impl IntoIterator<Item = Self>) -> Self {
        let blocks = addends.into_iter().flat_map(|addend| addend.blocks);
        Self {
            blocks: blocks.collect(),
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut blocks: Vec<Arc<dyn Block<T>>> = Vec::new();
        for left in &self.blocks {
            for right in &other.blocks {
                blocks.push(Arc::new(Kronecker {
                    left: Arc::clone(left),
                    right: Arc::clone(right),
                }));
            }
        }
        Self { blocks }
    }

    /// How many numbers its state has.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.size()).sum()
    }
}
