//! Learned values that ended at a bound, and what that says about the model.

use crate::error::{Warning, WarningKind};
use crate::numerics::data::continuous;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::text::printable;

/// On the optimiser's scale.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
enum Side {
    Lower,
    Upper,
}

impl Side {
    fn nearest(param: &Param) -> Self {
        let (low, high) = param.range;
        if high - param.value < param.value - low {
            Self::Upper
        } else {
            Self::Lower
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Upper => "upper",
        }
    }
}

pub fn is_at_bound(param: &Param) -> bool {
    let theta = param.to_unconstrained(param.value);
    let touches = |bound: f64| (param.to_unconstrained(bound) - theta).abs() < TOLERANCE;
    touches(param.range.0) || touches(param.range.1)
}

/// Values that are at a bound for one reason.
struct Group {
    meaning: &'static str,
    /// Where the first of them is.
    first: String,
    /// The names of the rest.
    others: Vec<String>,
}

/// One warning for each meaning, naming the values that share it.
pub fn warnings(model: &Model) -> Vec<Warning> {
    let mut groups: Vec<Group> = Vec::new();
    for (name, param) in model.param_names().into_iter().zip(model.params()) {
        if !param.learned || !is_at_bound(param) {
            continue;
        }
        let name = printable(&name).into_owned();
        let side = Side::nearest(param);
        let meaning = meaning(param, side, continuous(&model.inputs).len());
        if let Some(group) = groups.iter_mut().find(|group| group.meaning == meaning) {
            group.others.push(name);
            continue;
        }
        let value = param.show(param.value, &model.inputs, 3);
        groups.push(Group {
            meaning,
            first: format!("{name} is at its {} bound, {value}", side.name()),
            others: Vec::new(),
        });
    }
    groups.iter().map(Group::warning).collect()
}

impl Group {
    fn warning(&self) -> Warning {
        let mut message = format!("{}: {}", self.first, self.meaning);
        if !self.others.is_empty() {
            message += &format!("; likewise {}", self.others.join(", "));
        }
        Warning::new(WarningKind::AtBound, message)
    }
}

fn meaning(param: &Param, side: Side, inputs: usize) -> &'static str {
    if param.written.bounds.is_some() {
        return "the data pulls it further, so widen the bounds unless they are certain";
    }
    match (param.role, side) {
        (Role::Length, Side::Upper) if inputs > 1 => {
            "this input hardly matters to the term, and could be left out"
        }
        (Role::Length, Side::Upper) => {
            "the term is nearly constant over the data, so a simpler one would do"
        }
        (Role::Length, Side::Lower) => "the term acts like noise, so it could be removed",
        (Role::Scale, Side::Lower) => "the term does nothing, so it could be removed",
        (Role::Noise, Side::Lower) => {
            "the data shows no scatter at all; write noise(0) if that is so"
        }
        (Role::Spread, Side::Lower) => {
            "the groups differ in it by no more than their noise, so it could be shared"
        }
        (Role::Dof, Side::Upper) => "there are no outliers, so plain noise would do",
        (Role::Dof, Side::Lower) => {
            "the tails are as heavy as they can be, so the noise's sd means little"
        }
        (Role::Width, Side::Lower) => "the data cannot tell it from zero",
        _ => "the data does not settle it, so fix it or give bounds with ~LOW..HIGH",
    }
}
