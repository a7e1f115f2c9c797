//! The state-space form of a tree, from those of its terms.

use super::family::Term;
use super::sde::{Form, Markov, Parameters, Real, StateSpace};
use super::tree::Kernel;

impl Kernel {
    /// How many numbers the state of its form has, or None if it has no form. Builds no product and no basis.
    pub fn state_size(&self) -> Option<usize> {
        let mut children = self.children().iter().map(Kernel::state_size);
        match self {
            Kernel::Term(term) => term.state_size(),
            Kernel::Sum(_) => {
                children.try_fold(0, |sum: usize, size| Some(sum.saturating_add(size?)))
            }
            Kernel::Product(_) => children.try_fold(1, |product: usize, size| {
                Some(product.saturating_mul(size?))
            }),
            Kernel::Power(base, power) => Some(base.state_size()?.saturating_pow(*power)),
            Kernel::Change(..) => None,
        }
    }

    /// The form of each addend. Lane 0 holds derivatives by learned parameter number `first`, lane 1 by the next,
    /// and so on.
    pub fn forms<T: Real>(&self, first: usize) -> Option<Vec<Form<T>>>
    where
        dyn StateSpace: Markov<T>,
    {
        let mut seeder = Seeder { first, next: 0 };
        let addends = self.addends().iter();
        addends.map(|addend| form(addend, &mut seeder)).collect()
    }
}

impl Term {
    fn state_size(&self) -> Option<usize> {
        match self.family.state_space() {
            Some(markov) => {
                let params = Seeder::default().parameters::<f64>(self);
                Some(markov.form(&params).size())
            }
            None => Some(self.basis_size()? as usize),
        }
    }
}

/// Numbers the learned parameters in the order of the text.
#[derive(Default)]
struct Seeder {
    first: usize,
    next: usize,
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
