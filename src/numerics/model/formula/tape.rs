//! An expression as a list of steps, each of which uses only earlier ones.

use super::functions::{Binary, Dependence, Form, Function, Unary};
use std::convert::identity;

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

    pub fn has_form(&self, form: Form) -> bool {
        self.steps.iter().any(|step| step.form() == Some(form))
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

    /// The same expression with these parameters at zero, less all that then has no effect.
    pub fn with_zeros(&self, params: &[usize]) -> Self {
        let mut is_zero: Vec<bool> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let mut operands = step.operands().iter().map(|&operand| is_zero[operand]);
            let vanishes = match (step, step.form()) {
                (Step::Read(Source::Param(param)), _) => params.contains(param),
                (_, Some(Form::Negation | Form::Sum)) => operands.all(identity),
                (_, Some(Form::Product)) => operands.any(identity),
                (_, Some(Form::Quotient)) => operands.next() == Some(true),
                _ => false,
            };
            is_zero.push(vanishes);
        }
        let mut is_needed = vec![false; self.steps.len()];
        is_needed[self.last()] = true;
        for (index, step) in self.steps.iter().enumerate().rev() {
            for &operand in step.operands() {
                is_needed[operand] = is_needed[index] && !is_zero[index];
            }
        }
        let mut tape = Self::default();
        let mut moved = vec![0; self.steps.len()];
        for index in (0..self.steps.len()).filter(|&index| is_needed[index]) {
            moved[index] = tape.push(if is_zero[index] {
                Step::Number(0.0)
            } else {
                self.steps[index].relinked(|operand| moved[operand])
            });
        }
        tape
    }

    /// The part of the expression that one step gives. Its steps lie just before that one.
    pub fn part(&self, step: usize) -> Self {
        let mut first = step;
        while let Some(&operand) = self.steps[first].operands().first() {
            first = operand;
        }
        let moved = |step: &Step| step.relinked(|operand| operand - first);
        Self {
            steps: self.steps[first..=step].iter().map(moved).collect(),
        }
    }

    /// The step that gives the result. The parser leaves no tape empty.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    /// How each step depends on the chosen sources.
    pub(super) fn dependences(&self, chosen: &[Source]) -> Vec<Dependence> {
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
}
