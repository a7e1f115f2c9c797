//! Problems to solve.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{InputKind, Points, Variable};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::random::{low_discrepancy, normals};
use crate::numerics::math::{Matrix, column_mut, stats};
use crate::numerics::model::parse_kernel;
use crate::numerics::param::Param;
use crate::numerics::solver::{Memo, Problem, SOLVERS, Solution, Solver, Want, WeightPrior};

pub fn named(name: &str) -> &'static Solver {
    SOLVERS.iter().find(|solver| solver.name == name).unwrap()
}

/// How the noise is learned.
#[derive(Clone, Copy, Debug)]
pub enum Noise {
    /// One parameter scales every row's variance.
    Scaled,
    /// A second tilts it along the first input.
    Shaped,
}

#[derive(Clone)]
pub struct Fixture {
    pub kernel: Kernel,
    pub x: Points,
    pub targets: Matrix,
    pub noise: Vec<f64>,
    pub noise_derivatives: Vec<Vec<f64>>,
    pub weight_prior: WeightPrior,
    pub max_memory: u64,
    pub control: Control,
}

impl Fixture {
    /// Uneven points in 0..10 of which some repeat, with two targets and unequal noise. Omitted values are 1.
    pub fn new(kernel: &str, rows: usize, inputs: usize) -> Self {
        let variables: Vec<Variable> = (0..inputs).map(real_input).collect();
        Self::on(kernel, rows, &variables)
    }

    /// The same, with a further column that holds a category.
    pub fn with_category(kernel: &str, rows: usize, inputs: usize) -> Self {
        let mut variables: Vec<Variable> = (0..inputs).map(real_input).collect();
        variables.push(Variable {
            kind: InputKind::Category((0..10).map(|group| group.to_string()).collect()),
            ..Variable::named("group")
        });
        let mut fixture = Self::on(kernel, rows, &variables);
        for value in column_mut(&mut fixture.x, inputs) {
            *value = value.floor();
        }
        fixture
    }

    fn on(kernel: &str, rows: usize, variables: &[Variable]) -> Self {
        let mut x = Points::from_fn(rows, variables.len(), |i, input| {
            let index = if i % 7 == 3 { i / 2 } else { i };
            10.0 * low_discrepancy(index + 1, input).powf(1.1)
        });
        stats::sort(column_mut(&mut x, 0));
        let scatter = normals(rows, 2, 1);
        let targets = Matrix::from_fn(rows, 2, |i, j| {
            (x[i] + j as f64).sin() + 0.2 * scatter[(i, j)]
        });
        let noise = (0..rows).map(|i| 0.02 + 0.06 * low_discrepancy(i, 5));
        let fixture = Self {
            kernel: parse_kernel(kernel, variables).unwrap(),
            x,
            targets,
            noise: noise.collect(),
            noise_derivatives: Vec::new(),
            weight_prior: WeightPrior::Gaussian,
            max_memory: u64::MAX,
            control: Control::default(),
        };
        fixture.learning(Noise::Scaled)
    }

    pub fn learning(mut self, noise: Noise) -> Self {
        self.noise_derivatives = vec![self.noise.clone()];
        if let Noise::Shaped = noise {
            let tilt = |i: usize| self.noise[i] * (0.1 * self.x[i] - 0.5);
            let tilted = (0..self.noise.len()).map(tilt).collect();
            self.noise_derivatives.push(tilted);
        }
        self
    }

    pub fn is_taken_by(&self, solver: &Solver) -> bool {
        solver.takes(&self.kernel, &self.x, self.weight_prior)
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem {
            kernel: &self.kernel,
            x: &self.x,
            targets: &self.targets,
            noise: &self.noise,
            noise_derivatives: &self.noise_derivatives,
            weight_prior: self.weight_prior,
            max_memory: self.max_memory,
            control: &self.control,
        }
    }

    /// With its repeated points left as they are, so that the solver itself meets them.
    pub fn solve(&self, solver: &Solver, want: Want) -> Result<Solution> {
        solver.run_as_given(&self.problem(), want, &mut Memo::default())
    }

    /// With one parameter, counted as in the gradient, moved by `step`.
    pub fn moved(&self, index: usize, step: f64) -> Self {
        let mut moved = self.clone();
        let terms = moved.kernel.terms_mut().into_iter();
        let mut learned: Vec<&mut Param> = terms.flat_map(|term| &mut term.params).collect();
        learned.retain(|param| param.learned);
        if let Some(param) = learned.get_mut(index) {
            param.value = param.to_constrained(param.to_unconstrained(param.value) + step);
        } else {
            let derivative = &self.noise_derivatives[index - learned.len()];
            for (noise, derivative) in moved.noise.iter_mut().zip(derivative) {
                *noise += step * derivative;
            }
        }
        moved
    }
}

fn real_input(input: usize) -> Variable {
    Variable::named(["x", "b", "c", "d"][input])
}

/// Relative to the largest entry that is wanted.
#[track_caller]
pub fn assert_close(got: &[f64], want: &[f64], tolerance: f64, what: &str) {
    assert_eq!(got.len(), want.len(), "{what}");
    let largest = want.iter().map(|want| want.abs()).fold(0.0, f64::max);
    for (k, (got, want)) in got.iter().zip(want).enumerate() {
        assert!(
            (got - want).abs() <= tolerance * largest,
            "{what}, entry {k}: got {got}, want {want}"
        );
    }
}
