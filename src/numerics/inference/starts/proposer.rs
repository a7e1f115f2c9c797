//! Whole starts for one model on one data set.

use super::amplitudes::Amplitudes;
use super::bounds::set_bounds;
use super::heuristic::{Heuristic, Heuristics};
use super::scales::{is_open_hyperparameter, residuals_from_mean};
use super::sequence::Sequence;
use super::shapes::Shapes;
use super::spreads::set_spreads;
use crate::numerics::data::Data;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role, Written};

/// The model with its bounds set, and a value for everything that was left open.
pub fn prepared(model: &Model, data: &Data) -> Model {
    Proposer::new(model, data, Heuristics::ALL).prepare(model)
}

/// The first start, as if no start, bound or prior had been written for any term.
pub fn typical(model: &Model, data: &Data) -> Model {
    Proposer::new(model, data, Heuristics::ALL).typical(model)
}

pub struct Proposer<'a> {
    data: &'a Data,
    shapes: Shapes<'a>,
    amplitudes: Amplitudes<'a>,
    heuristics: Heuristics,
}

impl<'a> Proposer<'a> {
    /// Proposes values that would explain all that the model's mean leaves.
    pub fn new(model: &Model, data: &'a Data, heuristics: Heuristics) -> Self {
        Self::for_residuals(model, data, &residuals_from_mean(model, data), heuristics)
    }

    /// Proposes values that would explain these residuals, one for each row.
    pub fn for_residuals(
        model: &Model,
        data: &'a Data,
        residuals: &[f64],
        heuristics: Heuristics,
    ) -> Self {
        Self {
            data,
            shapes: Shapes::new(model, data, residuals, heuristics),
            amplitudes: Amplitudes::new(data),
            heuristics,
        }
    }

    /// Whether there is a period or a location to find, in which the log evidence has many optima.
    pub fn is_multimodal(&self) -> bool {
        self.shapes.is_multimodal()
    }

    /// The model with its bounds set, at the first start.
    pub fn prepare(&self, model: &Model) -> Model {
        let mut model = model.clone();
        model.level = self.data.y_mean;
        // The bounds ignore the written starts, so that a fit repeats when its optimum is written as the start.
        let typical = self.typical(&model);
        set_bounds(&mut model, &typical, self.data, self.shapes.scales);
        if let Some(formula) = &mut model.mean {
            set_spreads(formula, self.data, self.shapes.scales);
        }
        self.start(&model, 0)
    }

    fn typical(&self, model: &Model) -> Model {
        let mut model = model.clone();
        for param in model.params_mut() {
            if param.learned && !matches!(param.role, Role::Free) {
                param.written = Written::default();
            }
        }
        self.start(&model, 0)
    }

    /// The model with every open value set for start number `index`.
    pub fn start(&self, model: &Model, index: usize) -> Model {
        let mut model = model.clone();
        let sequence = &mut Sequence::new(index);
        self.shapes.set_kernel(&mut model.kernel, sequence);
        self.amplitudes
            .set(&mut model.kernel, self.shapes.scales, sequence);
        self.shapes.set_likelihood(&mut model, sequence);
        for param in model.params_mut() {
            if is_open_hyperparameter(param) {
                self.respect_written(param, sequence);
            }
        }
        model
    }

    /// Brings a proposed value into line with its prior and its bounds.
    fn respect_written(&self, param: &mut Param, sequence: &mut Sequence) {
        // A prior says where the user expects the value. Half of the starts take that advice.
        if let Some(prior) = param.written.prior
            && sequence.index.is_multiple_of(2)
            && self.heuristics.has(Heuristic::PriorCentre)
        {
            param.value = prior.centre();
        }
        // Clamping to narrow bounds would put most starts on their ends.
        let (low, high) = param.range;
        if param.written.bounds.is_some() && !(low..=high).contains(&param.value) {
            let from = param.to_unconstrained(low);
            let to = param.to_unconstrained(high);
            param.value = param.to_constrained(from + sequence.uniform() * (to - from));
        }
        param.value = param.value.clamp(low, high);
    }
}
