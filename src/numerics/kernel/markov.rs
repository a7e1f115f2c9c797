//! The state-space form of a tree, from those of its terms.

use super::family::Term;
use super::sde::{Block, Form, Markov, Parameters, Real, StateSpace};
use super::tree::Kernel;
use crate::numerics::kernel::sde::Support;
use std::iter::repeat_n;

/// The counts that decide what a form costs. Each saturates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateShape {
    /// How many numbers the state has.
    pub size: usize,
    /// The entries of A within its blocks,
    pub entries: usize,
    /// and how many of them are stored, which is those of one copy of each.
    pub stored: usize,
}

impl StateShape {
    /// Of a state whose numbers move independently.
    fn diagonal(size: usize) -> Self {
        Self {
            size,
            entries: size,
            stored: size,
        }
    }

    fn of_block(block: &dyn Block<f64>) -> Self {
        Self {
            size: block.size(),
            entries: block.size().saturating_mul(block.order()),
            stored: block.order().pow(2),
        }
    }

    /// Each count adds in a sum of kernels, and multiplies in a product.
    fn combined(self, other: Self, operation: fn(usize, usize) -> usize) -> Self {
        Self {
            size: operation(self.size, other.size),
            entries: operation(self.entries, other.entries),
            stored: operation(self.stored, other.stored),
        }
    }

    fn sum(mut addends: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        addends.try_fold(Self::diagonal(0), |sum, addend| {
            Some(sum.combined(addend?, usize::saturating_add))
        })
    }

    fn product(mut factors: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        factors.try_fold(Self::diagonal(1), |product, factor| {
            Some(product.combined(factor?, usize::saturating_mul))
        })
    }

    pub fn has_copies(self) -> bool {
        self.entries > self.stored
    }
}

impl Kernel {
    /// On rows in this many groups. None if it has no form. Builds no product and no basis.
    pub fn state_shape(&self, groups: usize) -> Option<StateShape> {
        let children = self
            .children()
            .iter()
            .map(|child| child.state_shape(groups));
        match self {
            Kernel::Term(term) => term.state_shape(groups),
            Kernel::Sum(_) => StateShape::sum(children),
            Kernel::Product(_) => StateShape::product(children),
            Kernel::Power(base, power) => {
                StateShape::product(repeat_n(base.state_shape(groups), *power as usize))
            }
            Kernel::Change(..) => None,
        }
    }

    /// On rows that are all of one group.
    pub fn state_size(&self) -> Option<usize> {
        Some(self.state_shape(1)?.size)
    }

    /// The form of each addend. Lane 0 holds derivatives by learned parameter number `first`, lane 1 by the next,
    /// and so on.
    pub fn forms<T: Real>(&self, first: usize, support: Support) -> Option<Vec<Form<T>>>
    where
        dyn StateSpace: Markov<T>,
    {
        let mut seeder = Seeder {
            first,
            next: 0,
            support,
        };
        let addends = self.addends().iter();
        addends.map(|addend| form(addend, &mut seeder)).collect()
    }
}

impl Term {
    fn state_shape(&self, groups: usize) -> Option<StateShape> {
        match self.family.state_space() {
            Some(markov) => {
                let mut params = Seeder::default().parameters::<f64>(self);
                params.support.groups = groups;
                let blocks = markov.form(&params).blocks;
                StateShape::sum(
                    blocks
                        .iter()
                        .map(|block| Some(StateShape::of_block(&**block))),
                )
            }
            None => Some(StateShape::diagonal(self.basis_size()? as usize)),
        }
    }
}

/// Numbers the learned parameters in the order of the text.
#[derive(Default)]
struct Seeder {
    first: usize,
    next: usize,
    support: Support,
}

impl Seeder {
    fn parameters<'a, T: Real>(&mut self, term: &'a Term) -> Parameters<'a, T> {
        let mut seeds = vec![T::ZERO; term.params.len()];
        for (seed, param) in seeds.iter_mut().zip(&term.params) {
            if !param.learned {
                continue;
            }
            if let Some(lane) = self.next.checked_sub(self.first) {
                *seed = T::seed(lane);
            }
            self.next += 1;
        }
        Parameters {
            params: &term.params,
            seeds,
            support: self.support,
        }
    }
}

fn form<T: Real>(kernel: &Kernel, seeder: &mut Seeder) -> Option<Form<T>>
where
    dyn StateSpace: Markov<T>,
{
    let mut children = Vec::new();
    for child in kernel.children() {
        children.push(form(child, seeder)?);
    }
    match kernel {
        Kernel::Term(term) => {
            let params = seeder.parameters(term);
            match term.family.state_space() {
                Some(markov) => Some(markov.form(&params)),
                None => Some(Form::of_features(
                    term.family.basis()?.features(term),
                    &params,
                )),
            }
        }
        Kernel::Sum(_) => Some(Form::sum(children)),
        Kernel::Product(_) => product(children),
        Kernel::Power(_, power) => product(vec![children.pop()?; *power as usize]),
        Kernel::Change(..) => None,
    }
}

fn product<T: Real>(factors: Vec<Form<T>>) -> Option<Form<T>> {
    let factors = factors.into_iter();
    factors.reduce(|product, factor| product.times(&factor))
}
