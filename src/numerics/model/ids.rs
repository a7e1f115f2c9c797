//! A model's parameters: their ids, their names, and the vector of them that the optimiser moves.
//!
//! Every list has one order: the mean's parameters, their spreads, then each kernel term's as in the text, then the likelihood's.

use super::definition::Model;
use super::formula::Formula;
use crate::numerics::math::Vector;
use crate::numerics::param::Param;

/// Names one parameter of a model, and the same one in every model of that structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParamId(usize);

#[derive(Clone, Debug)]
pub struct NamedParam<'a> {
    pub id: ParamId,
    /// Such as `rbf_2.length[temp]`.
    pub name: String,
    pub param: &'a Param,
}

impl Model {
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        let of_kernel = self.kernel.params();
        let of_likelihood = &self.likelihood.params;
        let of_mean = self.mean.iter().flat_map(Formula::all_params);
        of_mean.chain(of_kernel).chain(of_likelihood)
    }

    pub fn params_mut(&mut self) -> impl Iterator<Item = &mut Param> {
        let of_mean = self.mean.iter_mut().flat_map(Formula::all_params_mut);
        let terms = self.kernel.terms_mut();
        let of_kernel = terms.into_iter().flat_map(|term| &mut term.params);
        of_mean.chain(of_kernel).chain(&mut self.likelihood.params)
    }

    fn mean_params(&self) -> &[Param] {
        self.mean.as_ref().map_or(&[], |mean| &mean.params)
    }

    pub fn indexed_params(&self) -> impl Iterator<Item = (ParamId, &Param)> {
        (0..).map(ParamId).zip(self.params())
    }

    /// An id means something only in models of the structure that made it.
    pub fn param(&self, id: ParamId) -> Option<&Param> {
        self.params().nth(id.0)
    }

    pub fn param_mut(&mut self, id: ParamId) -> Option<&mut Param> {
        self.params_mut().nth(id.0)
    }

    /// The parameter that reports call `name`.
    pub fn find_param(&self, name: &str) -> Option<ParamId> {
        let names = self.param_names();
        names.iter().position(|known| known == name).map(ParamId)
    }

    pub fn param_name(&self, id: ParamId) -> Option<String> {
        self.param_names().into_iter().nth(id.0)
    }

    pub fn named_params(&self) -> Vec<NamedParam<'_>> {
        let named = self.indexed_params().zip(self.param_names());
        named
            .map(|((id, param), name)| NamedParam { id, name, param })
            .collect()
    }

    /// Such as `mean.tau`, `rbf.sd`, and `rbf_2.length[temp]` in the second use of a family.
    pub fn param_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if let Some(mean) = &self.mean {
            let owner = mean.units.keyword();
            names.extend(
                mean.all_params()
                    .map(|param| format!("{owner}.{}", param.name)),
            );
        }
        let terms = self.kernel.terms();
        for (index, term) in terms.iter().enumerate() {
            let family = term.name();
            let earlier = terms[..index].iter().filter(|other| other.name() == family);
            let owner = match earlier.count() {
                0 => family.to_owned(),
                count => format!("{family}_{}", count + 1),
            };
            self.push_names(&owner, &term.params, &mut names);
        }
        self.push_names(self.likelihood.name(), &self.likelihood.params, &mut names);
        names
    }

    /// Parameters that share a name are told apart by their input, or else by a number.
    fn push_names(&self, owner: &str, params: &[Param], names: &mut Vec<String>) {
        for group in params.chunk_by(|a, b| a.name == b.name) {
            for (index, param) in group.iter().enumerate() {
                let subscript = match param.input {
                    _ if group.len() == 1 => String::new(),
                    Some(input) => format!("[{}]", self.inputs[input].name),
                    None => format!("[{}]", index + 1),
                };
                names.push(format!("{owner}.{}{subscript}", param.name));
            }
        }
    }

    pub fn learned(&self) -> impl Iterator<Item = &Param> {
        self.params().filter(|param| param.learned)
    }

    pub fn learned_mut(&mut self) -> impl Iterator<Item = &mut Param> {
        self.params_mut().filter(|param| param.learned)
    }

    pub fn learned_ids(&self) -> Vec<ParamId> {
        let learned = self.indexed_params().filter(|(_, param)| param.learned);
        learned.map(|(id, _)| id).collect()
    }

    /// Where a learned parameter stands in [`Self::unconstrained`], and so in gradients.
    pub fn learned_index(&self, id: ParamId) -> Option<usize> {
        self.learned_ids().binary_search(&id).ok()
    }

    /// How many of the mean's parameters are learned. The spreads of a population are not among them.
    pub fn learned_in_mean(&self) -> usize {
        let params = self.mean_params();
        params.iter().filter(|param| param.learned).count()
    }

    /// The learned values on the optimiser's scale.
    pub fn unconstrained(&self) -> Vector {
        let value = |param: &Param| param.to_unconstrained(param.value);
        Vector::from_vec(self.learned().map(value).collect())
    }

    /// The lower and upper bound of each learned value, on the optimiser's scale.
    pub fn unconstrained_bounds(&self) -> Vec<(f64, f64)> {
        let bounds = |param: &Param| {
            let (low, high) = param.range;
            (param.to_unconstrained(low), param.to_unconstrained(high))
        };
        self.learned().map(bounds).collect()
    }

    /// The inverse of [`Self::unconstrained`], kept within the bounds.
    pub fn with_unconstrained(&self, unconstrained: &Vector) -> Self {
        let mut model = self.clone();
        for (param, &coordinate) in model.learned_mut().zip(unconstrained) {
            let (low, high) = param.range;
            param.value = param.to_constrained(coordinate).clamp(low, high);
        }
        model
    }
}
