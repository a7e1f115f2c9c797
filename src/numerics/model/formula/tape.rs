//! An expression as a list of steps, differentiated in reverse mode (Griewank and Walther, *Evaluating Derivatives*).
//!
//! The forward sweep finds the value vᵢ of each step from those of earlier ones; the last is the result m. The reverse
//! sweep finds each adjoint v̄ᵢ = ∂m/∂vᵢ: from v̄ = 1 at the last step, step j adds v̄ⱼ ∂vⱼ/∂vᵢ to each of its
//! operands i. Then ∂m/∂θ is the sum of the adjoints of the steps that read θ.

use super::functions::{Binary, Dependence, Form, Function, Unary};
use crate::numerics::data::Points;
use crate::numerics::math::Matrix;
use std::ops::Range;

/// Each step works on this many rows at a time: enough to pay for its dispatch, and few enough to stay in the cache.
const BLOCK_ROWS: usize = 64;

/// A value that comes from outside the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Input(usize),
    Param(usize),
}

/// Operands are the indices of earlier steps.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Number(f64),
    Read(Source),
    Unary(&'static Unary, usize),
    Binary(&'static Binary, [usize; 2]),
}

impl Step {
    pub fn operands(&self) -> &[usize] {
        match self {
            Self::Number(_) | Self::Read(_) => &[],
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
        }
    }

    pub fn form(&self) -> Option<Form> {
        match self {
            Self::Number(_) | Self::Read(_) => None,
            Self::Unary(function, _) => Some(function.form),
            Self::Binary(function, _) => Some(function.form),
        }
    }

    /// The same step on a tape where each operand has moved.
    pub fn relinked(self, moved: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Number(_) | Self::Read(_) => self,
            Self::Unary(function, operand) => Self::Unary(function, moved(operand)),
            Self::Binary(function, operands) => Self::Binary(function, operands.map(moved)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tape {
    steps: Vec<Step>,
}

/// One number for each step and each row of a block.
#[derive(Default)]
struct Sweep {
    numbers: Vec<f64>,
    rows: usize,
}

impl Sweep {
    fn resize(&mut self, steps: usize, rows: usize) {
        self.rows = rows;
        self.numbers.resize(steps * rows, 0.0);
    }

    fn of(&self, step: usize) -> &[f64] {
        &self.numbers[step * self.rows..][..self.rows]
    }

    /// The numbers of all the steps before `step`, and its own.
    fn split_at(&mut self, step: usize) -> (&mut [f64], &mut [f64]) {
        let (earlier, rest) = self.numbers.split_at_mut(step * self.rows);
        (earlier, &mut rest[..self.rows])
    }

    /// v̄ᵢ += v̄ⱼ ∂vⱼ/∂vᵢ for step j and its operand i, where `partial` gives ∂vⱼ/∂vᵢ at a row.
    fn propagate(&mut self, step: usize, operand: usize, partial: impl Fn(usize) -> f64) {
        let (earlier, adjoints) = self.split_at(step);
        let targets = &mut earlier[operand * adjoints.len()..];
        for (row, (target, &adjoint)) in targets.iter_mut().zip(&*adjoints).enumerate() {
            let partial = partial(row);
            // A factor of exactly 0 wins over an infinite one, as in d/db of (b·x)^½ at x = 0.
            if adjoint != 0.0 && partial != 0.0 {
                *target += adjoint * partial;
            }
        }
    }
}

impl Tape {
    /// Appends a step, and gives its index.
    pub fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Appends a call with one operand for each of the function's arguments, and gives its index.
    pub fn call(&mut self, function: &'static Function, operands: &[usize]) -> usize {
        self.push(match function {
            Function::Unary(function) => Step::Unary(function, operands[0]),
            Function::Binary(function) => Step::Binary(function, [operands[0], operands[1]]),
        })
    }

    /// Appends the steps of another tape, and gives the index of its result.
    pub fn append(&mut self, other: &Self) -> usize {
        let first = self.steps.len();
        let moved = |step: &Step| step.relinked(|operand| first + operand);
        self.steps.extend(other.steps.iter().map(moved));
        self.last()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The step that takes this one as an operand. A tape is a tree, so there is one for all but the last.
    pub fn consumer(&self, step: usize) -> Option<usize> {
        (step + 1..self.steps.len()).find(|&later| self.steps[later].operands().contains(&step))
    }

    /// The steps that read `source`.
    pub fn steps_reading(&self, source: Source) -> impl Iterator<Item = usize> {
        let reads = move |step: &Step| matches!(step, Step::Read(read) if *read == source);
        (0..self.steps.len()).filter(move |&step| reads(&self.steps[step]))
    }

    /// What it reads, in order and with repeats.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.steps.iter().filter_map(|step| match step {
            Step::Read(source) => Some(*source),
            _ => None,
        })
    }

    /// How many columns its points must have.
    pub fn inputs_needed(&self) -> usize {
        let needed = |source| match source {
            Source::Input(input) => input + 1,
            Source::Param(_) => 0,
        };
        self.sources().map(needed).max().unwrap_or(0)
    }

    /// How the result depends on the chosen sources.
    pub fn dependence(&self, chosen: &[Source]) -> Dependence {
        self.dependences(chosen)[self.last()]
    }

    /// m at each point.
    pub fn values(&self, params: &[f64], x: &Points) -> Vec<f64> {
        let mut results = Vec::with_capacity(x.nrows());
        let mut values = Sweep::default();
        for rows in blocks(x.nrows()) {
            self.forward(params, x, rows, &mut values);
            results.extend_from_slice(values.of(self.last()));
        }
        results
    }

    /// m at each point, and its derivatives, with a column for each of the chosen sources.
    pub fn with_jacobian(
        &self,
        params: &[f64],
        x: &Points,
        chosen: &[Source],
    ) -> (Vec<f64>, Matrix) {
        let dependences = self.dependences(chosen);
        let readers = self.readers(chosen);
        let mut results = Vec::with_capacity(x.nrows());
        let mut jacobian = Matrix::zeros(x.nrows(), chosen.len());
        let mut values = Sweep::default();
        let mut adjoints = Sweep::default();
        for rows in blocks(x.nrows()) {
            self.forward(params, x, rows.clone(), &mut values);
            results.extend_from_slice(values.of(self.last()));
            self.reverse(&values, &dependences, &mut adjoints);
            for &(step, column) in &readers {
                for (row, adjoint) in rows.clone().zip(adjoints.of(step)) {
                    jacobian[(row, column)] += adjoint;
                }
            }
        }
        (results, jacobian)
    }

    /// The step that gives the result. The parser leaves no tape empty.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    /// How each step depends on the chosen sources.
    fn dependences(&self, chosen: &[Source]) -> Vec<Dependence> {
        let mut found: Vec<Dependence> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            found.push(match *step {
                Step::Read(source) if chosen.contains(&source) => Dependence::Linear,
                Step::Number(_) | Step::Read(_) => Dependence::Constant,
                Step::Unary(function, a) => (function.dependence)(found[a]),
                Step::Binary(function, [a, b]) => (function.dependence)(found[a], found[b]),
            });
        }
        found
    }

    /// Each step that reads a chosen source, last first, with that source's index in `chosen`.
    fn readers(&self, chosen: &[Source]) -> Vec<(usize, usize)> {
        let mut readers = Vec::new();
        for (index, step) in self.steps.iter().enumerate().rev() {
            if let Step::Read(source) = step
                && let Some(column) = chosen.iter().position(|chosen| chosen == source)
            {
                readers.push((index, column));
            }
        }
        readers
    }

    fn forward(&self, params: &[f64], x: &Points, rows: Range<usize>, values: &mut Sweep) {
        let count = rows.len();
        values.resize(self.steps.len(), count);
        for (index, step) in self.steps.iter().enumerate() {
            let (earlier, out) = values.split_at(index);
            let operand = |step: usize| &earlier[step * count..][..count];
            match *step {
                Step::Number(value) => out.fill(value),
                Step::Read(Source::Param(param)) => out.fill(params[param]),
                Step::Read(Source::Input(input)) => {
                    out.copy_from_slice(&x.as_slice()[input * x.nrows()..][rows.clone()]);
                }
                Step::Unary(function, a) => {
                    for (out, &a) in out.iter_mut().zip(operand(a)) {
                        *out = (function.value)(a);
                    }
                }
                Step::Binary(function, [a, b]) => {
                    for ((out, &a), &b) in out.iter_mut().zip(operand(a)).zip(operand(b)) {
                        *out = (function.value)(a, b);
                    }
                }
            }
        }
    }

    /// Steps that depend on no chosen source need no adjoint.
    fn reverse(&self, values: &Sweep, dependences: &[Dependence], adjoints: &mut Sweep) {
        let needs_adjoint = |step: usize| dependences[step] != Dependence::Constant;
        adjoints.resize(self.steps.len(), values.rows);
        let (operands, result) = adjoints.split_at(self.last());
        operands.fill(0.0);
        result.fill(1.0);
        for (index, step) in self.steps.iter().enumerate().rev() {
            match *step {
                Step::Unary(function, operand) if needs_adjoint(operand) => {
                    let a = values.of(operand);
                    adjoints.propagate(index, operand, |row| (function.derivative)(a[row]));
                }
                Step::Binary(function, operands) => {
                    let [a, b] = operands.map(|operand| values.of(operand));
                    let own = values.of(index);
                    for (operand, partial) in operands.into_iter().zip(function.partials) {
                        if needs_adjoint(operand) {
                            let at = |row: usize| partial(a[row], b[row], own[row]);
                            adjoints.propagate(index, operand, at);
                        }
                    }
                }
                Step::Number(_) | Step::Read(_) | Step::Unary(..) => {}
            }
        }
    }
}

fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..rows).step_by(BLOCK_ROWS);
    starts.map(move |start| start..rows.min(start + BLOCK_ROWS))
}
