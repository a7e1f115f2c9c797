//! Which of a formula's parameters vary, and by how much.

use crate::numerics::data::Points;
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::model::{Formula, Grouping, Scope, Source};

/// One parameter that varies.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// Its index among the formula's parameters.
    pub param: usize,
    pub spread: f64,
    pub is_spread_learned: bool,
}

#[derive(Debug)]
pub struct Effects {
    pub formula: Formula,
    /// The category.
    pub input: usize,
    pub groups: usize,
    pub varying: Vec<Effect>,
    /// β
    means: Vec<f64>,
}

impl Effects {
    pub fn of(formula: &Formula, grouping: &Grouping) -> Self {
        let symbols = grouping.with_scope(Scope::Vary);
        let varying = symbols
            .zip(&grouping.spreads)
            .map(|(symbol, spread)| Effect {
                param: symbol.params.start,
                spread: spread.value,
                is_spread_learned: spread.learned,
            });
        Self {
            formula: formula.clone(),
            input: grouping.input,
            groups: grouping.labels.len(),
            varying: varying.collect(),
            means: formula.params.iter().map(|param| param.value).collect(),
        }
    }

    /// u = 0: the group in the middle of the population.
    pub fn typical(&self) -> Vector {
        Vector::zeros(self.varying.len())
    }

    /// ψ = β + S u
    pub fn params_at(&self, u: &Vector) -> Vec<f64> {
        let mut params = self.means.clone();
        for (effect, deviation) in self.varying.iter().zip(u) {
            params[effect.param] += effect.spread * deviation;
        }
        params
    }

    /// f, and J = ∂f/∂ψ with a column for each of the formula's parameters.
    pub fn with_jacobian(&self, u: &Vector, x: &Points) -> (Vec<f64>, Matrix) {
        let all: Vec<Source> = (0..self.means.len()).map(Source::Param).collect();
        let tape = self.formula.tape();
        tape.with_jacobian(&self.params_at(u), x, &all)
    }

    /// Z = ∂f/∂u, from J.
    pub fn by_deviations(&self, jacobian: &Matrix) -> Matrix {
        Matrix::from_fn(jacobian.nrows(), self.varying.len(), |row, j| {
            let effect = self.varying[j];
            effect.spread * jacobian[(row, effect.param)]
        })
    }

    /// The columns of the learned parameters, on the optimiser's scale.
    pub fn by_learned(&self, jacobian: &Matrix) -> Matrix {
        let params = self.formula.params.iter().enumerate();
        let learned: Vec<_> = params.filter(|(_, param)| param.learned).collect();
        Matrix::from_fn(jacobian.nrows(), learned.len(), |row, column| {
            let (index, param) = learned[column];
            param.scale * jacobian[(row, index)]
        })
    }
}
