//! A model as plain data: mean + kernel + noise, with its text forms.

mod formula;
mod parse;
mod print;
mod rules;
mod scanner;
pub mod starts;

pub use formula::{Formula, READY_FORMULAS};
pub use parse::expand_ranges;
pub use print::Style;
pub use scanner::quote_name;

use super::data::{Data, Points, Variable};
use super::kernel::noise::{self, NoiseKind};
use super::kernel::{Kernel, Term};
use super::math::Vector;
use super::param::Param;
use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Model {
    pub inputs: Vec<Variable>,
    pub mean: Option<Formula>,
    /// The mean when none is written: that of the data's y.
    pub level: f64,
    pub kernel: Kernel,
    pub noise: Option<Term>,
    /// The noise term was added because the text had none.
    pub noise_implied: bool,
}

impl Model {
    /// Reads the model language against the data's inputs.
    pub fn parse(text: &str, data: &Data) -> Result<Self> {
        parse::model(text, &data.inputs, data.errors.is_some())
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.kernel.terms().into_iter().chain(&self.noise)
    }

    /// The mean's parameters, then the kernel's, then the noise's. Every list of parameters has this order.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.mean
            .iter()
            .flat_map(|mean| &mean.params)
            .chain(self.terms().flat_map(|term| &term.params))
    }

    pub fn params_mut(&mut self) -> impl Iterator<Item = &mut Param> {
        let terms = self.kernel.terms_mut().into_iter().chain(&mut self.noise);
        self.mean
            .iter_mut()
            .flat_map(|mean| &mut mean.params)
            .chain(terms.flat_map(|term| &mut term.params))
    }

    /// Such as `rbf_2.length[temp]`.
    pub fn param_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .mean
            .iter()
            .flat_map(|mean| &mean.params)
            .map(|p| format!("mean.{}", p.name))
            .collect();
        let terms: Vec<&Term> = self.terms().collect();
        for (index, term) in terms.iter().enumerate() {
            let prefix = match terms[..index]
                .iter()
                .filter(|earlier| earlier.name() == term.name())
                .count()
            {
                0 => term.name().to_owned(),
                earlier => format!("{}_{}", term.name(), earlier + 1),
            };
            for group in term.params.chunk_by(|a, b| a.name == b.name) {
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
    pub fn encode(&self) -> Vector {
        self.learned()
            .map(|param| param.encode(param.value))
            .collect::<Vec<_>>()
            .into()
    }

    pub fn encoded_bounds(&self) -> Vec<(f64, f64)> {
        self.learned()
            .map(|param| (param.encode(param.range.0), param.encode(param.range.1)))
            .collect()
    }

    pub fn with_codes(&self, codes: &Vector) -> Self {
        let mut model = self.clone();
        for (param, code) in model.params_mut().filter(|param| param.learned).zip(codes) {
            param.value = param.decode(*code).clamp(param.range.0, param.range.1);
        }
        model
    }

    pub fn noise_kind(&self) -> Option<NoiseKind> {
        self.noise.as_ref().and_then(noise::kind)
    }

    pub fn mean_at(&self, x: &Points) -> Vec<f64> {
        self.mean
            .as_ref()
            .map_or_else(|| vec![self.level; x.nrows()], |mean| mean.values(x))
    }

    /// The variance that the noise term alone gives a reading at each point.
    pub fn noise_at(&self, x: &Points) -> Vec<f64> {
        self.noise
            .as_ref()
            .map_or_else(|| vec![0.0; x.nrows()], |term| noise::variances(term, x))
    }
}
