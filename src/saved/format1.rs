//! Format 1, and its upgrade to format 2.
//!
//! It holds an integrated fit's members as lists of values, and for rejection sampling only the seed. So the upgrade
//! draws again, and relies on the sampler's random streams: the frozen files under `tests/saved` guard them.

use super::format2::{self, Accepted, Member, read_model};
use super::matrix::Columns;
use super::observed::Observed;
use super::tuning::{SavedWarning, Tuning};
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::inference::inferred::equally_weighted;
use crate::numerics::inference::rejection;
use crate::numerics::inference::tuning::are_allowed;
use crate::numerics::model::Model;
use crate::plot::FigureOptions;
use serde::Deserialize;
use std::sync::Arc;

pub const NUMBER: u64 = 1;

#[derive(Deserialize)]
pub struct Saved {
    model_free: String,
    method: String,
    solver: String,
    seed: u64,
    samples: usize,
    tuning: Tuning,
    warnings: Vec<SavedWarning>,
    inputs: Vec<Column>,
    output: Column,
    x: Columns,
    y: Vec<f64>,
    yerr: Option<Vec<f64>>,
}

#[derive(Deserialize)]
struct Column {
    name: String,
    unit: Option<String>,
    time: bool,
    log: bool,
}

impl Saved {
    pub fn upgrade(self, max_memory: u64, control: &Control) -> Result<format2::Saved> {
        let mut saved = format2::Saved {
            format: format2::NUMBER,
            model_free: self.model_free,
            report: serde_json::Value::Null,
            method: self.method,
            solver: self.solver,
            seed: self.seed,
            samples: self.samples,
            tuning: self.tuning,
            warnings: self.warnings,
            inputs: self.inputs.into_iter().map(Column::upgrade).collect(),
            output: self.output.upgrade(),
            provenance: Arc::default(),
            x: self.x,
            y: self.y,
            yerr: self.yerr,
            observed: Observed::default(),
            members: Vec::new(),
            automatic: false,
            plug_in: false,
            average: None,
            accepted: None,
            intervals: None,
            figure: FigureOptions::default(),
            source: None,
        };
        let data = Arc::new(saved.data()?);
        let options = saved.options(max_memory)?;
        let model = read_model(&saved.model_free, &data, &options)?;
        if let Some(chains) = &saved.tuning.chains {
            saved.members = members(&model, &chains.draws)?;
        }
        if let Some(limit) = model.likelihood.hard_limit() {
            let sample = rejection::sample(&model, limit, &data, &options, control)?;
            saved.accepted = Some(Accepted::of(&sample));
        }
        Ok(saved)
    }
}

fn members(model: &Model, draws: &[Vec<f64>]) -> Result<Vec<Member>> {
    if draws.is_empty() || !draws.iter().all(|values| are_allowed(model, values)) {
        return Err(Error::data("its sampled values do not match its model"));
    }
    let with_values = |values: &Vec<f64>| {
        let mut model = model.clone();
        for (param, &value) in model.learned_mut().zip(values) {
            param.value = value;
        }
        model
    };
    let ensemble = equally_weighted(draws.iter().map(with_values).collect());
    Ok(ensemble.iter().map(Member::of).collect())
}

impl Column {
    fn upgrade(self) -> format2::Column {
        format2::Column {
            name: self.name,
            unit: self.unit,
            time: self.time,
            log: self.log,
            labels: None,
        }
    }
}
