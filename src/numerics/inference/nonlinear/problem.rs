//! The least-squares problem: minimise S(θ) = Σ wᵢ² (yᵢ − f(xᵢ; θ))², with wᵢ = 1 / error bar.
//!
//! Variable projection (Golub and Pereyra, 1973): where f is linear in some of θ, those have a closed form given
//! the others. They need no starts, and the search runs over the others alone.

use crate::numerics::data::Data;
use crate::numerics::math::vector::{dot, multiply};
use crate::numerics::math::{Matrix, column_mut, linalg};
use crate::numerics::model::Formula;
use crate::numerics::param::Param;

/// Sizes up to this can be squared.
const LARGEST: f64 = 1e150;
/// The relative error of a formula's value that is put down to rounding, squared.
const SQUARED_ROUNDING: f64 = 1e-28;
/// Each column is damped by at least this share of its norm, so that dependent columns give a finite step,
const LEAST_RELATIVE_DAMPING: f64 = 1e-14;
/// and by at least this, so that a column of zeros does.
const LEAST_DAMPING: f64 = 1e-140;

/// One formula on one data set. θ holds the learned parameters, in order.
#[derive(Clone)]
pub struct Problem<'a> {
    formula: Formula,
    data: &'a Data,
    weights: Vec<f64>,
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

impl<'a> Problem<'a> {
    pub fn new(formula: &Formula, data: &'a Data) -> Self {
        let is_learned = |&index: &usize| formula.params[index].learned;
        let learned: Vec<usize> = (0..formula.params.len()).filter(is_learned).collect();
        let weights = match data.error_bars() {
            Some(error_bars) => error_bars.iter().map(|sd| sd.recip()).collect(),
            None => vec![1.0; data.len()],
        };
        Self {
            formula: formula.clone(),
            data,
            weights,
            linear: linear_elements(formula, &learned),
            learned,
        }
    }

    /// The same problem with every parameter treated as nonlinear.
    pub fn without_projection(mut self) -> Self {
        self.linear.clear();
        self
    }

    /// The parameter that is element `j` of θ.
    pub fn param(&self, j: usize) -> &Param {
        &self.formula.params[self.learned[j]]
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

    /// The point with these nonlinear values, kept within their bounds, and the best linear ones for them.
    pub fn project(&mut self, mut values: Vec<f64>) -> Point {
        for (j, value) in values.iter_mut().enumerate() {
            let (low, high) = self.param(j).range;
            *value = if self.is_linear(j) {
                0.0
            } else {
                value.clamp(low, high)
            };
        }
        // From zero, one Gauss–Newton step in the linear parameters is exact.
        let linear = self.linear.clone();
        if !linear.is_empty()
            && let Some(linearised) = self.linearise_in(&values, &linear)
        {
            let step = linearised.step(&vec![0.0; linear.len()]);
            for (&j, &value) in linear.iter().zip(&step) {
                values[j] = value;
            }
        }
        Point {
            sum_of_squares: self.sum_of_squares(&values),
            values,
        }
    }

    fn sum_of_squares(&mut self, values: &[f64]) -> f64 {
        let residuals = self.residuals(values);
        let sum = dot(&residuals, &residuals);
        if sum.is_finite() { sum } else { f64::INFINITY }
    }

    /// wᵢ (yᵢ − f(xᵢ; θ))
    pub fn residuals(&mut self, values: &[f64]) -> Vec<f64> {
        let data = self.data;
        let fitted = self.formula_at(values).values(&data.x);
        (0..data.len())
            .map(|row| self.residual(row, &fitted))
            .collect()
    }

    fn residual(&self, row: usize, fitted: &[f64]) -> f64 {
        (self.data.y[row] - fitted[row]) * self.weights[row]
    }

    /// The sum of squares that rounding alone can cause.
    pub fn rounding(&self) -> f64 {
        let square = |(y, weight): (&f64, &f64)| (y * weight).powi(2);
        let squares = self.data.y.iter().zip(&self.weights).map(square);
        SQUARED_ROUNDING * squares.sum::<f64>()
    }

    /// The linear problem around `values`, if all is finite there.
    pub fn linearise(&mut self, values: &[f64]) -> Option<Linearised> {
        let all: Vec<usize> = (0..values.len()).collect();
        self.linearise_in(values, &all)
    }

    fn linearise_in(&mut self, values: &[f64], elements: &[usize]) -> Option<Linearised> {
        let data = self.data;
        let (fitted, jacobian) = self.formula_at(values).with_jacobian(&data.x);
        let mut jacobian = jacobian.select_columns(elements);
        for j in 0..elements.len() {
            multiply(column_mut(&mut jacobian, j), &self.weights);
        }
        let residuals = Matrix::from_fn(data.len(), 1, |row, _| self.residual(row, &fitted));
        let triangle = linalg::qr_triangle(&jacobian, &residuals);
        let is_finite = triangle.iter().all(|value| value.abs() < LARGEST);
        is_finite.then_some(Linearised { triangle })
    }

    /// The roots of the diagonal of (JᵀJ)⁻¹ S / n. Zero where the data does not determine a value.
    pub fn standard_errors(&mut self, at: &Point) -> Option<Vec<f64>> {
        let jacobian = self.linearise(&at.values)?.jacobian();
        let information = linalg::gram(&jacobian);
        let inverse = linalg::pseudo_inverse(&information).ok()?.inverse;
        let rows = self.data.len() as f64;
        let error = |j: usize| (inverse[(j, j)] * at.sum_of_squares / rows).sqrt();
        Some((0..at.values.len()).map(error).collect())
    }
}

/// A set of unbounded elements of θ that the formula is jointly linear in, chosen greedily.
fn linear_elements(formula: &Formula, learned: &[usize]) -> Vec<usize> {
    let mut elements = Vec::new();
    let mut indices = Vec::new();
    for (j, &index) in learned.iter().enumerate() {
        let is_unbounded = formula.params[index].range == (f64::NEG_INFINITY, f64::INFINITY);
        indices.push(index);
        if is_unbounded && formula.is_linear_in(&indices) {
            elements.push(j);
        } else {
            indices.pop();
        }
    }
    elements
}

/// S(θ + d) ≈ |J d − r|², for the weighted Jacobian J and residuals r.
///
/// It is held as the R of the QR factorisation of [J | r], which has the same norms in far fewer rows.
pub struct Linearised {
    triangle: Matrix,
}

impl Linearised {
    fn parameters(&self) -> usize {
        self.triangle.ncols() - 1
    }

    /// QᵀJ
    fn jacobian(&self) -> Matrix {
        self.triangle.columns(0, self.parameters()).into_owned()
    }

    pub fn column_norm(&self, j: usize) -> f64 {
        self.triangle.column(j).norm()
    }

    /// Element `j` of Jᵀr, the direction in which S falls fastest.
    pub fn downhill(&self, j: usize) -> f64 {
        let residuals = self.triangle.column(self.parameters());
        self.triangle.column(j).dot(&residuals)
    }

    /// |J d|², which is the fall in S that a Gauss–Newton step d promises.
    pub fn promised_fall(&self, step: &Matrix) -> f64 {
        (self.jacobian() * step).norm_squared()
    }

    /// The d that minimises |J d − r|² + Σ (dampingⱼ dⱼ)².
    pub fn step(&self, damping: &[f64]) -> Matrix {
        let p = self.parameters();
        let mut ridge = Matrix::zeros(p, p + 1);
        for j in 0..p {
            let least = (LEAST_RELATIVE_DAMPING * self.column_norm(j)).max(LEAST_DAMPING);
            ridge[(j, j)] = damping[j].clamp(least, LARGEST);
        }
        let stacked = linalg::stacked(&[ridge, self.triangle.clone()]);
        let r = linalg::qr_triangle(&stacked, &Matrix::zeros(stacked.nrows(), 0));
        let lower = r.view((0, 0), (p, p)).transpose();
        linalg::solve_lower_transposed(&lower, r.view((0, p), (p, 1)).into_owned())
    }
}
