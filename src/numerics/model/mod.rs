//! A model as plain data: mean + kernel + noise, with its text forms.

mod formula;
mod parse;
mod print;
mod rules;
mod scanner;

pub use formula::{Formula, READY_FORMULAS};
pub use parse::expand_ranges;
pub use print::Style;
pub use scanner::quote_name;

use super::data::{Data, Points, Variable};
use super::kernel::Kernel;
use super::likelihood::Likelihood;
use super::math::Vector;
use super::param::{Param, ParamId};
use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Model {
    pub inputs: Vec<Variable>,
    pub mean: Option<Formula>,
    /// The mean when none is written: that of the data's y.
    pub level: f64,
    pub kernel: Kernel,
    pub likelihood: Likelihood,
    /// The noise term was added because the text had none.
    pub noise_implied: bool,
}

impl Model {
    /// Reads the model language against the data's inputs.
    pub fn parse(text: &str, data: &Data) -> Result<Self> {
        parse::model(text, &data.inputs, data.has_error_bars())
    }

    /// The name and the parameters of each term of the kernel, and then of the likelihood.
    fn terms(&self) -> Vec<(&'static str, &[Param])> {
        let terms = self
            .kernel
            .terms()
            .into_iter()
            .map(|term| (term.name(), &term.params[..]));
        terms
            .chain([(self.likelihood.name(), &self.likelihood.params[..])])
            .collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = ParamId> + use<> {
        (0..self.params().count()).map(ParamId::from_index)
    }

    /// The ids of the learned parameters, in order.
    pub fn learned_ids(&self) -> Vec<ParamId> {
        self.ids()
            .zip(self.params())
            .filter(|(_, param)| param.learned)
            .map(|(id, _)| id)
            .collect()
    }

    pub fn param(&self, id: ParamId) -> Option<&Param> {
        self.params().nth(id.index())
    }

    pub fn param_mut(&mut self, id: ParamId) -> Option<&mut Param> {
        self.params_mut().nth(id.index())
    }

    /// The mean's parameters, then the kernel's, then the noise's. Every list of parameters has this order.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.mean
            .iter()
            .flat_map(|mean| &mean.params)
            .chain(self.terms().into_iter().flat_map(|(_, params)| params))
    }

    pub fn params_mut(&mut self) -> impl Iterator<Item = &mut Param> {
        let terms = self.kernel.terms_mut().into_iter();
        self.mean
            .iter_mut()
            .flat_map(|mean| &mut mean.params)
            .chain(terms.flat_map(|term| &mut term.params))
            .chain(&mut self.likelihood.params)
    }

    /// Such as `rbf_2.length[temp]`.
    pub fn param_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .mean
            .iter()
            .flat_map(|mean| &mean.params)
            .map(|p| format!("mean.{}", p.name))
            .collect();
        let terms = self.terms();
        for (index, term) in terms.iter().enumerate() {
            let prefix = match terms[..index]
                .iter()
                .filter(|earlier| earlier.0 == term.0)
                .count()
            {
                0 => term.0.to_owned(),
                earlier => format!("{}_{}", term.0, earlier + 1),
            };
            for group in term.1.chunk_by(|a, b| a.name == b.name) {
                names.extend(
                    group
                        .iter()
                        .enumerate()
                        .map(|(k, param)| match param.input {
                            _ if group.len() == 1 => format!("{prefix}.{}", param.name),
                            Some(input) => {
                                format!("{prefix}.{}[{}]", param.name, self.inputs[input].name)
                            }
                            None => format!("{prefix}.{}[{}]", param.name, k + 1),
                        }),
                );
            }
        }
        names
    }

    pub fn learned(&self) -> impl Iterator<Item = &Param> {
        self.params().filter(|param| param.learned)
    }

    /// How many of the mean's parameters are learned.
    pub fn learned_in_mean(&self) -> usize {
        self.mean
            .iter()
            .flat_map(|mean| &mean.params)
            .filter(|param| param.learned)
            .count()
    }

    /// The learned values on the optimiser's scale.
    pub fn unconstrained(&self) -> Vector {
        self.learned()
            .map(|param| param.to_unconstrained(param.value))
            .collect::<Vec<_>>()
            .into()
    }

    pub fn unconstrained_bounds(&self) -> Vec<(f64, f64)> {
        self.learned()
            .map(|param| {
                (
                    param.to_unconstrained(param.range.0),
                    param.to_unconstrained(param.range.1),
                )
            })
            .collect()
    }

    pub fn with_unconstrained(&self, codes: &Vector) -> Self {
        let mut model = self.clone();
        for (param, code) in model.params_mut().filter(|param| param.learned).zip(codes) {
            param.value = param
                .to_constrained(*code)
                .clamp(param.range.0, param.range.1);
        }
        model
    }

    pub fn mean_at(&self, x: &Points) -> Vec<f64> {
        self.mean
            .as_ref()
            .map_or_else(|| vec![self.level; x.nrows()], |mean| mean.values(x))
    }
}
