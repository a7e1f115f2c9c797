//! A formula with its parameters' values.

use super::functions::{ADD, ANTILOGARITHM, Dependence, Form, LOGARITHM};
use super::functions::{LOGISTIC, LOGIT};
use super::grouping::Grouping;
use super::tape::{Source, Step, Tape};
use crate::numerics::data::{Points, Transform, Variable};
use crate::numerics::math::Matrix;
use crate::numerics::model::literal::find_input;
use crate::numerics::param::{Param, Prior, Role, Written};
use crate::text::Case;
use std::iter::successors;
use std::sync::Arc;

/// The lower bound under a log-normal prior, whose density needs a logarithm.
const SMALLEST_POSITIVE: f64 = 1e-100;
/// The optimiser's unit step, as a share of the start.
const STEP_SHARE: f64 = 0.1;

/// The units that a formula's inputs and result are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// Those that the model sees, which may be logarithms.
    Model,
    /// The columns' own.
    Columns,
}

impl Units {
    pub const ALL: [Self; 2] = [Self::Model, Self::Columns];

    /// The word before a formula's brackets, and before the names of its parameters.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Model => "mean",
            Self::Columns => "curve",
        }
    }

    pub fn of_keyword(word: &str) -> Option<Self> {
        let is_named = |units: &Self| word.eq_ignore_ascii_case(units.keyword());
        Self::ALL.into_iter().find(is_named)
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    /// The expression as written, without the rules for its parameters.
    pub text: String,
    pub units: Units,
    /// In the order in which the expression first names them, and each one's groups in the order of their labels.
    pub params: Vec<Param>,
    /// None if every parameter is shared by all the rows.
    pub grouping: Option<Grouping>,
    /// The expression as written.
    pub(super) written: Arc<Tape>,
    /// The same between inputs and a result that are on the model's scale.
    pub(super) tape: Arc<Tape>,
}

impl Formula {
    /// m(x) = y0, a constant to be learned, under a name that no input has.
    pub fn constant(inputs: &[Variable]) -> Self {
        let mut name = String::from("y0");
        while find_input(inputs, &name, Case::Sensitive).is_some() {
            name.push('_');
        }
        let mut tape = Tape::default();
        tape.push(Step::Read(Source::Param(0)));
        let tape = Arc::new(tape);
        Self {
            params: vec![formula_param(&name, Written::default())],
            text: name,
            grouping: None,
            units: Units::Model,
            written: tape.clone(),
            tape,
        }
    }

    /// For a formula f in the columns' units, m(z) = g(f(h⁻¹(z))), where h and g transform the inputs and y.
    pub fn on_scale_of(mut self, inputs: &[Variable], output: Transform) -> Self {
        if self.units == Units::Model {
            return self;
        }
        let mut tape = Tape::default();
        let mut moved: Vec<usize> = Vec::new();
        for &step in self.written.steps() {
            let own = tape.push(step.relinked(|operand| moved[operand]));
            moved.push(match step {
                Step::Read(Source::Input(input)) => {
                    inverse(inputs[input].transform, own, &mut tape)
                }
                _ => own,
            });
        }
        forward(output, tape.last(), &mut tape);
        self.tape = Arc::new(tape);
        self
    }

    /// The same formula, taking its inputs and giving its result in its own units.
    pub fn untransformed(&self) -> Self {
        Self {
            tape: self.written.clone(),
            ..self.clone()
        }
    }

    /// Whether its own units differ from those that the model sees.
    pub fn is_transformed(&self) -> bool {
        self.tape.steps().len() > self.written.steps().len()
    }

    /// The expression between inputs and a result that are on the model's scale.
    pub fn tape(&self) -> &Arc<Tape> {
        &self.tape
    }

    pub fn uses_inputs(&self) -> bool {
        self.inputs_needed() > 0
    }

    /// How many columns its points must have.
    pub fn inputs_needed(&self) -> usize {
        self.tape.inputs_needed()
    }

    /// m(x; θ) at each point.
    pub fn values(&self, x: &Points) -> Vec<f64> {
        self.tape.values(&self.param_values(), x)
    }

    /// ∂m/∂x along one input at each point, with x and m on the model's scale.
    pub fn slopes(&self, x: &Points, input: usize) -> Vec<f64> {
        let along = [Source::Input(input)];
        let (_, slopes) = self.tape.with_jacobian(&self.param_values(), x, &along);
        slopes.as_slice().to_vec()
    }

    /// The values, and ∂m/∂θ with a column for each learned parameter.
    pub fn with_jacobian(&self, x: &Points) -> (Vec<f64>, Matrix) {
        let is_learned = |index: &usize| self.params[*index].learned;
        let learned = (0..self.params.len()).filter(is_learned);
        let learned: Vec<Source> = learned.map(Source::Param).collect();
        self.tape.with_jacobian(&self.param_values(), x, &learned)
    }

    /// Whether the parameter at this index is read only within a `step`, and so has no derivative to give it an error.
    pub fn places_a_step(&self, index: usize) -> bool {
        let tape = &self.tape;
        let is_within_step = |reader: usize| {
            let mut above = successors(Some(reader), |&step| tape.consumer(step));
            above.any(|step| tape.steps()[step].form() == Some(Form::Jump))
        };
        tape.steps_reading(Source::Param(index)).all(is_within_step)
    }

    /// Whether it is linear in all its learned parameters together.
    pub fn is_linear(&self) -> bool {
        let learned = (0..self.params.len()).filter(|&index| self.params[index].learned);
        self.is_linear_in(&learned.collect::<Vec<usize>>())
    }

    /// Whether it is a + Σ bⱼ θⱼ in the parameters at these indices, taken together.
    pub fn is_linear_in(&self, chosen: &[usize]) -> bool {
        let chosen: Vec<Source> = chosen.iter().copied().map(Source::Param).collect();
        self.tape.dependence(&chosen) != Dependence::Nonlinear
    }

    pub fn param_values(&self) -> Vec<f64> {
        self.params.iter().map(|param| param.value).collect()
    }

    pub fn learned_values(&self) -> Vec<f64> {
        let learned = self.params.iter().filter(|param| param.learned);
        learned.map(|param| param.value).collect()
    }

    /// Those that the expression reads, and then the spreads.
    pub fn all_params(&self) -> impl Iterator<Item = &Param> {
        let spreads = self.grouping.iter().flat_map(|it| &it.spreads);
        self.params.iter().chain(spreads)
    }

    pub fn all_params_mut(&mut self) -> impl Iterator<Item = &mut Param> {
        let spreads = self.grouping.iter_mut().flat_map(|it| &mut it.spreads);
        self.params.iter_mut().chain(spreads)
    }
}

/// A formula's parameter. Its only bounds are those that were written, or that its prior implies.
pub fn formula_param(name: &str, written: Written) -> Param {
    let about = "A parameter of the formula.";
    let mut param = Param::new(name.to_owned(), Role::Free, about, None, written);
    let (mut low, high) = written.bounds.unwrap_or(param.range);
    if matches!(written.prior, Some(Prior::LogNormal { .. })) && high > SMALLEST_POSITIVE {
        low = low.max(SMALLEST_POSITIVE);
    }
    param.range = (low, high);
    if param.value.is_normal() {
        param.scale = STEP_SHARE * param.value.abs();
    }
    param
}

/// Appends g of a step, and gives its index.
fn forward(transform: Transform, step: usize, tape: &mut Tape) -> usize {
    match transform {
        Transform::Identity => step,
        Transform::Log => tape.call(&LOGARITHM, &[step]),
        Transform::Logit => tape.call(&LOGIT, &[step]),
        Transform::ShiftedLog(shift) => forward(Transform::Log, plus(shift, step, tape), tape),
    }
}

/// Likewise g⁻¹.
fn inverse(transform: Transform, step: usize, tape: &mut Tape) -> usize {
    match transform {
        Transform::Identity => step,
        Transform::Log => tape.call(&ANTILOGARITHM, &[step]),
        Transform::Logit => tape.call(&LOGISTIC, &[step]),
        Transform::ShiftedLog(shift) => plus(-shift, inverse(Transform::Log, step, tape), tape),
    }
}

fn plus(number: f64, step: usize, tape: &mut Tape) -> usize {
    let number = tape.push(Step::Number(number));
    tape.call(&ADD, &[step, number])
}
