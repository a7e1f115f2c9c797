//! Ways out of a poor optimum. Each knows one kind of trap, and proposes starts on the far side of its valley.

use crate::numerics::data::Data;
use crate::numerics::inference::starts::{Heuristic, Heuristics, is_open};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::numerics::thresholds::{
    GENTLE_LENGTHS, LINEAR_AMPLITUDE_FACTOR, LINEAR_LENGTH_FACTOR, LINEAR_SHORT_LENGTH_FACTOR,
    LONGEST_CARRIED_LENGTH,
};

/// When an escape is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// From the best rough optimum. Each start gets a rough run.
    Explored,
    /// From each optimum of a sample. Its starts take that optimum's place on all the rows.
    Sampled,
    /// From the best optimum on all the rows. Each start gets a short trial, and a full run if that gains.
    Refined,
}

struct Escape {
    name: Heuristic,
    stage: Stage,
    /// Starts, given the model at an optimum. None if it shows no sign of this trap.
    propose: fn(&Model, &Data) -> Vec<Model>,
}

const ESCAPES: &[Escape] = &[
    // A cycle is easily taken for its own first overtone.
    Escape {
        name: Heuristic::DoublePeriod,
        stage: Stage::Explored,
        propose: |model, _| scale_each_period(model, 2.0),
    },
    // What repeats after one period also repeats after two, so twice the period is an optimum as well.
    Escape {
        name: Heuristic::HalvePeriod,
        stage: Stage::Explored,
        propose: |model, _| scale_each_period(model, 0.5),
    },
    // An input that a sample finds irrelevant may matter on all the rows, but at a very long lengthscale the
    // gradient vanishes, so a run finds that out slowly, if at all.
    Escape {
        name: Heuristic::ShortenLengths,
        stage: Stage::Sampled,
        propose: shorten_lengths,
    },
    // A weak input can act as a gentle curve, or as a straight line under a far longer lengthscale and a larger
    // amplitude. The amplitude is shared with the other inputs, so the way between the two leads downhill.
    Escape {
        name: Heuristic::LinearInputs,
        stage: Stage::Refined,
        propose: make_inputs_linear,
    },
];

/// The starts that the escapes of this stage propose from an optimum.
pub fn escapes_from(
    optimum: &Model,
    stage: Stage,
    data: &Data,
    heuristics: Heuristics,
) -> Vec<Model> {
    let applies = |escape: &&Escape| escape.stage == stage && heuristics.has(escape.name);
    let escapes = ESCAPES.iter().filter(applies);
    escapes.flat_map(|it| (it.propose)(optimum, data)).collect()
}

/// One start for each open period.
fn scale_each_period(model: &Model, factor: f64) -> Vec<Model> {
    let mut starts = Vec::new();
    for id in model.learned_ids() {
        let mut start = model.clone();
        if let Some(period) = start.param_mut(id)
            && is_open(period)
            && matches!(period.role, Role::Period)
        {
            period.value *= factor;
            starts.push(start);
        }
    }
    starts
}

fn shorten_lengths(model: &Model, data: &Data) -> Vec<Model> {
    let mut start = model.clone();
    for length in start.params_mut().filter(|param| is_open_length(param)) {
        let longest = LONGEST_CARRIED_LENGTH * input_range(length, data);
        length.value = length.value.min(longest.max(length.range.0));
    }
    vec![start]
}

fn make_inputs_linear(model: &Model, data: &Data) -> Vec<Model> {
    let in_ranges = |length: &Param| length.value / input_range(length, data);
    let is_gentle =
        |param: &Param| is_open_length(param) && GENTLE_LENGTHS.contains(&in_ranges(param));
    if data.axis().is_some() || !model.params().any(is_gentle) {
        return Vec::new();
    }
    let mut start = model.clone();
    for param in start.params_mut().filter(|param| is_open(param)) {
        param.value *= match param.role {
            Role::Length if in_ranges(param) > GENTLE_LENGTHS.start => LINEAR_LENGTH_FACTOR,
            Role::Length => LINEAR_SHORT_LENGTH_FACTOR,
            Role::Scale => LINEAR_AMPLITUDE_FACTOR,
            _ => 1.0,
        };
    }
    vec![start]
}

fn is_open_length(param: &Param) -> bool {
    is_open(param) && matches!(param.role, Role::Length)
}

fn input_range(param: &Param, data: &Data) -> f64 {
    data.extents[param.input.unwrap_or(0)].range()
}
