//! The least-squares problem: minimise S(θ) = Σ wᵢ² (yᵢ − f(xᵢ; θ))², with wᵢ = 1 / error bar.
//!
//! Variable projection (Golub and Pereyra, 1973): where f is linear in some of θ, those have a closed form given
//! the others. They need no starts, and the search runs over the others alone.

use super::linearised::Linearised;
use crate::numerics::data::Data;
use crate::numerics::math::vector::{dot, multiply};
use crate::numerics::math::{Matrix, column_mut, linalg};
use crate::numerics::model::{Formula, Source, Tape};
use crate::numerics::param::Param;
use std::sync::Arc;

/// The relative error of a formula's value that is put down to rounding, squared.
const SQUARED_ROUNDING: f64 = 1e-28;

/// One formula on one data set. θ holds the learned parameters, in order.
#[derive(Clone)]
pub struct Problem<'a> {
    formula: Formula,
    /// The formula's own, less any terms that have been left out.
    tape: Arc<Tape>,
    pub data: &'a Data,
    weights: Arc<[f64]>,
    /// The index in the formula of each element of θ.
    learned: Vec<usize>,
    /// The elements of θ that are solved for directly.
    linear: Vec<usize>,
}

/// A value of θ.
#[derive(Clone, Debug)]
pub struct Point {
    pub values: Vec<f64>,
    /// S(θ), which is infinite where the formula has no value.
    pub sum_of_squares: f64,
}

impl Point {
    /// Of equals, the first.
    pub fn lowest(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let by_fit = |a: &Self, b: &Self| a.sum_of_squares.total_cmp(&b.sum_of_squares);
        points.into_iter().min_by(by_fit)
    }
}

impl<'a> Problem<'a> {
    pub fn new(formula: &Formula, data: &'a Data) -> Self {
        let is_learned = |&index: &usize| formula.params[index].learned;
        let learned: Vec<usize> = (0..formula.params.len()).filter(is_learned).collect();
        let weights = match data.error_bars() {
            Some(error_bars) => error_bars.iter().map(|sd| sd.recip()).collect(),
            None => vec![1.0; data.len()].into(),
        };
        let is_unbounded = |param: &Param| param.range == (f64::NEG_INFINITY, f64::INFINITY);
        Self {
            formula: formula.clone(),
            tape: formula.tape().clone(),
            data,
            weights,
            linear: linear_elements(formula, &learned, is_unbounded),
            learned,
        }
    }

    /// The same problem with every parameter treated as nonlinear.
    pub fn without_projection(mut self) -> Self {
        self.linear.clear();
        self
    }

    /// Linear parameters are solved for even if they have bounds. That is good enough for a search, but need not give
    /// the lowest point within them.
    pub fn with_bounded_projection(mut self) -> Self {
        self.linear = linear_elements(&self.formula, &self.learned, |_| true);
        self
    }

    /// The same problem with these elements held at zero, and so without the terms that they multiply.
    pub fn without(&self, elements: &[usize]) -> Self {
        let params: Vec<usize> = elements.iter().map(|&j| self.learned[j]).collect();
        Self {
            tape: Arc::new(self.tape.with_zeros(&params)),
            ..self.clone()
        }
    }

    /// The same problem with these elements kept to one side of zero, as far as their bounds allow.
    pub fn with_sign(&self, elements: &[usize], sign: f64) -> Self {
        let mut problem = self.clone();
        for &j in elements {
            let (low, high) = self.param(j).range;
            let zero = self.clamped(j, 0.0);
            problem.formula.params[self.learned[j]].range = if sign > 0.0 {
                (zero, high)
            } else {
                (low, zero)
            };
        }
        problem
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The length of θ.
    pub fn size(&self) -> usize {
        self.learned.len()
    }

    /// The parameter that is element `j` of θ.
    pub fn param(&self, j: usize) -> &Param {
        &self.formula.params[self.learned[j]]
    }

    /// How the tape reads element `j`.
    pub fn source(&self, j: usize) -> Source {
        Source::Param(self.learned[j])
    }

    /// Whether element `j` has any effect.
    pub fn reads(&self, j: usize) -> bool {
        self.tape.sources().any(|source| source == self.source(j))
    }

    pub fn is_linear(&self, j: usize) -> bool {
        self.linear.contains(&j)
    }

    pub fn formula_at(&mut self, values: &[f64]) -> &Formula {
        for (&index, &value) in self.learned.iter().zip(values) {
            self.formula.params[index].value = value;
        }
        &self.formula
    }

    /// The value of every parameter, fixed ones too, as a tape takes them.
    pub fn all_values(&self, values: &[f64]) -> Vec<f64> {
        let mut all: Vec<f64> = self.formula.params.iter().map(|it| it.value).collect();
        for (&index, &value) in self.learned.iter().zip(values) {
            all[index] = value;
        }
        all
    }

    /// The point with these nonlinear values, kept within their bounds, and the best linear ones for them.
    pub fn project(&self, mut values: Vec<f64>) -> Point {
        for (j, value) in values.iter_mut().enumerate() {
            *value = self.clamped(j, *value);
        }
        let mut free: Vec<usize> = self
            .linear
            .iter()
            .copied()
            .filter(|&j| self.reads(j))
            .collect();
        while !free.is_empty() {
            // From zero, one Gauss–Newton step in the linear parameters is exact.
            for &j in &free {
                values[j] = 0.0;
            }
            let linearised = self.linearise_in(&values, &free);
            let solved = linearised.map(|it| it.step(&vec![0.0; free.len()]));
            let solved = solved.unwrap_or_else(|| Matrix::zeros(free.len(), 1));
            // One that passes its bound stays there, and the others are solved for again.
            let mut within = Vec::new();
            for (&j, &value) in free.iter().zip(&solved) {
                values[j] = self.clamped(j, value);
                within.extend((values[j] == value).then_some(j));
            }
            if within.len() == free.len() {
                break;
            }
            free = within;
        }
        Point {
            sum_of_squares: self.sum_of_squares(&values),
            values,
        }
    }

    fn clamped(&self, j: usize, value: f64) -> f64 {
        let (low, high) = self.param(j).range;
        value.clamp(low, high)
    }

    fn sum_of_squares(&self, values: &[f64]) -> f64 {
        let residuals = self.residuals(values);
        let sum = dot(&residuals, &residuals);
        if sum.is_finite() { sum } else { f64::INFINITY }
    }

    /// wᵢ (yᵢ − f(xᵢ; θ))
    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        self.residuals_from(self.tape.values(&self.all_values(values), &self.data.x))
    }

    fn residuals_from(&self, mut fitted: Vec<f64>) -> Vec<f64> {
        for ((entry, y), weight) in fitted.iter_mut().zip(&self.data.y).zip(&*self.weights) {
            *entry = (y - *entry) * weight;
        }
        fitted
    }

    /// The residuals, and wᵢ ∂f(xᵢ; θ)/∂θⱼ with a column for each of these elements.
    pub fn with_jacobian(&self, values: &[f64], elements: &[usize]) -> (Vec<f64>, Matrix) {
        let sources: Vec<Source> = elements.iter().map(|&j| self.source(j)).collect();
        let params = self.all_values(values);
        let (fitted, mut jacobian) = self.tape.with_jacobian(&params, &self.data.x, &sources);
        for j in 0..elements.len() {
            multiply(column_mut(&mut jacobian, j), &self.weights);
        }
        (self.residuals_from(fitted), jacobian)
    }

    /// The sum of squares that rounding alone can cause.
    pub fn rounding(&self) -> f64 {
        let square = |(y, weight): (&f64, &f64)| (y * weight).powi(2);
        let squares = self.data.y.iter().zip(&*self.weights).map(square);
        SQUARED_ROUNDING * squares.sum::<f64>()
    }

    /// The linear problem around `values`, if all is finite there.
    pub fn linearise(&self, values: &[f64]) -> Option<Linearised> {
        let all: Vec<usize> = (0..values.len()).collect();
        self.linearise_in(values, &all)
    }

    fn linearise_in(&self, values: &[f64], elements: &[usize]) -> Option<Linearised> {
        let (residuals, jacobian) = self.with_jacobian(values, elements);
        let triangle =
            linalg::qr_triangle(&jacobian, &Matrix::from_vec(residuals.len(), 1, residuals));
        Linearised::of(triangle)
    }

    /// The roots of the diagonal of (JᵀJ)⁻¹ S / n. Zero where the data does not determine a value. Beside error bars,
    /// S / n is at least 1, however well the formula happens to fit.
    pub fn standard_errors(&self, at: &Point) -> Option<Vec<f64>> {
        let jacobian = self.linearise(&at.values)?.jacobian();
        let information = linalg::gram(&jacobian);
        let inverse = linalg::pseudo_inverse(&information).ok()?.inverse;
        let least_variance = f64::from(self.data.has_error_bars());
        let variance = (at.sum_of_squares / self.data.len() as f64).max(least_variance);
        let error = |j: usize| (inverse[(j, j)] * variance).sqrt();
        Some((0..at.values.len()).map(error).collect())
    }
}

/// A set of eligible elements of θ that the formula is jointly linear in, chosen greedily.
fn linear_elements(
    formula: &Formula,
    learned: &[usize],
    is_eligible: impl Fn(&Param) -> bool,
) -> Vec<usize> {
    let mut elements = Vec::new();
    let mut indices = Vec::new();
    for (j, &index) in learned.iter().enumerate() {
        indices.push(index);
        if is_eligible(&formula.params[index]) && formula.is_linear_in(&indices) {
            elements.push(j);
        } else {
            indices.pop();
        }
    }
    elements
}
