//! A structure with cycles, fitted to a sample of the rows, and to all of them only once that is needed.

use super::candidate::{Candidate, Context};
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::model::Model;
use crate::numerics::thresholds::ROWS_TO_START_ON_DETAIL;
use crate::parallel;

#[derive(Clone)]
pub struct Contender {
    pub on_sample: Candidate,
    pub on_all: Option<Candidate>,
}

impl Contender {
    /// Of a candidate that has all the rows already.
    pub fn of(candidate: &Candidate, context: Context) -> Result<Self> {
        Ok(Self {
            on_sample: candidate.climbed_to(sample_rung(&candidate.structure), context)?,
            on_all: Some(candidate.clone()),
        })
    }

    pub fn structure(&self) -> &Structure {
        &self.on_sample.structure
    }

    /// At the values learned from the most rows.
    pub fn model(&self) -> &Model {
        &self.on_all.as_ref().unwrap_or(&self.on_sample).model
    }

    pub fn sample_weight(&self) -> f64 {
        self.on_sample.log_weight
    }

    /// Minus infinity until it has climbed, and if it cannot.
    pub fn full_weight(&self) -> f64 {
        (self.on_all.as_ref()).map_or(f64::NEG_INFINITY, |candidate| candidate.log_weight)
    }
}

fn sample_rung(structure: &Structure) -> usize {
    structure
        .scale
        .ladder
        .highest_within(ROWS_TO_START_ON_DETAIL)
}

/// Those that can be fitted to the sample.
pub fn started(
    structures: &[Structure],
    parent: Option<&Model>,
    context: Context,
) -> Result<Vec<Contender>> {
    let outcomes = parallel::map_items(structures, |structure| {
        Candidate::start(structure, parent, sample_rung(structure), context)
    });
    context.control.check()?;
    let contender = |on_sample| Contender {
        on_sample,
        on_all: None,
    };
    Ok(outcomes.into_iter().flatten().map(contender).collect())
}

/// Takes the `chosen` ones to the `top` rung, unless they are there.
pub fn climb(
    contenders: &mut [Contender],
    chosen: impl Fn(usize, &Contender) -> bool,
    top: usize,
    context: Context,
) -> Result<()> {
    let is_due = |&index: &usize| {
        let contender = &contenders[index];
        contender.on_all.is_none() && chosen(index, contender)
    };
    let due: Vec<usize> = (0..contenders.len()).filter(is_due).collect();
    let climbed = parallel::map_items(&due, |&index| {
        contenders[index].on_sample.climbed_to(top, context)
    });
    for (index, outcome) in due.into_iter().zip(climbed) {
        contenders[index].on_all = outcome.ok();
    }
    context.control.check()
}
