//! An expression as a list of steps, each of which uses only earlier ones.

use super::functions::{Binary, Dependence, Form, Function, Unary};
use std::convert::identity;
use std::ops::Range;

/// A value that comes from outside the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Input(usize),
    Param(usize),
}

/// A parameter with a value for each group. Those values are consecutive parameters, in the order of the labels.
#[derive(Clone, Copy, Debug)]
pub struct OfGroup {
    /// The category.
    pub input: usize,
    pub first: usize,
    pub groups: usize,
}

impl OfGroup {
    pub fn params(self) -> Range<usize> {
        self.first..self.first + self.groups
    }
}

/// Operands are the indices of earlier steps.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Number(f64),
    Read(Source),
    OfGroup(OfGroup),
    Unary(&'static Unary, usize),
    Binary(&'static Binary, [usize; 2]),
}

impl Step {
    pub fn operands(&self) -> &[usize] {
        match self {
            Self::Number(_) | Self::Read(_) | Self::OfGroup(_) => &[],
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
        }
    }

    pub fn form(&self) -> Option<Form> {
        match self {
            Self::Number(_) | Self::Read(_) | Self::OfGroup(_) => None,
            Self::Unary(function, _) => Some(function.form),
            Self::Binary(function, _) => Some(function.form),
        }
    }

    /// Whether its value comes straight from `source`, on some rows at least.
    pub fn reads(&self, source: Source) -> bool {
        match (*self, source) {
            (Self::Read(read), _) => read == source,
            (Self::OfGroup(read), Source::Param(param)) => read.params().contains(&param),
            _ => false,
        }
    }

    /// The same step on a tape where each operand has moved.
    pub fn relinked(self, moved: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Number(_) | Self::Read(_) | Self::OfGroup(_) => self,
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
        (0..self.steps.len()).filter(move |&step| self.steps[step].reads(source))
    }

    /// With the step that `reading` gives in place of each that reads a parameter, or the first of some groups'.
    pub fn with_params_read_by(&self, reading: &dyn Fn(usize) -> Step) -> Self {
        let replaced = |step: &Step| match *step {
            Step::Read(Source::Param(first)) | Step::OfGroup(OfGroup { first, .. }) => {
                reading(first)
            }
            other => other,
        };
        Self {
            steps: self.steps.iter().map(replaced).collect(),
        }
    }

    pub fn has_form(&self, form: Form) -> bool {
        self.steps.iter().any(|step| step.form() == Some(form))
    }

    /// What it reads, in order and with repeats.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.steps.iter().flat_map(|step| {
            let (source, params) = match *step {
                Step::Read(source) => (Some(source), 0..0),
                Step::OfGroup(read) => (Some(Source::Input(read.input)), read.params()),
                _ => (None, 0..0),
            };
            source.into_iter().chain(params.map(Source::Param))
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
                Step::OfGroup(read) if chosen.contains(&Source::Input(read.input)) => {
                    Dependence::Nonlinear
                }
                _ if chosen.iter().any(|&source| step.reads(source)) => Dependence::Linear,
                Step::Number(_) | Step::Read(_) | Step::OfGroup(_) => Dependence::Constant,
                Step::Unary(function, a) => (function.dependence)(found[a]),
                Step::Binary(function, [a, b]) => (function.dependence)(found[a], found[b]),
            });
        }
        found
    }
}
