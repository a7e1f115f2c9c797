//! A tape's values, and its derivatives in reverse mode (Griewank and Walther, *Evaluating Derivatives*).
//!
//! The forward sweep finds the value vᵢ of each step from those of earlier ones; the last is the result m. The reverse
//! sweep finds each adjoint v̄ᵢ = ∂m/∂vᵢ: from v̄ = 1 at the last step, step j adds v̄ⱼ ∂vⱼ/∂vᵢ to each of its
//! operands i. Then ∂m/∂θ is the sum of the adjoints of the steps that read θ.

use super::functions::{Dependence, Form};
use super::tape::{Source, Step, Tape};
use crate::numerics::data::Points;
use crate::numerics::math::{Matrix, column_mut};
use std::ops::Range;

/// Each step works on this many rows at a time: enough to pay for its dispatch, and few enough to stay in the cache.
const BLOCK_ROWS: usize = 64;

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
    /// m at each point.
    pub fn values(&self, params: &[f64], x: &Points) -> Vec<f64> {
        let varies = self.dependences_on_inputs();
        let mut results = Vec::with_capacity(x.nrows());
        let mut values = Sweep::default();
        for rows in blocks(x.nrows()) {
            self.forward(params, x, rows, &varies, &mut values);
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
        let group_readers = self.group_readers(chosen);
        let varies = self.dependences_on_inputs();
        let mut results = Vec::with_capacity(x.nrows());
        let mut jacobian = Matrix::zeros(x.nrows(), chosen.len());
        let mut values = Sweep::default();
        let mut adjoints = Sweep::default();
        for rows in blocks(x.nrows()) {
            self.forward(params, x, rows.clone(), &varies, &mut values);
            results.extend_from_slice(values.of(self.last()));
            self.reverse(&values, &dependences, &mut adjoints);
            for &(step, column) in &readers {
                let entries = &mut column_mut(&mut jacobian, column)[rows.clone()];
                for (entry, adjoint) in entries.iter_mut().zip(adjoints.of(step)) {
                    *entry += adjoint;
                }
            }
            for (step, input, columns) in &group_readers {
                for (row, adjoint) in rows.clone().zip(adjoints.of(*step)) {
                    if let Some(&Some(column)) = columns.get(x[(row, *input)] as usize) {
                        jacobian[(row, column)] += adjoint;
                    }
                }
            }
        }
        (results, jacobian)
    }

    fn dependences_on_inputs(&self) -> Vec<Dependence> {
        let inputs: Vec<Source> = (0..self.inputs_needed()).map(Source::Input).collect();
        self.dependences(&inputs)
    }

    /// Each step that reads a chosen source, last first, with that source's index in `chosen`.
    fn readers(&self, chosen: &[Source]) -> Vec<(usize, usize)> {
        let mut readers = Vec::new();
        for (index, step) in self.steps().iter().enumerate().rev() {
            if let Step::Read(source) = step
                && let Some(column) = chosen.iter().position(|chosen| chosen == source)
            {
                readers.push((index, column));
            }
        }
        readers
    }

    /// Each step that reads a group's value, with its category, and the index in `chosen` of each group's parameter.
    fn group_readers(&self, chosen: &[Source]) -> Vec<(usize, usize, Vec<Option<usize>>)> {
        let column = |param| chosen.iter().position(|&it| it == Source::Param(param));
        let mut readers = Vec::new();
        for (index, step) in self.steps().iter().enumerate() {
            if let Step::OfGroup(read) = step {
                readers.push((index, read.input, read.params().map(column).collect()));
            }
        }
        readers
    }

    fn forward(
        &self,
        params: &[f64],
        x: &Points,
        rows: Range<usize>,
        varies: &[Dependence],
        values: &mut Sweep,
    ) {
        let count = rows.len();
        // A step that no input reaches keeps its values from the last block.
        let is_reused = values.rows == count;
        values.resize(self.steps().len(), count);
        for (index, step) in self.steps().iter().enumerate() {
            if is_reused && varies[index] == Dependence::Constant {
                continue;
            }
            let (earlier, out) = values.split_at(index);
            let operand = |step: usize| &earlier[step * count..][..count];
            match *step {
                Step::Number(value) => out.fill(value),
                Step::Read(Source::Param(param)) => out.fill(params[param]),
                Step::Read(Source::Input(input)) => {
                    out.copy_from_slice(&x.as_slice()[input * x.nrows()..][rows.clone()]);
                }
                Step::OfGroup(read) => {
                    let own = &params[read.params()];
                    for (out, row) in out.iter_mut().zip(rows.clone()) {
                        let group = x[(row, read.input)] as usize;
                        *out = own.get(group).copied().unwrap_or(f64::NAN);
                    }
                }
                Step::Unary(function, a) => {
                    for (out, &a) in out.iter_mut().zip(operand(a)) {
                        *out = (function.value)(a);
                    }
                }
                Step::Binary(function, operands) => {
                    let operands = operands.map(operand);
                    // Arithmetic costs less than a call through a pointer.
                    match function.form {
                        Form::Sum => combine(out, operands, |a, b| a + b),
                        Form::Product => combine(out, operands, |a, b| a * b),
                        Form::Quotient => combine(out, operands, |a, b| a / b),
                        _ => combine(out, operands, function.value),
                    }
                }
            }
        }
    }

    /// Steps that depend on no chosen source need no adjoint.
    fn reverse(&self, values: &Sweep, dependences: &[Dependence], adjoints: &mut Sweep) {
        let needs_adjoint = |step: usize| dependences[step] != Dependence::Constant;
        adjoints.resize(self.steps().len(), values.rows);
        let (operands, result) = adjoints.split_at(self.last());
        operands.fill(0.0);
        result.fill(1.0);
        for (index, step) in self.steps().iter().enumerate().rev() {
            match *step {
                Step::Unary(function, operand) if needs_adjoint(operand) => {
                    let a = values.of(operand);
                    adjoints.propagate(index, operand, |row| (function.derivative)(a[row]));
                }
                Step::Binary(function, operands) if function.form == Form::Sum => {
                    for operand in operands.into_iter().filter(|&it| needs_adjoint(it)) {
                        adjoints.propagate(index, operand, |_| 1.0);
                    }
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
                Step::Number(_) | Step::Read(_) | Step::OfGroup(_) | Step::Unary(..) => {}
            }
        }
    }
}

fn combine(out: &mut [f64], [a, b]: [&[f64]; 2], function: impl Fn(f64, f64) -> f64) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = function(a, b);
    }
}

fn blocks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..rows).step_by(BLOCK_ROWS);
    starts.map(move |start| start..rows.min(start + BLOCK_ROWS))
}
