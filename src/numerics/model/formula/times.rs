//! Which of a formula's parameters are dates or durations, by dimensional analysis.
//!
//! A time input has the dimension T. The two sides of a sum have one dimension, the exponents of T add in a product,
//! and a function's argument has none. A parameter that comes out as T is a date if it is subtracted from the input
//! itself, and otherwise a duration.

use super::definition::Formula;
use super::functions::Form;
use super::grouping::Scope;
use super::tape::{Source, Step, Tape};
use crate::numerics::data::{Transform, Variable};
use crate::numerics::param::Role;

/// A larger factor may be a change of unit, as in `x/3600`, so its dimension is left open.
const LARGEST_PURE_NUMBER: f64 = 20.0;
/// What is known spreads by at least one level of brackets in each pass over the tape.
const PASSES: usize = 12;

impl Formula {
    /// Has dates and durations shown as such.
    pub fn mark_times(&mut self, inputs: &[Variable]) {
        let is_time = |input: &Variable| input.is_time() && input.transform == Transform::Identity;
        let Some(time) = inputs.iter().position(is_time) else {
            return;
        };
        let exponents = Analysis::of(&self.written, self.params.len(), time);
        for (index, param) in self.params.iter_mut().enumerate() {
            let mut readers = self.written.steps_reading(Source::Param(index));
            param.shown_as = if readers.any(|reader| self.written.is_origin(reader, time)) {
                Role::Place
            } else if exponents
                .as_ref()
                .is_some_and(|found| found[index] == Some(1.0))
            {
                Role::Length
            } else {
                continue;
            };
            param.input = Some(time);
        }
        self.mark_spreads_in_time();
    }

    /// The spread of a date or of a duration is a duration.
    fn mark_spreads_in_time(&mut self) {
        let Some(grouping) = &mut self.grouping else {
            return;
        };
        let varying = grouping.symbols.iter().filter(|it| it.scope == Scope::Vary);
        for (symbol, spread) in varying.zip(&mut grouping.spreads) {
            spread.input = self.params[symbol.params.start].input;
            if spread.input.is_some() {
                spread.shown_as = Role::Length;
            }
        }
    }
}

impl Tape {
    /// Whether this step is the θ of a whole sum `x - θ` or `θ - x`.
    pub fn is_origin(&self, step: usize, input: usize) -> bool {
        let form = |step: Option<usize>| step.and_then(|step| self.steps()[step].form());
        let is_negated = form(self.consumer(step)) == Some(Form::Negation);
        let addend = self.consumer(step).filter(|_| is_negated).unwrap_or(step);
        let Some(sum) = self
            .consumer(addend)
            .filter(|&sum| form(Some(sum)) == Some(Form::Sum))
        else {
            return false;
        };
        let is_input = |step: usize| matches!(self.steps()[step], Step::Read(Source::Input(read)) if read == input);
        let is_opposite = |&other: &usize| match self.steps()[other] {
            Step::Unary(function, inner) => {
                !is_negated && function.form == Form::Negation && is_input(inner)
            }
            _ => is_negated && is_input(other),
        };
        self.steps()[sum].operands().iter().any(is_opposite)
            && form(self.consumer(sum)) != Some(Form::Sum)
    }
}

/// The exponent of T in each parameter and then in each step, as far as it is known.
struct Analysis {
    exponents: Vec<Option<f64>>,
    is_consistent: bool,
}

impl Analysis {
    /// Nothing, if the formula's dimensions do not agree.
    fn of(tape: &Tape, params: usize, time: usize) -> Option<Vec<Option<f64>>> {
        let mut analysis = Self {
            exponents: vec![None; params + tape.steps().len()],
            is_consistent: true,
        };
        for _ in 0..PASSES {
            for index in 0..tape.steps().len() {
                analysis.apply(tape, index, params, time);
            }
        }
        analysis.is_consistent.then_some(analysis.exponents)
    }

    /// Applies what one step says of its own dimension and its operands'.
    fn apply(&mut self, tape: &Tape, index: usize, params: usize, time: usize) {
        let own = params + index;
        let step = tape.steps()[index];
        let operands: Vec<usize> = step.operands().iter().map(|step| params + step).collect();
        let number = |slot: usize| match tape.steps()[slot - params] {
            Step::Number(value) => Some(value),
            _ => None,
        };
        match (step, step.form(), &operands[..]) {
            (Step::Number(value), ..) if value.abs() <= LARGEST_PURE_NUMBER => {
                self.balance(&[(own, 1.0)], 0.0);
            }
            (Step::Read(Source::Input(input)), ..) if input == time => {
                self.balance(&[(own, 1.0)], 1.0);
            }
            (Step::Read(Source::Param(param)), ..) => self.equate(own, param, 1.0),
            (Step::OfGroup(read), ..) => {
                for param in read.params() {
                    self.equate(own, param, 1.0);
                }
            }
            (_, Some(Form::Negation | Form::Fold | Form::Sum | Form::Choice), _) => {
                for &operand in &operands {
                    self.equate(own, operand, 1.0);
                }
            }
            (_, Some(Form::Product), &[a, b]) => {
                self.balance(&[(own, -1.0), (a, 1.0), (b, 1.0)], 0.0);
            }
            (_, Some(Form::Quotient), &[a, b]) => {
                self.balance(&[(own, -1.0), (a, 1.0), (b, -1.0)], 0.0);
            }
            (_, Some(Form::Root), &[a]) => self.equate(own, a, 0.5),
            (_, Some(Form::Power), &[a, b]) => match number(b) {
                Some(power) => self.equate(own, a, power),
                None => self.balance(&[(b, 1.0)], 0.0),
            },
            (_, Some(Form::Jump), _) => self.balance(&[(own, 1.0)], 0.0),
            (_, Some(Form::Periodic | Form::Smooth), &[a]) => {
                self.balance(&[(own, 1.0)], 0.0);
                self.balance(&[(a, 1.0)], 0.0);
            }
            _ => {}
        }
    }

    /// e₁ = factor × e₂
    fn equate(&mut self, first: usize, second: usize, factor: f64) {
        self.balance(&[(first, -1.0), (second, factor)], 0.0);
    }

    /// Σ cᵢ eᵢ = total, for these slots i and their cᵢ. It gives the last exponent that is unknown.
    fn balance(&mut self, terms: &[(usize, f64)], total: f64) {
        let known = terms
            .iter()
            .filter_map(|&(slot, c)| Some(c * self.exponents[slot]?));
        let left = total - known.sum::<f64>();
        let mut unknown = terms
            .iter()
            .filter(|(slot, _)| self.exponents[*slot].is_none());
        match (unknown.next(), unknown.next()) {
            (None, _) => self.is_consistent &= left == 0.0,
            (Some(&(slot, c)), None) => self.exponents[slot] = Some(left / c),
            (Some(_), Some(_)) => {}
        }
    }
}
